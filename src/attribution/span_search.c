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

/* `next` is the number of the first span after that time. */
static const struct span *deepest_before(const struct records *host, size_t next, uint32_t thread, int64_t time)
{
	spans_vector spans = spans_in(host);
	if (!spans.items || next == 0 || spans.items[next - 1].thread != thread)
		return NULL;

	const struct span *span = &spans.items[next - 1];
	while (span && span->end <= time)
		span = span->parent < spans.count ? &spans.items[span->parent] : NULL;
	return span;
}

const struct span *span_at(const struct records *host, int64_t thread, int64_t time)
{
	size_t next = first_after(spans_in(host), (uint32_t)thread, time);
	return deepest_before(host, next, (uint32_t)thread, time);
}

static int64_t start_on_thread(spans_vector spans, size_t number, uint32_t thread)
{
	return number < spans.count && spans.items[number].thread == thread ? spans.items[number].start : INT64_MAX;
}

const struct span *span_walk_to(struct span_walk *walk, int64_t time, int64_t *next_start)
{
	spans_vector spans = spans_in(walk->host);
	if (!walk->has_begun)
		walk->next = first_after(spans, walk->thread, time);
	walk->has_begun = true;

	while ((*next_start = start_on_thread(spans, walk->next, walk->thread)) <= time)
		walk->next++;
	return deepest_before(walk->host, walk->next, walk->thread, time);
}
