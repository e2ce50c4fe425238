#include "base/intervals.h"

void intervals_add(struct intervals *intervals, int64_t start, int64_t end)
{
	size_t count = intervals->list.count;
	if (!count || start > intervals->list.items[count - 1].end) {
		VECTOR_PUSH(intervals->list, (struct interval){ .start = start, .end = end });
		intervals->length += end - start;
		return;
	}

	struct interval *last = &intervals->list.items[count - 1];
	if (end > last->end) {
		intervals->length += end - last->end;
		last->end = end;
	}
}

void intervals_clear(struct intervals *intervals)
{
	intervals->list.count = 0;
	intervals->length = 0;
}

int64_t intervals_end(const struct intervals *intervals)
{
	size_t count = intervals->list.count;
	return count ? intervals->list.items[count - 1].end : 0;
}

/* Returns the index of the first interval to end after `time`, or their count. */
static size_t first_ending_after(const struct intervals *intervals, int64_t time)
{
	size_t low = 0;
	size_t high = intervals->list.count;

	while (low < high) {
		size_t middle = (low + high) / 2;
		if (intervals->list.items[middle].end <= time)
			low = middle + 1;
		else
			high = middle;
	}

	return low;
}

int64_t intervals_overlap(const struct intervals *intervals, int64_t start, int64_t end)
{
	int64_t covered = 0;

	for (size_t i = first_ending_after(intervals, start); i < intervals->list.count; i++) {
		const struct interval *interval = &intervals->list.items[i];
		if (interval->start >= end)
			break;

		covered += MIN(end, interval->end) - MAX(start, interval->start);
	}

	return covered;
}
