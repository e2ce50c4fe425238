#include "analysis/replay/host_tier.h"

#include <string.h>

#include "analysis/replay/full_queues.h"
#include "analysis/replay/host_work.h"
#include "analysis/replay/windows.h"
#include "base/number.h"

enum {
	CALL_OVERHEAD_NS = 5000, /* what a call that blocks would take if it did not */
	CLOCK_ERROR_NS = 20000, /* by which a task may seem to end after the synchronisation that waited for it */
	PROMPT_NS = 100000, /* within which a thread that waited for the task queue goes on */
	MOST_IDLE_SYNC_NS = 1000000, /* a longer synchronisation waited for something, even if no task shows what */
};

/* An item of the task queue. Either point may be NULL. */
struct queue_item {
	const struct host_point *enqueued, *done;
};

struct host_build {
	struct rank_draft *rank;
	const struct records *host;
	struct device_tasks tasks;
	struct host_chains chains;
	struct host_work work;

	struct dictionary correlations;
	VECTOR(struct queue_item) items;
};

/* A thread in a synchronisation that the other threads of its chain did not wait for. */
struct blocked_thread {
	uint32_t thread;
	uint32_t returned; /* the node at which it goes on */
};

/* The state of the walk along one chain. */
struct chain_walk {
	uint32_t last; /* the node that the chain has reached, or NO_INDEX */
	const struct host_point *last_done; /* the end of the last dequeue that this chain has enqueued, or NULL */
	size_t *launched; /* how many tasks of each stream have been launched by now */
	VECTOR(struct blocked_thread) blocked;
};

static struct queue_item *item_of(struct host_build *build, const struct host_point *point)
{
	uint32_t correlation = point->span->connection;
	size_t number = NUMBER_FOR(&build->correlations, &correlation, sizeof(correlation), build->items,
				   (struct queue_item){ 0 });
	return &build->items.items[number];
}

static struct host_chain framework_chain(const struct host_build *build)
{
	return build->chains.list.items ? build->chains.list.items[0] : (struct host_chain){ 0 };
}

static void add_point_nodes(struct host_build *build, struct host_chain *chain)
{
	EACH(point, chain->points) {
		point->node = add_node(&build->rank->draft, point->time);

		bool in_queue = point->span && point->span->connection != NO_CONNECTION;
		if (point->kind == POINT_LAUNCH)
			build->tasks.list.items[point->task].launch_node = point->node;
		else if (point->kind == POINT_ENQUEUE && in_queue)
			item_of(build, point)->enqueued = point;
		else if (point->kind == POINT_DEQUEUE_END && in_queue)
			item_of(build, point)->done = point;
	}
}

static int64_t time_of(const struct host_build *build, uint32_t node)
{
	return build->rank->draft.nodes.items[node].measured;
}

/* The thread worked until `blocked_from`, and then waited for another node before it reached the point. */
static void work_then_wait(struct host_build *build, struct chain_walk *walk, const struct host_point *point,
			   int64_t blocked_from)
{
	struct draft *draft = &build->rank->draft;
	uint32_t blocked =
		add_node(draft, CLAMP(blocked_from, time_of(build, walk->last), time_of(build, point->node)));

	add_host_work(&build->work, point->thread, walk->last, blocked);
	add_edge(draft, blocked, point->node, PLAIN_ORDER, 0);
}

static void reach_dequeue(struct host_build *build, struct chain_walk *walk, const struct host_point *point)
{
	struct draft *draft = &build->rank->draft;
	if (walk->last != NO_INDEX)
		add_edge(draft, walk->last, point->node, LATENCY_NEXT, 0);

	const struct host_point *enqueued = item_of(build, point)->enqueued;
	if (enqueued)
		add_edge(draft, enqueued->node, point->node, LATENCY_QUEUE, 0);
}

/* The earliest that a thread, last seen at `reached`, can have begun to wait for a task queue that emptied at
 * `drained`. */
