#include "analysis/replay/full_queues.h"

#include <math.h>

#include "base/sort.h"

enum {
	LEAST_DEPTH = 256, /* no queue of CANN or CUDA is shorter */
	NEARLY_FULL_PCT = 90, /* of the most that was ever queued */
	LEAST_BLOCKED_NS = 10000,
};

/* An item leaves a queue when its dequeue ends, or its task does. */
struct departure {
	int64_t time;
	uint32_t node;
};

struct queue_history {
	VECTOR(struct host_point *) entries; /* both are in time order */
	VECTOR(struct departure) departures;
};

/* Visits each entry that found the queue nearly `depth` deep, with the last item to leave. Returns the most queued. */
static int64_t walk_queue(const struct queue_history *queue, int64_t depth,
			  void (*visit)(struct host_point *entry, const struct departure *last))
{
	int64_t most = 0;
	size_t left = 0;

	for (size_t i = 0; i < queue->entries.count; i++) {
		struct host_point *entry = queue->entries.items[i];
		while (left < queue->departures.count && queue->departures.items[left].time <= entry->time)
			left++;

		int64_t queued = (int64_t)i - (int64_t)left;
		most = MAX(most, queued);
		if (visit && left && 100 * queued >= NEARLY_FULL_PCT * depth)
			visit(entry, &queue->departures.items[left - 1]);
	}

	return most;
}

static void mark_if_released(struct host_point *entry, const struct departure *last)
{
	if (entry->span && last->time >= entry->span->start + LEAST_BLOCKED_NS)
		entry->released_by = last->node;
}

/* The first entries cannot have found the queue full, so they show how long a call takes by itself. */
static void set_usual_times(const struct queue_history *queue)
{
	double times[LEAST_DEPTH];
	size_t count = 0;
	for (size_t i = 0; i < LEAST_DEPTH; i++) {
		const struct host_point *entry = queue->entries.items[i];
		if (entry->span)
			times[count++] = (double)(entry->time - entry->span->start);
	}

	int64_t usual = count ? llround(lower_median(times, count)) : 0;
	EACH(entry, queue->entries)
		(*entry)->usual_time = usual;
}

static void mark_blocked_entries(struct queue_history *queue)
{
	int64_t depth = walk_queue(queue, 0, NULL);
	if (depth >= LEAST_DEPTH) {
		walk_queue(queue, depth, mark_if_released);
		set_usual_times(queue);
	}

	free(queue->entries.items);
	free(queue->departures.items);
}

static void find_full_task_queue(struct host_chains *chains)
{
	/* With several queues, an enqueue does not say which it entered. */
	if (chains->list.count != 2)
		return;

	struct queue_history queue = { 0 };
	EACH(point, chains->list.items[0].points)
		if (point->kind == POINT_ENQUEUE)
			VECTOR_PUSH(queue.entries, point);
	EACH(point, chains->list.items[1].points)
		if (point->kind == POINT_DEQUEUE_END)
			VECTOR_PUSH(queue.departures, (struct departure){ .time = point->time, .node = point->node });

	mark_blocked_entries(&queue);
}

static void find_full_stream(struct host_chain *chain, const struct device_tasks *tasks, uint32_t stream)
{
	struct queue_history queue = { 0 };
	EACH(point, chain->points)
		if (point->kind == POINT_LAUNCH && tasks->list.items[point->task].stream == stream)
			VECTOR_PUSH(queue.entries, point);

	EACH(index, tasks->streams.items[stream].tasks) {
		const struct device_task *task = &tasks->list.items[*index];
		if (task->launch_node != NO_INDEX)
			VECTOR_PUSH(queue.departures, (struct departure){ .time = task->end, .node = task->end_node });
	}

	mark_blocked_entries(&queue);
}

void find_full_queues(struct host_chains *chains, const struct device_tasks *tasks)
{
	find_full_task_queue(chains);

	EACH(chain, chains->list)
		for (uint32_t stream = 0; stream < tasks->streams.count; stream++)
			if (tasks->streams.items[stream].tasks.count >= LEAST_DEPTH)
				find_full_stream(chain, tasks, stream);
}
