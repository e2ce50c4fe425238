#include "read/shared/spans.h"

#include <string.h>

#include "base/sort.h"

void add_span(struct records *records, struct span span)
{
	if (span.name && time_between(span.start, span.end) != NONE)
		VECTOR_PUSH(records->spans, span);
}

/* The framework's and CANN's clocks differ a little, and ranges outlive the frames that open them, so a span's middle
 * decides. */
static bool lies_in(const struct span *span, const struct span *outer)
{
	int64_t length = span->end - span->start;
	return span->thread == outer->thread && span->start + length / 2 < outer->end &&
	       length <= outer->end - outer->start;
}

void nest_spans(struct records *records)
{
	size_t count = records->spans.count;
	struct keyed *order = allocate(count, sizeof(*order));
	for (size_t i = 0; i < count; i++)
		order[i] = (struct keyed){ records->spans.items[i].start - records->spans.items[i].end, i };
	for (int pass = 0; pass < 3; pass++) {
		sort_keyed(order, count);
		for (size_t i = 0; i < count; i++)
			order[i].key = pass ? records->spans.items[order[i].index].thread :
					      records->spans.items[order[i].index].start;
	}
	VECTOR_REORDER(records->spans, order);
	free(order);
	struct span *spans = records->spans.items;
	for (uint32_t i = 0; i < count; i++) {
		uint32_t outer = i ? i - 1 : NO_SPAN;
		while (outer != NO_SPAN && !lies_in(&spans[i], &spans[outer]))
			outer = spans[outer].parent;
		spans[i].parent = outer;
	}
}

bool is_copy_task(const char *task_type)
{
	return task_type && strcasestr(task_type, "MEMCPY");
}
