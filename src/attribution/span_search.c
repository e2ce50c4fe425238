#include "attribution/span_search.h"

/* The number of the first span that is on a later thread, or starts later on this one. */
static size_t first_after(spans_vector spans, uint32_t thread, int64_t time)
{
	size_t low = 0;
	size_t high = spans.count;

	while (low < high) {
		size_t middle = (low + high) / 2;
		const struct span *span = &spans.items[middle];
		bool is_after = span->thread == thread ? span->start > time : span->thread > thread;
		if (is_after)
			high = middle;
		else
			low = middle + 1;
	}

	return low;
}

const struct span *span_at(const struct records *host, int64_t thread, int64_t time)
{
	spans_vector spans = spans_in(host);
	size_t next = first_after(spans, (uint32_t)thread, time);
	if (!spans.items || next == 0 || spans.items[next - 1].thread != (uint32_t)thread)
		return NULL;

	const struct span *span = &spans.items[next - 1];
	while (span && span->end <= time)
		span = parent_span(host, span);
	return span;
}

int64_t next_span_start(const struct records *host, int64_t thread, int64_t time)
{
	spans_vector spans = spans_in(host);
	size_t next = first_after(spans, (uint32_t)thread, time);
	if (next == spans.count || spans.items[next].thread != (uint32_t)thread)
		return INT64_MAX;

	return spans.items[next].start;
}
