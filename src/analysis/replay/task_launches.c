/* Lists a device's tasks, and finds each one's row in the kernel table and the host call that launched it. */
#include "analysis/replay/stream_order.h"
#include "base/sort.h"
#include "base/text.h"
#include "read/shared/launches.h"

enum {
	ROUNDING_NS = 1500, /* by which a task's start may differ between a capture's files */
	MOST_CLOCK_SKEW_NS = 1000000, /* by which a task may seem to start before its launch */
};

static bool is_on_device(const struct stream_task *task, const struct track *track)
{
	bool only_device = origins_in(track->records).count <= 1;
	return only_device || task->device == NO_ID || task->device == track->device;
}

/* The stream of each collective, by its connection. It is that of the first task that shares the connection. */
struct collective_streams {
	struct dictionary connections;
	VECTOR(struct stream_task) first_tasks;
};

static struct collective_streams find_collective_streams(const struct records *host, const struct track *track)
{
	struct collective_streams found = { 0 };
	EACH(task, stream_tasks_in(host)) {
		if (task->kind != TASK_COLLECTIVE || task->connection == NO_CONNECTION || !is_on_device(task, track))
			continue;
		if (dictionary_add_new(&found.connections, &task->connection, sizeof(task->connection)))
			VECTOR_PUSH(found.first_tasks, (struct stream_task){ .start = INT64_MAX, .stream = NO_ID });
	}

	EACH(task, stream_tasks_in(host)) {
		if (!found.first_tasks.count || task->kind == TASK_COLLECTIVE || !is_on_device(task, track))
			continue;

		size_t number = dictionary_find(&found.connections, &task->connection, sizeof(task->connection));
		if (number != NOT_FOUND && task->start < found.first_tasks.items[number].start)
			found.first_tasks.items[number] = *task;
	}

	return found;
}

/* A collective stands on its stream in place of its sub-tasks. */
static void list_tasks(struct device_tasks *tasks, const struct records *host, const struct track *track)
{
	struct collective_streams collectives = find_collective_streams(host, track);
	struct dictionary stream_ids = { 0 };

	EACH(task, stream_tasks_in(host)) {
		if (task->kind == TASK_SUBTASK || !is_on_device(task, track))
			continue;

		int32_t stream = task->stream;
		size_t number = dictionary_find(&collectives.connections, &task->connection, sizeof(task->connection));
		if (number < collectives.first_tasks.count) {
			if (task->kind != TASK_COLLECTIVE)
				continue;
			stream = collectives.first_tasks.items[number].stream;
		}

		size_t stream_number =
			NUMBER_FOR(&stream_ids, &stream, sizeof(stream), tasks->streams, (struct stream){ 0 });
		struct device_task listed = {
			.start = task->start,
			.end = task->start + task->duration,
			.connection = task->connection,
			.stream = (uint32_t)stream_number,
			.kind = task->kind,
			.launch_time = task->start,
			.launch_thread = NONE,
			.launch_node = NO_INDEX,
		};
		VECTOR_PUSH(tasks->list, listed);
	}

	dictionary_free(&stream_ids);
	dictionary_free(&collectives.connections);
	free(collectives.first_tasks.items);
}

/* Tasks of no length can share a start, and then ran in the order of their launches. */
static void put_in_order(struct device_tasks *tasks)
{
	size_t count = tasks->list.count;
	struct keyed *order = allocate(count, sizeof(*order));
	for (size_t i = 0; i < count; i++)
		order[i] = (struct keyed){ .key = tasks->list.items[i].connection, .index = i };
	sort_keyed(order, count);

	for (size_t i = 0; i < count; i++)
		order[i].key = tasks->list.items[order[i].index].start;
	sort_keyed(order, count);
	VECTOR_REORDER(tasks->list, order);
	free(order);

	for (uint32_t i = 0; i < count; i++)
		VECTOR_PUSH(tasks->streams.items[tasks->list.items[i].stream].tasks, i);
}

/* Among the tasks from `first` on that start with the call, the free one that is most like it; or NULL. */
static struct device_task *task_of_call(struct device_tasks *tasks, size_t first, const struct draft_call *call)
{
	struct device_task *best = NULL;
	int64_t least_difference = INT64_MAX;

	for (size_t i = first; i < tasks->list.count && tasks->list.items[i].start <= call->start + ROUNDING_NS; i++) {
		struct device_task *task = &tasks->list.items[i];
		bool suits = task->kind == TASK_WORK || (task->kind == TASK_COLLECTIVE && call->communicates);
		int64_t difference = llabs(task->start - call->start) + llabs(task->end - call->end);
		if (suits && !task->call && difference < least_difference) {
			best = task;
			least_difference = difference;
		}
	}

	return best;
}

/* Returns how many calls have no task. */
static size_t match_calls(struct device_tasks *tasks, struct rank_draft *rank)
{
	size_t unmatched = 0;
	size_t first = 0;

	EACH(call, rank->calls) {
		while (first < tasks->list.count && tasks->list.items[first].start < call->start - ROUNDING_NS)
			first++;

		struct device_task *task = task_of_call(tasks, first, call);
		if (task)
			task->call = call;
		else
			unmatched++;
	}

	return unmatched;
}

