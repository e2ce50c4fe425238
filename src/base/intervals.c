#include "base/intervals.h"

void intervals_add(struct intervals *intervals, int64_t start, int64_t end)
{
	struct interval *last = intervals->list.count ? &intervals->list.items[intervals->list.count - 1] : NULL;
	if (!last || start > last->end) {
		VECTOR_PUSH(intervals->list, (struct interval){ start, end });
		intervals->length += end - start;
	} else if (end > last->end) {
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
	return intervals->list.count ? intervals->list.items[intervals->list.count - 1].end : 0;
}

int64_t intervals_overlap(const struct intervals *intervals, int64_t start, int64_t end)
{
	const struct interval *items = intervals->list.items;
	size_t low = 0, high = intervals->list.count;
	while (low < high) {
		size_t middle = (low + high) / 2;
		if (items[middle].end <= start)
			low = middle + 1;
		else
			high = middle;
	}
	int64_t covered = 0;
	for (; low < intervals->list.count && items[low].start < end; low++)
		covered += MIN(end, items[low].end) - MAX(start, items[low].start);
	return covered;
}
