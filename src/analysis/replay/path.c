#include "analysis/replay/path.h"

#include <math.h>

const char *path_cause_name(enum path_cause cause)
{
	static const char *const names[PATH_CAUSE_COUNT] = {
		[PATH_COMPUTE] = N_("compute"),
		[PATH_TRANSFER] = N_("transfer"),
		[PATH_COPY] = N_("copy"),
		[PATH_HOST] = N_("host"),
		[PATH_LATE_RANK] = N_("late-rank"),
		[PATH_LATENCY] = N_("latency"),
		[PATH_UNEXPLAINED] = N_("unexplained"),
	};

	return names[cause];
}

/* The task queue's latencies are those of the host's threads. */
static const struct {
	const char *name;
	enum path_cause cause;
} latencies[LATENCY_CLASS_COUNT] = {
	[LATENCY_LAUNCH] = { .name = "launch", .cause = PATH_LATENCY },
	[LATENCY_KERNEL_TO_KERNEL] = { .name = "stream", .cause = PATH_LATENCY },
	[LATENCY_KERNEL_TO_OTHER] = { .name = "stream", .cause = PATH_LATENCY },
	[LATENCY_OTHER_TO_KERNEL] = { .name = "stream", .cause = PATH_LATENCY },
	[LATENCY_OTHER_TO_OTHER] = { .name = "stream", .cause = PATH_LATENCY },
	[LATENCY_QUEUE] = { .name = "queue", .cause = PATH_HOST },
	[LATENCY_NEXT] = { .name = "queue", .cause = PATH_HOST },
	[LATENCY_DRAIN] = { .name = "queue", .cause = PATH_HOST },
	[LATENCY_EVENT] = { .name = "event", .cause = PATH_LATENCY },
	[LATENCY_SYNC] = { .name = "sync", .cause = PATH_LATENCY },
	[LATENCY_RELEASE] = { .name = "full queue", .cause = PATH_LATENCY },
};

enum path_cause cause_of_activity(const struct activity *activity)
{
	switch (activity->kind) {
	case ACTIVITY_KERNEL:
		return PATH_COMPUTE;
	case ACTIVITY_TRANSFER:
		return PATH_TRANSFER;
	case ACTIVITY_COPY:
		return PATH_COPY;
	case ACTIVITY_HOST_WORK:
		return activity->host.cause == IDLE_COPY ? PATH_COPY : PATH_HOST;
	case ACTIVITY_GAP:
	case ACTIVITY_HOST_PACE:
		return PATH_HOST;
	case ACTIVITY_LATENCY:
		return latencies[activity->latency].cause;
	case ACTIVITY_LATE_START:
	case ACTIVITY_ARRIVAL:
	case ACTIVITY_LATENESS:
		return PATH_LATE_RANK;
	case ACTIVITY_ORDER:
		break;
	}

	return PATH_LATENCY;
}

/* One edge of the path, and the ns of it that lie in the scope's steps. */
struct path_edge {
	const struct edge *edge;
	uint32_t node;
	double explained, unexplained;
};

struct path {
	VECTOR(struct path_edge) edges; /* from the end back */
	double scale; /* from the edges' times to ns of the mean step */
};

static struct path_edge winning_edge(const struct replay *replay, uint32_t node)
{
	const struct graph *graph = replay->graph;
	const struct edge *first = &graph->edges.items[graph->edge_ends[node - 1]];
	struct path_edge best = { .edge = first, .node = node };
	double latest = -INFINITY;

	for (const struct edge *edge = first; edge < graph->edges.items + graph->edge_ends[node]; edge++) {
		bool has_remainder = edge == first && replay->mode == REPLAY_PINNED;
		double remainder = has_remainder ? (double)graph->remainders[node] : 0;
		double ready = replay->times[edge->from] + replayed_weight(replay, edge) + remainder;
		if (ready > latest) {
			latest = ready;
			best.edge = edge;
			best.unexplained = remainder;
		}
	}

	return best;
}

/* The rank whose last step in scope ends last, or NULL. */
static const struct graph_rank *last_rank(const struct replay *replay, const struct scope *scope, uint32_t *end)
{
	const struct graph_rank *last = NULL;
	EACH(rank, replay->graph->ranks) {
		EACH(window, rank->windows) {
			if (window_is_in_scope(window, scope) &&
			    (!last || replay->times[window->end] > replay->times[*end])) {
				last = rank;
				*end = window->end;
			}
		}
	}

	return last;
}

/* The steps in scope of one rank, walked from the last. */
struct window_walk {
	const struct replay *replay;
	const struct scope *scope;
	const struct step_window *windows;
	size_t count; /* of those that are not yet passed */
};

/* How much of a stretch lies in the steps. Each stretch must end no later than the last began. */
static double time_in_steps(struct window_walk *walk, double from, double to)
{
	const double *times = walk->replay->times;
	while (walk->count && times[walk->windows[walk->count - 1].start] >= to)
		walk->count--;

	double time = 0;
	for (size_t i = walk->count; i-- > 0 && times[walk->windows[i].end] > from;)
		if (window_is_in_scope(&walk->windows[i], walk->scope))
			time += MAX(MIN(to, times[walk->windows[i].end]) - MAX(from, times[walk->windows[i].start]), 0);

	return time;
}