static int64_t start_of_drain(const struct host_build *build, const struct host_point *sync, int64_t reached,
			      int64_t drained)
{
	if (sync->sync == SYNC_INFERRED)
		return sync->time;

	const struct span *around = parent_span(build->host, sync->span);
	int64_t earliest = around ? MAX(around->start, reached) : reached;
	if (around && around->level == LEVEL_OPERATOR && !is_step_mark(around))
		return earliest;

	/* Outside an operator only the timing tells: nothing happened for long, and then the call followed at once. */
	bool waited = drained - earliest > PROMPT_NS && sync->time - drained <= PROMPT_NS;
	return waited ? earliest : sync->time;
}

/* A synchronisation first waits for the task queue to empty. */
static void reach_sync(struct host_build *build, struct chain_walk *walk, const struct host_point *point)
{
	struct draft *draft = &build->rank->draft;
	const struct host_point *done = walk->last_done;
	if (!done || done->time > point->span->end) {
		add_host_work(&build->work, point->thread, walk->last, point->node);
		return;
	}

	draft->nodes.items[point->node].measured = MAX(point->time, done->time);
	add_edge(draft, done->node, point->node, LATENCY_DRAIN, 0);

	int64_t reached = time_of(build, walk->last);
	int64_t earliest = MAX(start_of_drain(build, point, reached, done->time), reached);
	if (done->time > earliest)
		work_then_wait(build, walk, point, earliest);
	else
		add_host_work(&build->work, point->thread, walk->last, point->node);
}

/* The task of that stream that the synchronisation may have waited for, or NULL. */
static const struct device_task *awaited_in_stream(const struct host_build *build, struct chain_walk *walk,
						   const struct host_point *sync, size_t stream)
{
	const struct device_task *all = build->tasks.list.items;
	const uint32_t *order = build->tasks.streams.items[stream].tasks.items;
	size_t count = build->tasks.streams.items[stream].tasks.count;

	size_t *launched = &walk->launched[stream];
	while (*launched < count && all[order[*launched]].launch_time <= time_of(build, sync->node))
		++*launched;

	/* An event may have been recorded before the stream's last task. */
	int64_t limit = sync->span->end + CLOCK_ERROR_NS;
	size_t candidates = *launched;
	while (sync->sync == SYNC_EVENT && candidates && all[order[candidates - 1]].end > limit)
		candidates--;

	if (!candidates || all[order[candidates - 1]].end > limit)
		return NULL;
	return &all[order[candidates - 1]];
}

/* The profiler does not say which stream was meant. Returns the awaited task that ended last, or NULL. */
static const struct device_task *add_awaited_tasks(struct host_build *build, struct chain_walk *walk,
						   const struct host_point *sync, uint32_t returned)
{
	struct draft *draft = &build->rank->draft;
	const struct device_task *last = sync->sync == SYNC_COPY ? &build->tasks.list.items[sync->task] : NULL;

	for (size_t stream = 0; sync->sync != SYNC_COPY && stream < build->tasks.streams.count; stream++) {
		const struct device_task *task = awaited_in_stream(build, walk, sync, stream);
		if (task && sync->sync == SYNC_DEVICE)
			add_edge(draft, task->end_node, returned, LATENCY_SYNC, 0);
		if (task && (!last || task->end > last->end))
			last = task;
	}

	/* An operator that did not wait may have read a tensor of the host's. */
	if (last && sync->sync == SYNC_INFERRED && last->end <= time_of(build, sync->node))
		return NULL;
	if (last && sync->sync != SYNC_DEVICE)
		add_edge(draft, last->end_node, returned, LATENCY_SYNC, 0);
	return last;
}

