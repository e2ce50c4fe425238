#include "analysis/replay/host_points.h"

#include <string.h>

#include "analysis/host/host_roles.h"
#include "analysis/replay/inferred_syncs.h"
#include "base/sort.h"
#include "base/text.h"

struct point_search {
	const struct records *host;
	struct host_chains chains;

	struct dictionary threads; /* those that work for the device */
	VECTOR(uint32_t) chain_of_thread;
	bool has_cann_calls;
	busy_stretches busy; /* listed only without CANN's calls */
};

static bool is_dequeue(const struct span *span)
{
	return span->level == LEVEL_QUEUE && starts_with(span->name, "Dequeue");
}

/* NULL for a thread that does not work for the device. */
static struct host_chain *chain_of(struct point_search *search, uint32_t thread)
{
	size_t number = dictionary_find(&search->threads, &thread, sizeof(thread));
	if (number >= search->chain_of_thread.count)
		return NULL;

	return &search->chains.list.items[search->chain_of_thread.items[number]];
}

/* A thread joins the framework's chain until it turns out to be a queue's. */
static void add_thread(struct point_search *search, uint32_t thread)
{
	if (dictionary_add_new(&search->threads, &thread, sizeof(thread)))
		VECTOR_PUSH(search->chain_of_thread, 0);
}

static void make_queue_thread(struct point_search *search, uint32_t thread)
{
	size_t number = dictionary_find(&search->threads, &thread, sizeof(thread));
	if (number >= search->chain_of_thread.count || search->chain_of_thread.items[number])
		return;

	search->chain_of_thread.items[number] = (uint32_t)search->chains.list.count;
	VECTOR_PUSH(search->chains.list, (struct host_chain){ .queue_thread = thread });
}

/* Where one file has several processes, only their launches tell which threads are this device's. */
static void find_threads(struct point_search *search, const struct device_tasks *tasks)
{
	int64_t last_thread = NONE;
	EACH(task, tasks->list) {
		if (task->launch_thread != NONE && task->launch_thread != last_thread)
			add_thread(search, (uint32_t)task->launch_thread);
		last_thread = task->launch_thread;
	}

	EACH(span, spans_in(search->host)) {
		search->has_cann_calls |= level_is_cann(span->level);
		bool is_mark = span->level == LEVEL_OPERATOR && is_step_mark(span);

		if (is_dequeue(span))
			make_queue_thread(search, span->thread);
		else if ((span->level == LEVEL_QUEUE || is_mark) && !search->host->several_processes)
			add_thread(search, span->thread);

		if (is_mark && chain_of(search, span->thread))
			search->chains.main_thread = span->thread;
	}
}

static struct host_point *add_point(struct host_chain *chain, enum point_kind kind, int64_t time,
				    const struct span *span)
{
	struct host_point point = {
		.time = time,
		.span = span,
		.thread = span ? span->thread : 0,
		.kind = kind,
		.task = NO_INDEX,
		.node = NO_INDEX,
		.released_by = NO_INDEX,
	};

	VECTOR_PUSH(chain->points, point);
	return &chain->points.items[chain->points.count - 1];
}

/* A GPU copy to pageable memory blocks its caller, and so does one that is not asynchronous by name. */
static bool blocks_for_copy(const struct device_task *task)
{
	const struct span *call = task->launcher;
	if (task->kind != TASK_COPY || !call || call->level != LEVEL_RUNTIME)
		return false;

	return task->end <= call->end && strstr(call->name, "Memcpy");
}

static void add_launches(struct point_search *search, const struct device_tasks *tasks)
{
	enum { CALL_OVERHEAD_NS = 5000 };

	for (uint32_t i = 0; i < tasks->list.count; i++) {
		const struct device_task *task = &tasks->list.items[i];
		struct host_chain *chain = NULL;
		if (task->launch_thread != NONE)
			chain = chain_of(search, (uint32_t)task->launch_thread);
		if (!chain)
			continue;

		int64_t time = task->launch_time;
		if (blocks_for_copy(task))
			time = MIN(time, task->launcher->start + CALL_OVERHEAD_NS);

		struct host_point *launch = add_point(chain, POINT_LAUNCH, time, task->launcher);
		launch->thread = (uint32_t)task->launch_thread;
		launch->task = i;

		if (blocks_for_copy(task)) {
			struct host_point *sync = add_point(chain, POINT_SYNC, time, task->launcher);
			sync->sync = SYNC_COPY;
			sync->task = i;
		}
	}
}

/* At level 2 the runtime's call inside an ACL call has another name, and so does not count twice. */
static bool is_synchronisation(const struct span *span, enum sync_kind *kind)
{
	const char *name = span->name;
	bool of_gpu = starts_with(name, "cu") || starts_with(name, "hip");
	if (!starts_with(name, "aclrtSynchronize") && !(of_gpu && strstr(name, "Synchronize")))
		return false;

	if (strstr(name, "Event"))
		*kind = SYNC_EVENT;
	else if (strstr(name, "Stream"))
		*kind = SYNC_STREAM;
	else
		*kind = SYNC_DEVICE;
	return true;
}

