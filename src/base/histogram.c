#include "base/histogram.h"

#include <string.h>

/* Each doubling has 64 bins, so the middle of a bin is within 1/128 of all its values. */
enum { BIN_BITS = 6, BINS_PER_DOUBLING = 1 << BIN_BITS };

static unsigned bin_of(uint64_t value)
{
	if (value < BINS_PER_DOUBLING)
		return (unsigned)value;
	unsigned shift = (unsigned)(63 - __builtin_clzll(value) - BIN_BITS);
	return shift * BINS_PER_DOUBLING + (unsigned)(value >> shift);
}

static int64_t middle_of(unsigned bin)
{
	if (bin < 2 * BINS_PER_DOUBLING)
		return bin;
	unsigned shift = bin / BINS_PER_DOUBLING - 1;
	int64_t lowest = (int64_t)(bin - shift * BINS_PER_DOUBLING) << shift;
	return lowest + ((int64_t)1 << (shift - 1));
}

static void add_to_bin(struct histogram *histogram, unsigned number, uint64_t count)
{
	/* A search with no branch on the data, which no CPU could foresee. */
	size_t low = 0, left = histogram->bins.count;
	for (; left > 1; left -= left / 2)
		low += histogram->bins.items[low + left / 2 - 1].number < number ? left / 2 : 0;
	low += left && histogram->bins.items[low].number < number;
	if (low == histogram->bins.count || histogram->bins.items[low].number != number) {
		VECTOR_PUSH(histogram->bins, (struct histogram_bin){ 0 });
		struct histogram_bin *at = &histogram->bins.items[low];
		memmove(at + 1, at, (histogram->bins.count - 1 - low) * sizeof(*at));
		*at = (struct histogram_bin){ .number = number & 0xffff };
	}
	struct histogram_bin *bin = &histogram->bins.items[low];
	bin->count = (bin->count + count) & 0xffffffffffff;
}

void histogram_add(struct histogram *histogram, int64_t value)
{
	add_to_bin(histogram, bin_of((uint64_t)value), 1);
}

void histogram_merge(struct histogram *into, const struct histogram *from)
{
	EACH(bin, from->bins)
		add_to_bin(into, bin->number, bin->count);
}

int64_t histogram_count(const struct histogram *histogram)
{
	int64_t count = 0;
	EACH(bin, histogram->bins)
		count += (int64_t)bin->count;
	return count;
}

int64_t histogram_percentile(const struct histogram *histogram, int percent)
{
	uint64_t total = (uint64_t)histogram_count(histogram), seen = 0;
	EACH(bin, histogram->bins) {
		seen += bin->count;
		if (100 * seen >= total * (uint64_t)percent)
			return middle_of(bin->number);
	}
	return NONE;
}

static void encode_number(struct buffer *out, uint64_t number)
{
	do
		buffer_add_bytes(out, &(uint8_t){ (uint8_t)((number & 0x7f) | (number > 0x7f ? 0x80 : 0)) }, 1);
	while (number >>= 7);
}

void histogram_encode(struct buffer *out, const struct histogram *histogram)
{
	uint64_t last = 0;
	EACH(bin, histogram->bins) {
		encode_number(out, bin->number - last);
		encode_number(out, bin->count);
		last = bin->number;
	}
}

static int64_t decode_number(const unsigned char *bytes, size_t length, size_t *at)
{
	int64_t number = 0;
	for (int shift = 0; *at < length && shift < 42; shift += 7) {
		number |= (int64_t)(bytes[*at] & 0x7f) << shift;
		if (bytes[(*at)++] < 0x80)
			return number;
	}
	return NONE;
}

bool histogram_decode(struct histogram *histogram, const unsigned char *bytes, size_t length)
{
	int64_t number = 0;
	for (size_t at = 0; at < length;) {
		int64_t step = decode_number(bytes, length, &at), count = decode_number(bytes, length, &at);
		if (step < (histogram->bins.count > 0) || count <= 0 || (number += step) > bin_of(INT64_MAX))
			return false;
		add_to_bin(histogram, (unsigned)number, (uint64_t)count);
	}
	return true;
}

void histogram_free(struct histogram *histogram)
{
	free(histogram->bins.items);
	*histogram = (struct histogram){ 0 };
}