/*
 * The measured arrival of an uncaptured rank follows from nothing in the graph. It answers for its own step, and the
 * path goes on from the end of the step before, so that each step is told. Returns that node, or the edge's source.
 */
static uint32_t node_before(const struct window_walk *walk, const struct path_edge *step, double reached)
{
	const struct replay *replay = walk->replay;
	if (replay->graph->activities.items[step->edge->activity].kind != ACTIVITY_ARRIVAL)
		return step->edge->from;

	for (size_t i = walk->count; i-- > 0;)
		if (replay->times[walk->windows[i].end] < reached)
			return walk->windows[i].end;

	return step->edge->from;
}

static struct path follow_path(const struct replay *replay, const struct scope *scope)
{
	struct path path = { 0 };
	uint32_t node = 0;
	const struct graph_rank *rank = last_rank(replay, scope, &node);
	if (!rank)
		return path;

	struct window_walk walk = {
		.replay = replay,
		.scope = scope,
		.windows = rank->windows.items,
		.count = rank->windows.count,
	};
	double total = 0;
	double reached = replay->times[node];

	/* Clocks that differ a little give edges of negative length, whose time is taken from those before them. */
	while (node && walk.count) {
		struct path_edge step = winning_edge(replay, node);
		node = node_before(&walk, &step, reached);
		double start = MIN(replay->times[node], reached);
		double stall = MAX(reached - step.unexplained, start);
		step.unexplained = time_in_steps(&walk, stall, reached);
		step.explained = time_in_steps(&walk, start, stall);

		if (step.explained + step.unexplained > 0)
			VECTOR_PUSH(path.edges, step);
		total += step.explained + step.unexplained;
		reached = start;
	}

	path.scale = total > 0 ? replayed_step(replay, scope) / total : 0;
	return path;
}

static struct path_part part_on_rank(const struct graph *graph, uint32_t rank, enum path_cause cause, double time)
{
	struct path_part part = {
		.cause = cause,
		.rank = NONE,
		.device = NONE,
		.time = time,
		.start = NONE,
		.duration = NONE,
		.call = NONE,
	};

	if (rank != NO_INDEX) {
		part.capture = graph->ranks.items[rank].capture;
		part.rank = graph->ranks.items[rank].number;
		part.device = graph->ranks.items[rank].device;
	}
	return part;
}

static struct path_part part_of_activity(const struct graph *graph, const struct activity *activity, double time)
{
	struct path_part part = part_on_rank(graph, activity->rank, cause_of_activity(activity), time);
	const struct signature *signature = signature_of_activity(graph, activity);

	part.attribution = attribution_of_activity(graph, activity);
	if (part.attribution)
		part.code = part.attribution->code;

	if (signature) {
		part.type = signature->texts[SIGNATURE_TYPE];
		part.name = signature_name(signature);
		part.shapes = signature->texts[SIGNATURE_SHAPES];
	} else if (activity->kind == ACTIVITY_TRANSFER) {
		part.type = graph->transfers.items[activity->transfer].op;
		part.name = graph->transfers.items[activity->transfer].name;
	} else if (activity->kind == ACTIVITY_LATENCY) {
		part.name = latencies[activity->latency].name;
	} else if (activity->kind == ACTIVITY_ARRIVAL || activity->kind == ACTIVITY_LATENESS) {
		part.rank = graph->peers.items[activity->peer].number;
	}

	return part;
}

static const struct activity *activity_of_edge(const struct graph *graph, const struct path_edge *step)
{
	return &graph->activities.items[step->edge->activity];
}

/* The path's time, summed by what it was spent on. */
struct path_sums {
	double *by_activity, *by_site, *unexplained_by_rank; /* the last has one more, for no rank */
	uint32_t *activity_of_site;
};

static void add_to_sums(struct path_sums *sums, const struct graph *graph, const struct path_edge *step)
{
	const struct node *node = &graph->nodes.items[step->node];
	sums->unexplained_by_rank[MIN(node->rank, graph->ranks.count)] += step->unexplained;

	double measured = 0;
	const struct host_slice *slices = NULL;
	if (activity_of_edge(graph, step)->kind == ACTIVITY_HOST_WORK && node->detail_count)
		slices = &graph->host_slices.items[node->detail];
	for (size_t i = 0; slices && i < node->detail_count; i++)
		measured += slices[i].time;

	if (!slices || !(measured > 0)) {
		sums->by_activity[step->edge->activity] += step->explained;
		return;
	}

	for (size_t i = 0; i < node->detail_count; i++) {
		sums->by_site[slices[i].site] += step->explained * slices[i].time / measured;
		sums->activity_of_site[slices[i].site] = step->edge->activity;
	}
}

