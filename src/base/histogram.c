#include "base/histogram.h"

#include <string.h>

/*
 * Values below 128 have a bin each. Above that, each doubling has 64 bins, so the middle of a bin is within 1/128
 * of all its values.
 */
enum { BIN_BITS = 6, BINS_PER_DOUBLING = 1 << BIN_BITS };

/* These are the widths of the fields of a struct histogram_bin. */
#define NUMBER_MASK 0xffff
#define COUNT_MASK 0xffffffffffff

/* LEB128 has seven bits of a number to a byte, lowest first, and sets the top bit of all bytes but the last. */
enum {
	LEB_BITS = 7,
	LEB_MASK = 0x7f,
	LEB_MORE = 0x80,
	LEB_MOST_BYTES = 6, /* a longer number would not fit in a bin's count */
};

static unsigned bin_of(uint64_t value)
{
	if (value < BINS_PER_DOUBLING)
		return (unsigned)value;

	int highest_bit = 63 - __builtin_clzll(value);
	unsigned shift = (unsigned)(highest_bit - BIN_BITS);
	return shift * BINS_PER_DOUBLING + (unsigned)(value >> shift);
}

static int64_t middle_of(unsigned bin)
{
	if (bin < 2 * BINS_PER_DOUBLING)
		return bin;

	unsigned shift = bin / BINS_PER_DOUBLING - 1;
	int64_t lowest = (int64_t)(bin - shift * BINS_PER_DOUBLING) << shift;
	int64_t width = (int64_t)1 << shift;
	return lowest + width / 2;
}

/*
 * Returns where the bin with that number is, or belongs. It runs for every call of a capture, so the binary search
 * is written without a branch on the data, which no CPU could foresee.
 */
static size_t place_of_bin(const struct histogram *histogram, unsigned number)
{
	const struct histogram_bin *bins = histogram->bins.items;
	if (!histogram->bins.count)
		return 0;

	size_t low = 0;
	for (size_t left = histogram->bins.count; left > 1; left -= left / 2) {
		size_t half = left / 2;
		low += bins[low + half - 1].number < number ? half : 0;
	}

	return bins[low].number < number ? low + 1 : low;
}

static void insert_bin(struct histogram *histogram, size_t place, unsigned number)
{
	size_t later_bins = histogram->bins.count - place;
	VECTOR_PUSH(histogram->bins, (struct histogram_bin){ 0 });

	struct histogram_bin *bin = &histogram->bins.items[place];
	memmove(bin + 1, bin, later_bins * sizeof(*bin));
	*bin = (struct histogram_bin){ .number = number & NUMBER_MASK };
}

static void add_to_bin(struct histogram *histogram, unsigned number, uint64_t count)
{
	size_t place = place_of_bin(histogram, number);
	if (place == histogram->bins.count || histogram->bins.items[place].number != number)
		insert_bin(histogram, place, number);

	struct histogram_bin *bin = &histogram->bins.items[place];
	bin->count = (bin->count + count) & COUNT_MASK;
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
	uint64_t total = (uint64_t)histogram_count(histogram);
	uint64_t seen = 0;

	EACH(bin, histogram->bins) {
		seen += bin->count;
		if (100 * seen >= total * (uint64_t)percent)
			return middle_of(bin->number);
	}

	return NONE;
}

static void encode_number(struct buffer *out, uint64_t number)
{
	do {
		uint8_t byte = number & LEB_MASK;
		number >>= LEB_BITS;
		if (number)
			byte |= LEB_MORE;

		buffer_add_bytes(out, &byte, 1);
	} while (number);
}

void histogram_encode(struct buffer *out, const struct histogram *histogram)
{
	uint64_t previous = 0;

	EACH(bin, histogram->bins) {
		encode_number(out, bin->number - previous);
		encode_number(out, bin->count);
		previous = bin->number;
	}
}

/* Moves `*at` past the number. Returns NONE if it is cut short or too long. */
static int64_t decode_number(const unsigned char *bytes, size_t length, size_t *at)
{
	int64_t number = 0;

	for (int i = 0; i < LEB_MOST_BYTES && *at < length; i++) {
		unsigned char byte = bytes[*at];
		*at += 1;

		number |= (int64_t)(byte & LEB_MASK) << (i * LEB_BITS);
		if (!(byte & LEB_MORE))
			return number;
	}

	return NONE;
}

bool histogram_decode(struct histogram *histogram, const unsigned char *bytes, size_t length)
{
	int64_t number = 0;
	size_t at = 0;

	while (at < length) {
		int64_t distance = decode_number(bytes, length, &at);
		int64_t count = decode_number(bytes, length, &at);
		if (distance == NONE || count == NONE || count == 0)
			return false;

		bool repeats_a_bin = distance == 0 && histogram->bins.count > 0;
		number += distance;
		if (repeats_a_bin || number > bin_of(INT64_MAX))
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