static void add_points_of_span(struct point_search *search, struct host_chain *chain, const struct span *span)
{
	enum sync_kind sync;

	if (is_dequeue(span)) {
		add_point(chain, POINT_DEQUEUE_START, span->start, span);
		add_point(chain, POINT_DEQUEUE_END, span->end, span);
	} else if (span->level == LEVEL_QUEUE) {
		add_point(chain, POINT_ENQUEUE, span->end, span);
	} else if (span->level == LEVEL_OPERATOR && is_step_mark(span)) {
		add_point(chain, POINT_STEP_START, span->start, span);
		add_point(chain, POINT_STEP_END, span->end, span);
	} else if (level_is_cann(span->level) && is_synchronisation(span, &sync)) {
		add_point(chain, POINT_SYNC, span->start, span)->sync = sync;
	} else if (!search->has_cann_calls) {
		struct inferred_sync inferred = infer_sync(search->host, span, &search->busy);
		if (inferred.call)
			add_point(chain, POINT_SYNC, inferred.time, inferred.call)->sync = SYNC_INFERRED;
	}
}

static void sort_points(struct host_chain *chain)
{
	size_t count = chain->points.count;
	struct keyed *order = allocate(count, sizeof(*order));
	for (size_t i = 0; i < count; i++)
		order[i] = (struct keyed){ .key = chain->points.items[i].time, .index = i };

	sort_keyed(order, count);
	VECTOR_REORDER(chain->points, order);
	free(order);
}

/* Drops a synchronisation that lies in another of its thread, and marks one that other threads did not wait for. */
static void review_syncs(struct host_chain *chain)
{
	size_t kept = 0;
	const struct span *open = NULL;

	for (size_t i = 0; i < chain->points.count; i++) {
		struct host_point point = chain->points.items[i];
		if (point.kind == POINT_SYNC) {
			if (open && open->thread == point.thread && point.time < open->end)
				continue;

			open = point.span;
			for (size_t next = i + 1; next < chain->points.count && !point.others_go_on; next++) {
				if (chain->points.items[next].time >= open->end)
					break;
				point.others_go_on = chain->points.items[next].thread != point.thread;
			}
		}
		chain->points.items[kept++] = point;
	}

	chain->points.count = kept;
}

static bool is_queue_point(const struct host_point *point)
{
	return point->kind == POINT_ENQUEUE || point->kind == POINT_DEQUEUE_START || point->kind == POINT_DEQUEUE_END;
}

/* The correlation ids of the dequeues that launch something. */
static struct dictionary launching_items(const struct host_chains *chains)
{
	struct dictionary items = { 0 };
	EACH(chain, chains->list) {
		const struct span *dequeue = NULL;
		EACH(point, chain->points) {
			if (point->kind == POINT_DEQUEUE_START)
				dequeue = point->span;
			else if (point->kind == POINT_LAUNCH && dequeue)
				dictionary_add(&items, &dequeue->connection, sizeof(dequeue->connection));
		}
	}

	return items;
}

static bool has_id(const struct dictionary *ids, uint32_t id)
{
	return dictionary_find(ids, &id, sizeof(id)) != NOT_FOUND;
}

/* The framework threads that launch something, themselves or through the queue, or that mark the steps. */
static struct dictionary launching_threads(const struct host_chains *chains)
{
	struct dictionary items = launching_items(chains);
	struct dictionary threads = { 0 };
	int64_t last_added = NONE;

	EACH(point, chains->list.items[0].points) {
		if (point->thread == last_added || point->kind == POINT_SYNC)
			continue;
		if (point->kind == POINT_ENQUEUE && !has_id(&items, point->span->connection))
			continue;

		dictionary_add(&threads, &point->thread, sizeof(point->thread));
		last_added = point->thread;
	}

	dictionary_free(&items);
	return threads;
}

static bool is_framework_chain(const struct host_chain *chain)
{
	return chain->queue_thread == NONE;
}

/* HCCL's watchdog queues the destruction of events on a timer. Such a thread and its items hold nothing up. */
static void drop_idle_threads(struct host_chains *chains)
{
	struct dictionary threads = launching_threads(chains);
	struct dictionary dropped_items = { 0 };

	EACH(chain, chains->list) {
		size_t kept = 0;
		EACH(point, chain->points) {
			bool dropped = is_framework_chain(chain) && !has_id(&threads, point->thread);
			if (dropped && is_queue_point(point))
				dictionary_add(&dropped_items, &point->span->connection, sizeof(uint32_t));
			if (!is_framework_chain(chain) && is_queue_point(point) && dropped_items.keys.count)
				dropped = has_id(&dropped_items, point->span->connection);

			if (!dropped)
				chain->points.items[kept++] = *point;
		}
		chain->points.count = kept;
	}

	dictionary_free(&threads);
	dictionary_free(&dropped_items);
}

struct host_chains list_host_points(const struct device_tasks *tasks, const struct records *host)
{
	struct point_search search = { .host = host, .chains.main_thread = NONE };
	VECTOR_PUSH(search.chains.list, (struct host_chain){ .queue_thread = NONE });
	find_threads(&search, tasks);
	add_launches(&search, tasks);
	if (!search.has_cann_calls)
		search.busy = list_busy_stretches(tasks);

	/* Spans are in order of thread. */
	struct host_chain *chain = NULL;
	int64_t thread = NONE;
	EACH(span, spans_in(host)) {
		if (span->thread != thread)
			chain = chain_of(&search, span->thread);
		thread = span->thread;
		if (chain)
			add_points_of_span(&search, chain, span);
	}

	EACH(listed, search.chains.list)
		sort_points(listed);
	drop_idle_threads(&search.chains);
	EACH(listed, search.chains.list)
		review_syncs(listed);

	dictionary_free(&search.threads);
	free(search.chain_of_thread.items);
	free(search.busy.items);
	return search.chains;
}

void host_chains_free(struct host_chains *chains)
{
	EACH(chain, chains->list)
		free(chain->points.items);

	free(chains->list.items);
}