/* Returns the node at which the synchronisation returns. */
static uint32_t pass_sync(struct host_build *build, struct chain_walk *walk, const struct host_point *sync)
{
	struct draft *draft = &build->rank->draft;
	int64_t start = time_of(build, sync->node);
	uint32_t returned = add_node(draft, MAX(sync->span->end, start));
	const struct device_task *last = add_awaited_tasks(build, walk, sync, returned);

	bool waited = last && last->end > start;
	if (!waited && time_of(build, returned) - start <= MOST_IDLE_SYNC_NS) {
		add_host_work(&build->work, sync->thread, sync->node, returned);
		return returned;
	}

	uint32_t blocked = add_node(draft, MIN(start + CALL_OVERHEAD_NS, time_of(build, returned)));
	add_host_work(&build->work, sync->thread, sync->node, blocked);
	add_edge(draft, blocked, returned, PLAIN_ORDER, 0);
	return returned;
}

static void reach_point(struct host_build *build, struct chain_walk *walk, const struct host_point *point)
{
	if (point->kind == POINT_DEQUEUE_START) {
		reach_dequeue(build, walk, point);
	} else if (walk->last == NO_INDEX) {
		return;
	} else if (point->kind == POINT_SYNC) {
		reach_sync(build, walk, point);
	} else if (point->released_by != NO_INDEX) {
		work_then_wait(build, walk, point, point->span->start + point->usual_time);
		add_edge(&build->rank->draft, point->released_by, point->node, LATENCY_RELEASE, 0);
	} else {
		add_host_work(&build->work, point->thread, walk->last, point->node);
	}
}

/* A thread that was blocked goes on from where its synchronisation returned. */
static void resume_thread(struct chain_walk *walk, uint32_t thread)
{
	for (size_t i = 0; i < walk->blocked.count; i++) {
		if (walk->blocked.items[i].thread == thread) {
			walk->last = walk->blocked.items[i].returned;
			walk->blocked.items[i] = walk->blocked.items[--walk->blocked.count];
			return;
		}
	}
}

static void leave_point(struct host_build *build, struct chain_walk *walk, const struct host_point *point)
{
	walk->last = point->node;
	if (point->kind == POINT_ENQUEUE && item_of(build, point)->done)
		walk->last_done = item_of(build, point)->done;
	if (point->kind != POINT_SYNC)
		return;

	uint32_t returned = pass_sync(build, walk, point);
	if (point->others_go_on)
		VECTOR_PUSH(walk->blocked, (struct blocked_thread){ .thread = point->thread, .returned = returned });
	else
		walk->last = returned;
}

static void add_chain_edges(struct host_build *build, const struct host_chain *chain)
{
	struct chain_walk walk = {
		.last = NO_INDEX,
		.launched = allocate(build->tasks.streams.count, sizeof(size_t)),
	};
	build->work.main_thread = chain->queue_thread == NONE ? build->chains.main_thread : NONE;

	EACH(point, chain->points) {
		resume_thread(&walk, point->thread);
		reach_point(build, &walk, point);
		leave_point(build, &walk, point);
	}

	free(walk.blocked.items);
	free(walk.launched);
}

static struct step_window window_of_mark(const struct host_build *build, const struct host_point *start)
{
	struct step_window window = { .id = NONE, .steps = 1, .start = start->node, .end = NO_INDEX };
	parse_integer(strchr(start->span->name, '#') + 1, &window.id);

	const struct track *track = build->rank->track;
	const struct iteration *iteration = records_iteration(track->records, wide_id(track->device), window.id);
	window.phase = iteration ? iteration->phase : PHASE_UNKNOWN;
	return window;
}

/* A mark in which nothing was launched is the stub that the profiler opens as it stops. */
static void add_windows_of_marks(struct host_build *build)
{
	struct graph_rank *rank = &build->rank->rank;
	struct step_window open = { .start = NO_INDEX };
	const struct span *mark = NULL;
	bool launched = false;

	EACH(point, framework_chain(build).points) {
		launched |= point->kind == POINT_LAUNCH || point->kind == POINT_ENQUEUE;
		bool closes = point->kind == POINT_STEP_START || (point->kind == POINT_STEP_END && point->span == mark);

		if (closes && mark && launched) {
			open.end = point->node;
			VECTOR_PUSH(rank->windows, open);
		}
		if (closes)
			mark = NULL;

		if (point->kind == POINT_STEP_START) {
			open = window_of_mark(build, point);
			mark = point->span;
			launched = false;
		}
	}
}

