#include "base/sort.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "base/number.h"

enum { DIGIT_BITS = 11, DIGIT_VALUES = 1 << DIGIT_BITS };

static size_t digit_of(const struct keyed *item, int64_t lowest, unsigned shift)
{
	return ((uint64_t)item->key - (uint64_t)lowest) >> shift & (DIGIT_VALUES - 1);
}

static void distribute(const struct keyed *from, struct keyed *to, size_t count, int64_t lowest, unsigned shift)
{
	size_t next[DIGIT_VALUES + 1] = { 0 };
	for (size_t i = 0; i < count; i++)
		next[digit_of(&from[i], lowest, shift) + 1]++;
	for (size_t digit = 1; digit < DIGIT_VALUES; digit++)
		next[digit] += next[digit - 1];
	for (size_t i = 0; i < count; i++)
		to[next[digit_of(&from[i], lowest, shift)]++] = from[i];
}

void sort_keyed(struct keyed *items, size_t count)
{
	int64_t lowest = INT64_MAX, highest = INT64_MIN;
	bool sorted = true;
	for (size_t i = 0; i < count; i++) {
		sorted &= items[i].key >= highest;
		lowest = MIN(lowest, items[i].key);
		highest = MAX(highest, items[i].key);
	}
	if (sorted)
		return;
	struct keyed *spare = allocate(count, sizeof(*spare)), *from = items, *to = spare;
	uint64_t range = (uint64_t)highest - (uint64_t)lowest;
	for (unsigned shift = 0; shift < 64 && range >> shift; shift += DIGIT_BITS) {
		distribute(from, to, count, lowest, shift);
		struct keyed *filled = to;
		to = from;
		from = filled;
	}
	if (from != items)
		memcpy(items, from, count * sizeof(*items));
	free(spare);
}

static int by_value(const void *a, const void *b)
{
	return compare_integers(*(const int64_t *)a, *(const int64_t *)b);
}

size_t sort_distinct(int64_t *numbers, size_t count)
{
	if (count < 2)
		return count;
	qsort(numbers, count, sizeof(*numbers), by_value);
	size_t kept = 1;
	for (size_t i = 1; i < count; i++)
		if (numbers[i] != numbers[kept - 1])
			numbers[kept++] = numbers[i];
	return kept;
}

static int by_real(const void *a, const void *b)
{
	return compare_reals(*(const double *)a, *(const double *)b);
}

void sort_reals(double *values, size_t count)
{
	if (count > 1)
		qsort(values, count, sizeof(*values), by_real);
}

double lower_median(double *values, size_t count)
{
	sort_reals(values, count);
	return count ? values[(count - 1) / 2] : NAN;
}

void *reordered(void *items, size_t size, const struct keyed *order, size_t count)
{
	char *sorted = count ? allocate(count, size) : NULL;
	for (size_t i = 0; i < count; i++)
		memcpy(sorted + i * size, (const char *)items + order[i].index * size, size);
	free(items);
	return sorted;
}
