/* Which of the user's ranges each kernel belongs to. */
#pragma once

#include "records/host.h"

enum range_matching { BY_LAUNCH, BY_DEVICE_TIME, BY_HOST_TIME };

/* The best way that the ranges in these records allow. */
enum range_matching range_matching_for(const struct records *records);

/*
 * For each kernel, the name of the innermost range that is `wanted`, or NULL. If `wanted` is NULL, all ranges are. The
 * caller frees the array.
 */
const char **innermost_ranges(const struct records *records, const struct records *kernels,
			      bool (*wanted)(const char *name));
