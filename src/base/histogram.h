/* A mergeable histogram of values from 0 up, whose percentiles are within 1%. Zeroed, it is empty. */
#pragma once

#include "base/buffer.h"
#include "base/memory.h"

struct histogram_bin {
	uint64_t number : 16;
	uint64_t count : 48;
};

struct histogram {
	VECTOR(struct histogram_bin) bins; /* only those in use, ascending */
};

void histogram_add(struct histogram *histogram, int64_t value);
void histogram_merge(struct histogram *into, const struct histogram *from);

/* Uses the nearest-rank method. Returns NONE if the histogram is empty. */
int64_t histogram_percentile(const struct histogram *histogram, int percent);

/* Adds two LEB128 numbers for each bin in use: its distance from the one before, and its count. Digests store this. */
void histogram_encode(struct buffer *out, const struct histogram *histogram);

/* Fills an empty histogram. Returns false if the bytes are malformed; the caller frees it either way. */
bool histogram_decode(struct histogram *histogram, const unsigned char *bytes, size_t length);

/* How many values it holds. */
int64_t histogram_count(const struct histogram *histogram);

void histogram_free(struct histogram *histogram);
