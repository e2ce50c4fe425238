/* Sorting of numbers, and of anything that has a number to be sorted by. */
#pragma once

#include "base/common.h"

/*
 * Stands in for one element of the caller's array while that is sorted. It is not a pair of values: whatever else
 * belongs to the element stays in that array, where `index` finds it.
 */
struct keyed {
	int64_t key; /* what the element is sorted by */
	size_t index; /* the element's position in the caller's array, and never a duration, count or id */
};

/* Sorts by ascending key. It is stable and takes linear time, for the millions of rows that qsort is too slow for. */
void sort_keyed(struct keyed *items, size_t count);

/* Sorts, drops repeats, and returns how many are left. */
size_t sort_distinct(int64_t *numbers, size_t count);

void sort_reals(double *values, size_t count);

/* Sorts the values and returns the middle one, or the lower of two middle ones. Returns NAN if there are none. */
double lower_median(double *values, size_t count);

/* Puts a vector's items in the order of the indexes in `order`, which has one for each. */
#define VECTOR_REORDER(vector, order) \
	do { \
		(vector).items = reordered((vector).items, sizeof(*(vector).items), order, (vector).count); \
		(vector).capacity = (vector).count; \
	} while (0)

/* Returns a new array of the items in that order, or NULL if there are none. Frees `items`. */
void *reordered(void *items, size_t size, const struct keyed *order, size_t count);
