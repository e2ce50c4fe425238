#include "read/shared/spans.h"

#include <string.h>

#include "base/ascii.h"
#include "base/sort.h"

void add_span(struct records *records, struct span span)
{
	if (span.name && time_between(span.start, span.end) != NONE)
		VECTOR_PUSH(*writable_spans(records), span);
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
	size_t count = spans_in(records).count;
	struct keyed *order = allocate(count, sizeof(*order));
	for (size_t i = 0; i < count; i++)
		order[i] = (struct keyed){ spans_in(records).items[i].start - spans_in(records).items[i].end, i };
	for (int pass = 0; pass < 3; pass++) {
		sort_keyed(order, count);
		for (size_t i = 0; i < count; i++)
			order[i].key = pass ? spans_in(records).items[order[i].index].thread :
					      spans_in(records).items[order[i].index].start;
	}
	VECTOR_REORDER(*writable_spans(records), order);
	free(order);
	struct span *spans = spans_in(records).items;
	for (uint32_t i = 0; i < count; i++) {
		uint32_t outer = i ? i - 1 : NO_SPAN;
		while (outer != NO_SPAN && !lies_in(&spans[i], &spans[outer]))
			outer = spans[outer].parent;
		spans[i].parent = outer;
	}
}

bool is_copy_task(const char *task_type)
{
	return task_type && ascii_casestr(task_type, "MEMCPY");
}
