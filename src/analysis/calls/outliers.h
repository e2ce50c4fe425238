/* Calls that took far longer than others of their type and shapes. */
#pragma once

#include "analysis/calls/calls.h"

/* Keeps only those, most time lost first. Returns the median of each one's like, for the caller to free. */
int64_t *calls_keep_outliers(struct calls *calls);
