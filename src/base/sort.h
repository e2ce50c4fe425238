/* A stable sort in linear time, for the millions of rows that qsort is too slow for. */
#pragma once

#include "base/common.h"

struct keyed {
	int64_t key;
	size_t index;
};

void sort_keyed(struct keyed *items, size_t count);

/* Sorts, drops repeats, and returns how many are left. */
size_t sort_distinct(int64_t *numbers, size_t count);

/* The middle one, or the lower of the two. Reorders them. NAN if there are none. */
double lower_median(double *values, size_t count);
void sort_reals(double *values, size_t count);

/* Puts a vector's items in the order of the indexes in `order`, which has one for each. */
#define VECTOR_REORDER(vector, order) \
	((vector).items = reordered((vector).items, sizeof(*(vector).items), order, (vector).capacity = (vector).count))
/* Frees `items`. */
void *reordered(void *items, size_t size, const struct keyed *order, size_t count);
