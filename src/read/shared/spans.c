#include "read/shared/spans.h"

#include "base/sort.h"
#include "base/text.h"

void add_span(struct records *records, struct span span)
{
	if (span.name && time_between(span.start, span.end) != NONE)
		VECTOR_PUSH(*writable_spans(records), span);
}

/* Among spans that start together, puts the longest first. Such runs are few and short. */
static void put_longest_first(const struct span *spans, struct keyed *order, size_t count)
{
	for (size_t first = 0, end = 0; first < count; first = end) {
		int64_t start = order[first].key;
		while (end < count && order[end].key == start)
			end++;
		if (end - first == 1)
			continue;

		for (size_t i = first; i < end; i++)
			order[i].key = -spans[order[i].index].end;
		sort_keyed(order + first, end - first);
	}
}

/* Sorts by thread, then start, then longest first. */
static void sort_spans(spans_vector *spans)
{
	const struct span *items = spans->items;
	size_t count = spans->count;
	struct keyed *order = allocate(count, sizeof(*order));

	for (size_t i = 0; i < count; i++)
		order[i] = (struct keyed){ .key = items[i].thread, .index = i };
	sort_keyed(order, count);

	for (size_t first = 0, end = 0; first < count; first = end) {
		int64_t thread = order[first].key;
		for (; end < count && order[end].key == thread; end++)
			order[end].key = items[order[end].index].start;

		sort_keyed(order + first, end - first);
		put_longest_first(items, order + first, end - first);
	}

	VECTOR_REORDER(*spans, order);
	free(order);
}

/*
 * The framework's and CANN's clocks differ a little, and ranges outlive the frames that open them, so a span's middle
 * decides.
 */
static bool lies_in(const struct span *span, const struct span *outer)
{
	int64_t length = span->end - span->start;
	int64_t middle = span->start + length / 2;
	return span->thread == outer->thread && middle < outer->end && length <= outer->end - outer->start;
}

void nest_spans(struct records *records)
{
	spans_vector *spans = writable_spans(records);
	sort_spans(spans);

	struct span *items = spans->items;
	for (uint32_t i = 0; i < spans->count; i++) {
		uint32_t outer = i > 0 ? i - 1 : NO_SPAN;
		while (outer != NO_SPAN && !lies_in(&items[i], &items[outer]))
			outer = items[outer].parent;
		items[i].parent = outer;
	}
}

bool is_copy_task(const char *task_type)
{
	return task_type && contains_any(task_type, "MEMCPY PCIE_DMA");
}
