/* A mergeable histogram of values from 0 up, whose percentiles are within 1%. Zeroed, it is empty. */
#pragma once

#include "base/memory.h"

struct histogram_bin {
	uint64_t number : 16, count : 48;
};

struct histogram {
	VECTOR(struct histogram_bin) bins; /* only those in use, ascending */
};

void histogram_add(struct histogram *histogram, int64_t value);
void histogram_merge(struct histogram *into, const struct histogram *from);

/* By nearest rank; NONE if the histogram is empty. */
int64_t histogram_percentile(const struct histogram *histogram, int percent);
void histogram_free(struct histogram *histogram);
