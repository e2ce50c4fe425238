#include "base/sort.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "base/number.h"

/*
 * sort_keyed is a radix sort, lowest digit first. It takes the digits of each key's distance from the lowest key,
 * which orders negative keys properly and lets keys that lie close together need few rounds.
 */
enum { KEY_BITS = 64, DIGIT_BITS = 11, DIGIT_VALUES = 1 << DIGIT_BITS, MOST_FOR_INSERTION = 64 };

static size_t digit_of(const struct keyed *item, int64_t lowest, unsigned shift)
{
	uint64_t distance = (uint64_t)item->key - (uint64_t)lowest;
	return (distance >> shift) % DIGIT_VALUES;
}

/* Copies the items in the order of one digit. Those with the same digit keep their order. */
static void distribute(const struct keyed *from, struct keyed *to, size_t count, int64_t lowest, unsigned shift)
{
	/* Each digit is counted one place on, so that the running sum gives where its items start. */
	size_t next_place[DIGIT_VALUES + 1] = { 0 };
	for (size_t i = 0; i < count; i++)
		next_place[digit_of(&from[i], lowest, shift) + 1]++;
	for (size_t digit = 1; digit < DIGIT_VALUES; digit++)
		next_place[digit] += next_place[digit - 1];

	for (size_t i = 0; i < count; i++) {
		size_t place = next_place[digit_of(&from[i], lowest, shift)]++;
		to[place] = from[i];
	}
}

struct key_range {
	int64_t lowest, highest;
	bool in_order;
};

static struct key_range range_of(const struct keyed *items, size_t count)
{
	struct key_range range = { .lowest = INT64_MAX, .highest = INT64_MIN, .in_order = true };

	for (size_t i = 0; i < count; i++) {
		int64_t key = items[i].key;
		range.in_order &= key >= range.highest;
		range.lowest = MIN(range.lowest, key);
		range.highest = MAX(range.highest, key);
	}

	return range;
}

static void sort_by_insertion(struct keyed *items, size_t count)
{
	for (size_t i = 1; i < count; i++) {
		struct keyed item = items[i];
		size_t place = i;
		for (; place > 0 && items[place - 1].key > item.key; place--)
			items[place] = items[place - 1];
		items[place] = item;
	}
}

void sort_keyed(struct keyed *items, size_t count)
{
	if (count <= MOST_FOR_INSERTION) {
		sort_by_insertion(items, count);
		return;
	}

	struct key_range range = range_of(items, count);
	if (range.in_order)
		return;

	uint64_t largest_distance = (uint64_t)range.highest - (uint64_t)range.lowest;
	struct keyed *spare = allocate(count, sizeof(*spare));
	struct keyed *from = items;
	struct keyed *to = spare;

	for (unsigned shift = 0; shift < KEY_BITS && (largest_distance >> shift) != 0; shift += DIGIT_BITS) {
		distribute(from, to, count, range.lowest, shift);

		struct keyed *filled = to;
		to = from;
		from = filled;
	}

	if (from != items)
		memcpy(items, from, count * sizeof(*items));
	free(spare);
}

static int by_integer(const void *a, const void *b)
{
	return compare_integers(*(const int64_t *)a, *(const int64_t *)b);
}

size_t sort_distinct(int64_t *numbers, size_t count)
{
	if (count < 2)
		return count;

	qsort(numbers, count, sizeof(*numbers), by_integer);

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
	if (!count)
		return NAN;

	sort_reals(values, count);
	return values[(count - 1) / 2];
}

void *reordered(void *items, size_t size, const struct keyed *order, size_t count)
{
	char *sorted = count ? allocate(count, size) : NULL;
	for (size_t i = 0; i < count; i++)
		memcpy(sorted + i * size, (const char *)items + order[i].index * size, size);

	free(items);
	return sorted;
}