static path_parts list_sums(const struct path_sums *sums, const struct graph *graph, double scale)
{
	path_parts parts = { 0 };
	for (size_t i = 0; i < graph->activities.count; i++)
		if (sums->by_activity[i] > 0)
			VECTOR_PUSH(parts,
				    part_of_activity(graph, &graph->activities.items[i], sums->by_activity[i] * scale));

	for (size_t i = 0; i < graph->host_sites.count; i++) {
		if (!(sums->by_site[i] > 0))
			continue;

		const struct activity *activity = &graph->activities.items[sums->activity_of_site[i]];
		struct path_part part = part_of_activity(graph, activity, sums->by_site[i] * scale);
		part.host = graph->host_sites.items[i].function;
		part.code = graph->host_sites.items[i].code;
		VECTOR_PUSH(parts, part);
	}

	for (uint32_t i = 0; i <= graph->ranks.count; i++) {
		uint32_t rank = i < graph->ranks.count ? i : NO_INDEX;
		if (sums->unexplained_by_rank[i] > 0)
			VECTOR_PUSH(parts,
				    part_on_rank(graph, rank, PATH_UNEXPLAINED, sums->unexplained_by_rank[i] * scale));
	}

	return parts;
}

path_parts path_totals(const struct replay *replay, const struct scope *scope)
{
	const struct graph *graph = replay->graph;
	struct path path = follow_path(replay, scope);
	struct path_sums sums = {
		.by_activity = allocate(graph->activities.count, sizeof(double)),
		.by_site = allocate(graph->host_sites.count, sizeof(double)),
		.unexplained_by_rank = allocate(graph->ranks.count + 1, sizeof(double)),
		.activity_of_site = allocate(graph->host_sites.count, sizeof(uint32_t)),
	};

	EACH(step, path.edges)
		add_to_sums(&sums, graph, step);
	path_parts parts = list_sums(&sums, graph, path.scale);

	free(sums.by_activity);
	free(sums.by_site);
	free(sums.unexplained_by_rank);
	free(sums.activity_of_site);
	free(path.edges.items);
	return parts;
}

/* Sets a part's place in time. Both are on the graph's clock. */
static void place_part(struct path_part *part, const struct graph *graph, uint32_t rank, int64_t start, int64_t end)
{
	part->duration = MAX(end - start, 0);
	if (rank != NO_INDEX)
		part->start = start - graph->ranks.items[rank].clock_shift - graph->ranks.items[rank].first_task;
}

static const struct host_site *largest_site(const struct graph *graph, const struct node *node)
{
	const struct host_slice *slices = &graph->host_slices.items[node->detail];
	const struct host_slice *largest = slices;
	for (size_t i = 1; i < node->detail_count; i++)
		if (slices[i].time > largest->time)
			largest = &slices[i];

	return &graph->host_sites.items[largest->site];
}

static void add_parts_of_edge(path_parts *parts, const struct graph *graph, const struct path_edge *step, double scale)
{
	const struct activity *activity = activity_of_edge(graph, step);
	const struct node *node = &graph->nodes.items[step->node];
	int64_t start = graph->nodes.items[step->edge->from].measured;
	int64_t stall = start + step->edge->weight;

	if (step->explained > 0) {
		struct path_part part = part_of_activity(graph, activity, step->explained * scale);
		place_part(&part, graph, activity->rank, start, stall);

		if (activity->kind == ACTIVITY_ARRIVAL || activity->kind == ACTIVITY_LATE_START) {
			part.duration = llround(step->explained);
		} else if (activity->kind == ACTIVITY_HOST_WORK && node->detail_count) {
			part.host = largest_site(graph, node)->function;
			part.code = largest_site(graph, node)->code;
		} else if (part.type && node->detail != NO_INDEX) {
			part.call = node->detail;
		}
		VECTOR_PUSH(*parts, part);
	}

	if (step->unexplained > 0) {
		struct path_part part = part_on_rank(graph, node->rank, PATH_UNEXPLAINED, step->unexplained * scale);
		place_part(&part, graph, node->rank, stall, node->measured);
		VECTOR_PUSH(*parts, part);
	}
}

path_parts path_edges(const struct replay *replay, const struct scope *scope)
{
	struct path path = follow_path(replay, scope);
	path_parts parts = { 0 };
	for (size_t i = path.edges.count; i-- > 0;)
		add_parts_of_edge(&parts, replay->graph, &path.edges.items[i], path.scale);

	free(path.edges.items);
	return parts;
}

struct path_split path_split_of(const struct replay *replay, const struct scope *scope)
{
	struct path path = follow_path(replay, scope);
	struct path_split split = { 0 };
	EACH(step, path.edges) {
		split.times[cause_of_activity(activity_of_edge(replay->graph, step))] += step->explained * path.scale;
		split.times[PATH_UNEXPLAINED] += step->unexplained * path.scale;
	}
	free(path.edges.items);

	for (enum path_cause cause = 0; cause < PATH_CAUSE_COUNT; cause++)
		if (split.times[cause] > split.times[split.largest])
			split.largest = cause;
	return split;
}
