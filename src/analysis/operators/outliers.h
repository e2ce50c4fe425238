/* Calls that took far longer than others of their type and shapes. */
#pragma once

#include "model/calls/calls.h"

/* Keeps only the outliers, most time lost first. Returns the median of the calls like each, which the caller frees. */
int64_t *calls_keep_outliers(struct calls *calls);
