#include "analysis/replay/stream_order.h"

#include "base/sort.h"

enum {
	ROUNDING_NS = 2000, /* by which a record may seem to end after the wait that it ended */
	INSTANT_WAIT_NS = 500, /* what a wait takes when its event is recorded already */
	BLOCKED_WAIT_NS = 5000, /* a longer wait was ended by its record */
	MOST_CANDIDATES = 256, /* that are looked at for one wait */

	/* A task that starts so long after both its launch and its stream waited for one that ended just before. */
	STALL_NS = 50000,
	JUST_BEFORE_NS = 20000,
};

void add_task_nodes(struct device_tasks *tasks, struct rank_draft *rank)
{
	struct draft *draft = &rank->draft;
	uint32_t copy = rank_activity(rank, (struct activity){ .kind = ACTIVITY_COPY });
	uint32_t unlisted = rank_activity(rank, (struct activity){ .kind = ACTIVITY_KERNEL, .group = NO_INDEX });

	EACH(task, tasks->list) {
		if (task->call) {
			add_call_nodes(rank, task->call);
			task->start_node = task->call->start_node;
			task->end_node = task->call->end_node;
			continue;
		}

		task->start_node = add_node(draft, task->start);
		task->end_node = add_node(draft, task->end);
		if (task->kind == TASK_EVENT_WAIT)
			add_edge(draft, task->start_node, task->end_node, PLAIN_ORDER,
				 MIN(task->end - task->start, INSTANT_WAIT_NS));
		else if (task->kind == TASK_EVENT_RECORD)
			add_measured_edge(draft, task->start_node, task->end_node, PLAIN_ORDER);
		else
			add_measured_edge(draft, task->start_node, task->end_node,
					  task->kind == TASK_COPY ? copy : unlisted);
	}
}

/* Some tasks in the order of one of their fields. Each index is a task's. */
typedef VECTOR(struct keyed) task_order;

/* How many have a key up to this one. */
static size_t count_up_to(const task_order *order, int64_t key)
{
	size_t low = 0;
	for (size_t high = order->count; low < high;) {
		size_t middle = (low + high) / 2;
		if (order->items[middle].key <= key)
			low = middle + 1;
		else
			high = middle;
	}

	return low;
}

struct stream_search {
	const struct device_tasks *tasks;
	task_order records_by_end, records_by_connection;
	task_order all_by_end; /* it is empty until a stall needs it */
};

static bool may_end_wait(const struct device_task *record, const struct device_task *wait)
{
	bool issued_before = wait->connection == NO_CONNECTION || record->connection < wait->connection;
	return issued_before && record->stream != wait->stream && record->end <= wait->end + ROUNDING_NS;
}

/* The last record in the order, up to that key, that may have ended the wait; or NULL. */
static const struct device_task *last_candidate(const struct stream_search *search, const task_order *order,
						int64_t key, const struct device_task *wait)
{
	if (!order->items)
		return NULL;

	size_t end = count_up_to(order, key);
	for (size_t tried = 0; tried < MIN(end, MOST_CANDIDATES); tried++) {
		const struct device_task *record = &search->tasks->list.items[order->items[end - 1 - tried].index];
		if (may_end_wait(record, wait))
			return record;
	}

	return NULL;
}

/* The profiler gives events no ids. A wait that blocked ends with its record; for any other, the last issued is a
 * guess. */
static void add_event_edge(const struct stream_search *search, struct draft *draft, const struct device_task *wait)
{
	bool blocked = wait->end - wait->start > BLOCKED_WAIT_NS;
	const struct device_task *record = NULL;
	if (blocked)
		record = last_candidate(search, &search->records_by_end, wait->end + ROUNDING_NS, wait);
	else
		record = last_candidate(search, &search->records_by_connection, wait->connection, wait);

	draft->event_waits++;
	if (!blocked)
		draft->guessed_waits++;
	if (record)
		add_edge(draft, record->end_node, wait->end_node, LATENCY_EVENT, 0);
}

/* GPUs record no event tasks, so a wait for another stream shows only as a stall. */
static void explain_stall(struct stream_search *search, struct draft *draft, const struct device_task *task)
{
	const struct device_tasks *tasks = search->tasks;
	if (!search->all_by_end.count) {
		for (size_t i = 0; i < tasks->list.count; i++)
			VECTOR_PUSH(search->all_by_end, (struct keyed){ .key = tasks->list.items[i].end, .index = i });
		sort_keyed(search->all_by_end.items, search->all_by_end.count);
	}

	size_t ended = count_up_to(&search->all_by_end, task->start);
	if (!ended)
		return;

	const struct device_task *last = &tasks->list.items[search->all_by_end.items[ended - 1].index];
	if (last->stream != task->stream && task->start - last->end <= JUST_BEFORE_NS)
		add_edge(draft, last->end_node, task->start_node, LATENCY_EVENT, 0);
}

static bool is_kernel(const struct device_task *task)
{
	return task->kind == TASK_WORK;
}

static enum latency_class latency_between(const struct device_task *before, const struct device_task *after)
{
	if (is_kernel(before))
		return is_kernel(after) ? LATENCY_KERNEL_TO_KERNEL : LATENCY_KERNEL_TO_OTHER;

	return is_kernel(after) ? LATENCY_OTHER_TO_KERNEL : LATENCY_OTHER_TO_OTHER;
}

/* `before` is the last task of its stream, or NULL. */
static void add_start_edges(struct stream_search *search, struct draft *draft, const struct device_task *before,
			    const struct device_task *task)
{
	int64_t ready = INT64_MIN;
	if (before) {
		add_edge(draft, before->end_node, task->start_node, latency_between(before, task), 0);
		ready = before->end;
	}
	if (task->launch_node != NO_INDEX) {
		add_edge(draft, task->launch_node, task->start_node, LATENCY_LAUNCH, 0);
		ready = MAX(ready, task->launch_time);
	}

	bool has_events = search->records_by_end.count > 0;
	if (!has_events && ready < task->start - STALL_NS)
		explain_stall(search, draft, task);
}

void add_stream_edges(const struct device_tasks *tasks, struct rank_draft *rank)
{
	struct stream_search search = { .tasks = tasks };
	for (size_t i = 0; i < tasks->list.count; i++) {
		const struct device_task *task = &tasks->list.items[i];
		if (task->kind != TASK_EVENT_RECORD)
			continue;

		VECTOR_PUSH(search.records_by_end, (struct keyed){ .key = task->end, .index = i });
		VECTOR_PUSH(search.records_by_connection, (struct keyed){ .key = task->connection, .index = i });
	}
	sort_keyed(search.records_by_end.items, search.records_by_end.count);
	sort_keyed(search.records_by_connection.items, search.records_by_connection.count);

	EACH(stream, tasks->streams) {
		const struct device_task *before = NULL;
		EACH(index, stream->tasks) {
			const struct device_task *task = &tasks->list.items[*index];
			add_start_edges(&search, &rank->draft, before, task);
			if (task->kind == TASK_EVENT_WAIT)
				add_event_edge(&search, &rank->draft, task);
			before = task;
		}
	}

	free(search.records_by_end.items);
	free(search.records_by_connection.items);
	free(search.all_by_end.items);
}
