/* Stretches of time, and their unions. */
#pragma once

#include "base/memory.h"

struct interval {
	int64_t start, end;
};

/* A union of intervals, kept disjoint and in order. Zeroed, it is empty. Its owner frees `list.items`. */
struct intervals {
	VECTOR(struct interval) list;
	int64_t length; /* of all of them */
};

/* `start` is not before that of any interval added earlier. */
void intervals_add(struct intervals *intervals, int64_t start, int64_t end);

void intervals_clear(struct intervals *intervals);

/* Returns the end of the last interval, or 0 if there is none. */
int64_t intervals_end(const struct intervals *intervals);

/* How much of the stretch from `start` to `end` they cover. */
int64_t intervals_overlap(const struct intervals *intervals, int64_t start, int64_t end);