/* A task can start before its launch returns. */
static void set_launcher(struct device_task *task, const struct span *launcher)
{
	if (launcher->start > task->start + MOST_CLOCK_SKEW_NS)
		return;

	task->launcher = launcher;
	task->launch_thread = launcher->thread;
	task->launch_time = CLAMP(task->start, launcher->start, launcher->end);
}

static void link_by_connection(struct device_tasks *tasks, const struct records *host)
{
	struct dictionary connections = { 0 };
	VECTOR(const struct span *) launchers = { 0 };
	uint32_t *numbers = allocate(tasks->list.count, sizeof(*numbers));
	for (size_t i = 0; i < tasks->list.count; i++) {
		uint32_t connection = tasks->list.items[i].connection;
		numbers[i] = (uint32_t)NUMBER_FOR(&connections, &connection, sizeof(connection), launchers, NULL);
	}

	EACH(span, spans_in(host)) {
		if (span->connection == NO_CONNECTION || !level_is_cann(span->level))
			continue;

		size_t number = dictionary_find(&connections, &span->connection, sizeof(span->connection));
		if (number < launchers.count && !launchers.items[number])
			launchers.items[number] = span;
	}

	for (size_t i = 0; i < tasks->list.count; i++)
		if (launchers.items[numbers[i]])
			set_launcher(&tasks->list.items[i], launchers.items[numbers[i]]);

	free(numbers);
	free(launchers.items);
	dictionary_free(&connections);
}

static bool is_event(const struct device_task *task)
{
	return task->kind == TASK_EVENT_RECORD || task->kind == TASK_EVENT_WAIT;
}

/* At profiler level 0 a trace has no CANN calls, but flows still tell when most tasks were launched. */
static void link_by_flow(struct device_tasks *tasks, const struct records *host)
{
	EACH(task, tasks->list) {
		if (task->launch_thread != NONE || is_event(task))
			continue;

		const struct launch *launch = launch_of(host, task->start);
		if (launch && launch->cann.time != NONE && launch->cann.thread != NONE) {
			task->launch_time = launch->cann.time;
			task->launch_thread = (uint32_t)launch->cann.thread;
		}
	}
}

/* Events have no flows there. If the counts agree, each is launched by the dequeue that has its place in the order. */
static void link_events_by_order(struct device_tasks *tasks, const struct records *host, enum stream_task_kind kind,
				 const char *dequeue_name)
{
	VECTOR(struct keyed) events = { 0 };
	for (size_t i = 0; i < tasks->list.count; i++) {
		const struct device_task *task = &tasks->list.items[i];
		if (task->kind == kind && task->launch_thread == NONE)
			VECTOR_PUSH(events, (struct keyed){ .key = task->connection, .index = i });
	}
	if (!events.count)
		return;
	sort_keyed(events.items, events.count);

	VECTOR(const struct span *) dequeues = { 0 };
	EACH(span, spans_in(host))
		if (span->level == LEVEL_QUEUE && text_equal(span->name, dequeue_name))
			VECTOR_PUSH(dequeues, span);

	for (size_t i = 0; dequeues.count == events.count && i < events.count; i++)
		set_launcher(&tasks->list.items[events.items[i].index], dequeues.items[i]);

	free(dequeues.items);
	free(events.items);
}

/* The runtime cuts a large copy into pieces, and records only the last, which then seems to start very late. */
static void restore_large_copies(struct device_tasks *tasks)
{
	enum { LEAST_DELAY_NS = 1000000 };

	EACH(stream, tasks->streams) {
		int64_t free_since = INT64_MIN;
		EACH(number, stream->tasks) {
			struct device_task *task = &tasks->list.items[*number];
			int64_t ready = MAX(free_since, task->launch_time);
			if (task->kind == TASK_COPY && task->start - ready >= LEAST_DELAY_NS)
				task->start = ready;

			free_since = MAX(free_since, task->end);
		}
	}
}

static size_t count_launched_calls(const struct device_tasks *tasks)
{
	size_t count = 0;
	EACH(task, tasks->list)
		if (task->call && task->launch_thread != NONE)
			count++;

	return count;
}

enum host_lack device_tasks_collect(struct device_tasks *tasks, struct rank_draft *rank, const struct records *host)
{
	enum { MOST_UNMATCHED_PCT = 2, LEAST_LAUNCHED_PCT = 50 };

	list_tasks(tasks, host, rank->track);
	put_in_order(tasks);
	if (100 * match_calls(tasks, rank) > MOST_UNMATCHED_PCT * rank->calls.count)
		return HOST_TASKS_MISSING;

	link_by_connection(tasks, host);
	link_by_flow(tasks, host);
	link_events_by_order(tasks, host, TASK_EVENT_RECORD, "Dequeue@record_event");
	link_events_by_order(tasks, host, TASK_EVENT_WAIT, "Dequeue@wait_event");
	if (100 * count_launched_calls(tasks) < LEAST_LAUNCHED_PCT * rank->calls.count)
		return HOST_LAUNCHES_MISSING;

	restore_large_copies(tasks);
	return HOST_USED;
}

void device_tasks_free(struct device_tasks *tasks)
{
	EACH(stream, tasks->streams)
		free(stream->tasks.items);

	free(tasks->streams.items);
	free(tasks->list.items);
}
