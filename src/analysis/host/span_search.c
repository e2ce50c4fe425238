#include "analysis/host/span_search.h"

const struct span *span_parent(const struct records *host, const struct span *span)
{
	return span->parent == NO_SPAN ? NULL : &spans_in(host).items[span->parent];
}

static size_t first_after(const struct records *host, int64_t thread, int64_t time)
{
	size_t low = 0, high = spans_in(host).count;
	while (low < high) {
		size_t middle = (low + high) / 2;
		const struct span *span = &spans_in(host).items[middle];
		if (span->thread != (uint32_t)thread ? span->thread < (uint32_t)thread : span->start <= time)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

const struct span *span_at(const struct records *host, int64_t thread, int64_t time)
{
	size_t next = first_after(host, thread, time);
	const struct span *span = next && spans_in(host).items[next - 1].thread == (uint32_t)thread ?
					  &spans_in(host).items[next - 1] :
					  NULL;
	while (span && span->end <= time)
		span = span_parent(host, span);
	return span;
}

int64_t next_span_start(const struct records *host, int64_t thread, int64_t time)
{
	size_t next = first_after(host, thread, time);
	return next < spans_in(host).count && spans_in(host).items[next].thread == (uint32_t)thread ?
		       spans_in(host).items[next].start :
		       INT64_MAX;
}
