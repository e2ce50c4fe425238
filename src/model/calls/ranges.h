/* Which of the user's ranges each call belongs to. */
#pragma once

#include "model/selection.h"

/* Reads the ranges, with their notes. False if that failed the table. */
bool ranges_load(struct selection *selection);

/* The innermost range's name for each kernel, or NULL if there are no kernels. The caller frees the array. */
const char **ranges_of_calls(const struct selection *selection, const struct capture *capture,
			     const struct records *kernels);
