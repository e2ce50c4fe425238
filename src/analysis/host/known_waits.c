#include "analysis/host/known_waits.h"

#include "analysis/steps/graph_steps.h"
#include "base/sort.h"
#include "base/text.h"
#include "read/shared/spans.h"
#include "records/device.h"
#include "records/host.h"

typedef VECTOR(struct interval) interval_list;

/* Makes them the union of the list, and frees that. */
static void take_union(struct intervals *intervals, interval_list list)
{
	struct keyed *order = allocate(list.count, sizeof(*order));
	for (size_t i = 0; i < list.count; i++)
		order[i] = (struct keyed){ .key = list.items[i].start, .index = i };
	sort_keyed(order, list.count);

	for (size_t i = 0; i < list.count; i++)
		intervals_add(intervals, order[i].key, list.items[order[i].index].end);

	free(order);
	free(list.items);
}

static bool may_be_same_device(int64_t a, int64_t b)
{
	return a == NONE || b == NONE || a == b;
}

void find_copies(struct known_waits *waits, const struct records *tasks, int64_t device)
{
	interval_list list = { 0 };

	/* The tasks among a host's records have no type, since all of them are copies. */
	EACH(task, tasks_in(tasks)) {
		bool copies = !task->type || is_copy_task(task->type) || is_copy_task(task->name);
		if (copies && task->start != NONE && may_be_same_device(task->device, device))
			VECTOR_PUSH(list,
				    (struct interval){ .start = task->start, .end = task->start + task->duration });
	}

	take_union(&waits->times[WAIT_FOR_COPY], list);
}

void find_data_waits(struct known_waits *waits, const struct records *graph_steps, int64_t device)
{
	interval_list list = { 0 };
	graph_steps_vector steps = ordered_graph_steps(graph_steps);

	EACH(step, steps) {
		bool waited =
			step->forward_start != NONE && step->data_wait > 0 && step->data_wait < CAPTURE_TIME_LIMIT;
		if (waited && may_be_same_device(step->device, device))
			VECTOR_PUSH(list, (struct interval){ .start = step->forward_start - step->data_wait,
							     .end = step->forward_start });
	}

	take_union(&waits->times[WAIT_FOR_DATA], list);
	free(steps.items);
}

void find_cpu_collectives(struct known_waits *waits, const struct records *host)
{
	interval_list list = { 0 };
	EACH(span, spans_in(host))
		if (span->level == LEVEL_OPERATOR && starts_with(span->name, "gloo:"))
			VECTOR_PUSH(list, (struct interval){ .start = span->start, .end = span->end });

	take_union(&waits->times[WAIT_FOR_CPU_COLLECTIVE], list);
}

struct gap_slice known_wait_slice(enum known_wait wait)
{
	static const struct gap_slice slices[KNOWN_WAIT_COUNT] = {
		[WAIT_FOR_COPY] = { .cause = IDLE_COPY, .host = "MEMCPY_ASYNC" },
		[WAIT_FOR_DATA] = { .cause = IDLE_LOADER },
		[WAIT_FOR_CPU_COLLECTIVE] = { .cause = IDLE_CPU_COLLECTIVE, .host = "gloo" },
	};

	return slices[wait];
}

void known_waits_free(struct known_waits *waits)
{
	for (enum known_wait wait = 0; wait < KNOWN_WAIT_COUNT; wait++)
		free(waits->times[wait].list.items);
}
