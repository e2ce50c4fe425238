/* Stretches of time, and their unions. */
#pragma once

#include "base/memory.h"

struct interval {
	int64_t start, end;
};

/* Disjoint and in order. Zeroed, it is empty; its owner frees `list.items`. */
struct intervals {
	VECTOR(struct interval) list;
	int64_t length; /* of all of them */
};

/* `start` is not before that of any interval added earlier. */
void intervals_add(struct intervals *intervals, int64_t start, int64_t end);
void intervals_clear(struct intervals *intervals);

/* Of the last, or 0. */
int64_t intervals_end(const struct intervals *intervals);

/* How much of the stretch from `start` to `end` they cover. */
int64_t intervals_overlap(const struct intervals *intervals, int64_t start, int64_t end);
