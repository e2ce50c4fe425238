/* A mergeable histogram of values from 0 up, whose percentiles are within 1%. Zeroed, it is empty. */
#pragma once

#include "base/buffer.h"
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

/* For each bin in use, its distance from the one before and its count, as LEB128 numbers. Digests store this. */
void histogram_encode(struct buffer *out, const struct histogram *histogram);
/* Into an empty one. False if the bytes are not such. */
bool histogram_decode(struct histogram *histogram, const unsigned char *bytes, size_t length);
int64_t histogram_count(const struct histogram *histogram);
void histogram_free(struct histogram *histogram);
