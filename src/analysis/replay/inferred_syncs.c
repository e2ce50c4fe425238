#include "analysis/replay/inferred_syncs.h"

#include "analysis/host/host_roles.h"
#include "base/sort.h"
#include "base/text.h"

enum {
	BACK_TO_BACK_NS = 20000, /* a shorter gap does not end a stretch */
	PROMPT_NS = 100000, /* within which a synchronisation returns once the device is idle */
	LEAST_WAIT_NS = 300000, /* a shorter call may end with the device's work by chance */
};

busy_stretches list_busy_stretches(const struct device_tasks *tasks)
{
	struct keyed *order = allocate(tasks->list.count, sizeof(*order));
	for (size_t i = 0; i < tasks->list.count; i++)
		order[i] = (struct keyed){ .key = tasks->list.items[i].start, .index = i };
	sort_keyed(order, tasks->list.count);

	busy_stretches busy = { 0 };
	for (size_t i = 0; i < tasks->list.count; i++) {
		const struct device_task *task = &tasks->list.items[order[i].index];
		struct busy_stretch *last = busy.count ? &busy.items[busy.count - 1] : NULL;

		if (last && task->start - last->end <= BACK_TO_BACK_NS)
			last->end = MAX(last->end, task->end);
		else
			VECTOR_PUSH(busy, (struct busy_stretch){ .start = task->start, .end = task->end });
	}

	free(order);
	return busy;
}

/* Spans are in order of thread and start, so a span's first child follows it. */
static bool is_innermost(const struct records *host, const struct span *span)
{
	spans_vector spans = spans_in(host);
	size_t number = (size_t)(span - spans.items);
	return number + 1 >= spans.count || spans.items[number + 1].parent != number;
}

/* Whether the device worked through most of a long call, and ran dry just before it returned. */
static bool ends_with_the_device(const struct span *span, const busy_stretches *busy)
{
	if (span->end - span->start < LEAST_WAIT_NS || !busy->items)
		return false;

	size_t begun = 0;
	for (size_t high = busy->count; begun < high;) {
		size_t middle = (begun + high) / 2;
		if (busy->items[middle].start < span->end)
			begun = middle + 1;
		else
			high = middle;
	}
	if (!begun)
		return false;

	const struct busy_stretch *last = &busy->items[begun - 1];
	int64_t halfway = span->start + (span->end - span->start) / 2;
	return last->start <= halfway && last->end <= span->end && span->end - last->end <= PROMPT_NS;
}

struct inferred_sync infer_sync(const struct records *host, const struct span *span, const busy_stretches *busy)
{
	struct inferred_sync none = { 0 };
	if (span->level != LEVEL_OPERATOR && span->level != LEVEL_PYTHON)
		return none;

	if (text_equal(span->name, "aten::_local_scalar_dense"))
		return (struct inferred_sync){ .call = span, .time = span->start };

	/* A copy to the device waits for the rest of its operator. */
	const struct span *copy = parent_span(host, span);
	if (text_equal(span->name, "acl_memcpy_host_to_device") && copy) {
		bool goes_on = text_equal(copy->name, "aten::copy_") && copy->end > span->end;
		return goes_on ? (struct inferred_sync){ .call = copy, .time = span->end } : none;
	}

	if (ends_with_the_device(span, busy) && is_innermost(host, span) && !is_step_mark(span))
		return (struct inferred_sync){ .call = span, .time = span->start };
	return none;
}
