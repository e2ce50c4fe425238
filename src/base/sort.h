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