/* Without steps, what comes before the first launch of the commonest kernel is set-up. May be NO_INDEX. */
static uint32_t end_of_set_up(const struct host_build *build)
{
	size_t *counts = allocate(signatures_in(build->rank->track->records).count, sizeof(*counts));
	size_t most = 0;
	EACH(task, build->tasks.list) {
		if (task->call && task->launch_node != NO_INDEX) {
			size_t count = ++counts[task->call->kernel->signature];
			most = MAX(most, count);
		}
	}

	uint32_t node = NO_INDEX;
	EACH(task, build->tasks.list)
		if (node == NO_INDEX && task->call && counts[task->call->kernel->signature] == most)
			node = task->launch_node;

	free(counts);
	return node;
}

static void add_windows(struct host_build *build)
{
	if (!build->rank->track->records->inferred)
		add_windows_of_marks(build);

	if (build->rank->rank.windows.count)
		extend_windows_to_calls(build->rank);
	else
		add_windows_of_calls(build->rank, end_of_set_up(build));
}

/* Ties a task to the host's work up to its start. */
static void assume_launch(struct host_build *build, const struct device_task *task)
{
	const struct host_point *before = NULL;
	EACH(point, framework_chain(build).points) {
		if (time_of(build, point->node) > task->start)
			break;
		before = point;
	}
	if (!before)
		return;

	uint32_t launch = add_node(&build->rank->draft, task->start);
	add_host_work(&build->work, before->thread, before->node, launch);
	add_edge(&build->rank->draft, launch, task->start_node, PLAIN_ORDER, 0);
}

/*
 * The set-up may open a stream with a task whose launch is not recorded. It has to move with the host, or else a faster
 * host would seem to wait for it through all of the set-up.
 */
static void tie_set_up_tasks(struct host_build *build)
{
	if (!build->rank->rank.windows.count)
		return;

	int64_t first_step = time_of(build, build->rank->rank.windows.items[0].start);
	EACH(stream, build->tasks.streams) {
		const struct device_task *task = &build->tasks.list.items[stream->tasks.items[0]];
		if (task->launch_node == NO_INDEX && task->start < first_step)
			assume_launch(build, task);
	}
}

static void add_nodes_and_edges(struct host_build *build)
{
	add_task_nodes(&build->tasks, build->rank);
	build->chains = list_host_points(&build->tasks, build->host);
	EACH(chain, build->chains.list)
		add_point_nodes(build, chain);
	find_full_queues(&build->chains, &build->tasks);

	EACH(chain, build->chains.list)
		add_chain_edges(build, chain);
	add_stream_edges(&build->tasks, build->rank);
	add_windows(build);
	tie_set_up_tasks(build);

	host_chains_free(&build->chains);
	host_work_free(&build->work);
	dictionary_free(&build->correlations);
	free(build->items.items);
}

enum host_lack build_host_tier(struct rank_draft *rank, const struct records *host, struct text_pool *pool)
{
	struct host_counts counts = { 0 };
	struct role *roles = host_roles(host, pool, &counts);
	struct host_build build = {
		.rank = rank,
		.host = host,
		.work = { .rank = rank, .host = host, .roles = roles },
	};

	enum host_lack lack = counts.replays ? HOST_GRAPH_LAUNCHES : device_tasks_collect(&build.tasks, rank, host);
	if (lack == HOST_USED) {
		rank->rank.tier = TIER_HOST;
		add_nodes_and_edges(&build);
	}

	device_tasks_free(&build.tasks);
	free(roles);
	return lack;
}
