/* Puts a rank on time, by giving it what its peers take for the same work. */
#include <math.h>

#include "analysis/replay/change.h"
#include "base/sort.h"

/* The time that each rank spends on one kind of work. */
struct work_times {
	struct dictionary kinds;
	VECTOR(double *) by_rank; /* for each kind, ns per step on each rank */
	uint32_t *kind_of_activity; /* NO_INDEX for one that is not compared */
};

static double steps_of(const struct graph_rank *rank)
{
	int64_t steps = 0;
	EACH(window, rank->windows)
		steps += window->steps;

	return (double)MAX(steps, 1);
}

/* Kernels are compared by type, so that larger shapes count as lateness too. False for what is not compared. */
static bool work_key(const struct graph *graph, const struct activity *activity, int64_t key[2])
{
	const struct signature *signature = signature_of_activity(graph, activity);
	key[0] = activity->kind;
	key[1] = 0;

	if (signature)
		key[1] = (intptr_t)signature->texts[SIGNATURE_TYPE];
	else if (activity->kind == ACTIVITY_HOST_WORK)
		key[1] = activity->host.cause;

	return signature || activity->kind == ACTIVITY_HOST_WORK || activity->kind == ACTIVITY_GAP ||
	       activity->kind == ACTIVITY_COPY || activity->kind == ACTIVITY_LATE_START;
}

static struct work_times measure_work(const struct graph *graph)
{
	struct work_times times = { .kind_of_activity = allocate(graph->activities.count, sizeof(uint32_t)) };
	double *steps = allocate(graph->ranks.count, sizeof(*steps));
	for (size_t i = 0; i < graph->ranks.count; i++)
		steps[i] = steps_of(&graph->ranks.items[i]);

	for (size_t i = 0; i < graph->activities.count; i++) {
		const struct activity *activity = &graph->activities.items[i];
		int64_t key[2];
		times.kind_of_activity[i] = NO_INDEX;
		if (!work_key(graph, activity, key))
			continue;

		size_t kind = NUMBER_FOR(&times.kinds, key, sizeof(key), times.by_rank,
					 allocate(graph->ranks.count, sizeof(double)));
		times.kind_of_activity[i] = (uint32_t)kind;
		times.by_rank.items[kind][activity->rank] += (double)activity->total / steps[activity->rank];
	}

	free(steps);
	return times;
}

static void work_times_free(struct work_times *times)
{
	EACH(row, times->by_rank)
		free(*row);

	free(times->by_rank.items);
	free(times->kind_of_activity);
	dictionary_free(&times->kinds);
}

typedef VECTOR(uint32_t) peer_list;

/* The other ranks of its pipeline stage; of those, the ones in its own tier if there are any. */
static peer_list peers_of(const struct graph *graph, uint32_t late)
{
	const struct graph_rank *rank = &graph->ranks.items[late];
	peer_list peers = { 0 };
	bool same_tier = false;

	for (uint32_t i = 0; i < graph->ranks.count; i++) {
		const struct graph_rank *other = &graph->ranks.items[i];
		if (i == late ||
		    other->capture->settings.place[PARALLEL_PP] != rank->capture->settings.place[PARALLEL_PP])
			continue;

		if (other->tier == rank->tier && !same_tier)
			peers.count = 0;
		same_tier |= other->tier == rank->tier;
		if (other->tier == rank->tier || !same_tier)
			VECTOR_PUSH(peers, i);
	}

	return peers;
}

static double median_of_peers(const double *by_rank, const peer_list *peers)
{
	double *values = allocate(peers->count, sizeof(*values));
	for (size_t i = 0; i < peers->count; i++)
		values[i] = by_rank[peers->items[i]];

	double median = lower_median(values, peers->count);
	free(values);
	return median;
}

/* A late host leaves long gaps, so the excess comes out of the longest first. */
static void shorten_gaps(struct scenario *scenario, uint32_t late, double excess)
{
	const struct graph *graph = scenario->graph;
	uint32_t by_class[GAP_CLASS_COUNT] = { 0 };
	for (uint32_t i = 0; i < graph->activities.count; i++) {
		const struct activity *activity = &graph->activities.items[i];
		if (activity->rank == late && activity->kind == ACTIVITY_GAP && activity->total > 0)
			by_class[activity->gap_class] = i;
	}

	for (size_t gap_class = GAP_CLASS_COUNT; gap_class-- > 0 && excess > 0;) {
		if (!by_class[gap_class])
			continue;

		double total = (double)graph->activities.items[by_class[gap_class]].total;
		scenario->scales[by_class[gap_class]] *= MAX(1 - excess / total, 0);
		excess -= total;
	}
}

static void take_peers_times(struct scenario *scenario, uint32_t late, const peer_list *peers)
{
	const struct graph *graph = scenario->graph;
	struct work_times times = measure_work(graph);
	bool same_tier = graph->ranks.items[peers->items[0]].tier == graph->ranks.items[late].tier;
	double *usual = allocate(times.by_rank.count, sizeof(*usual));
	for (size_t kind = 0; kind < times.by_rank.count; kind++)
		usual[kind] = median_of_peers(times.by_rank.items[kind], peers);

	double excess_gaps = 0;
	for (size_t i = 0; times.by_rank.count && i < graph->activities.count; i++) {
		const struct activity *activity = &graph->activities.items[i];
		uint32_t kind = times.kind_of_activity[i];
		if (activity->rank != late)
			continue;

		/* The pace that it kept was that of its own host. */
		if (activity->kind == ACTIVITY_HOST_PACE)
			scenario->scales[i] = NAN;
		if (kind == NO_INDEX || (!same_tier && activity->kind != ACTIVITY_KERNEL))
			continue;

		double taken = times.by_rank.items[kind][late];
		double least_changed =
			activity->kind == ACTIVITY_LATE_START ? usual[kind] : 0; /* an early start stays */
		if (activity->kind == ACTIVITY_GAP)
			excess_gaps = (taken - usual[kind]) * steps_of(&graph->ranks.items[late]);
		else if (taken > least_changed)
			scenario->scales[i] *= usual[kind] / taken;
	}

	shorten_gaps(scenario, late, excess_gaps);
	free(usual);
	work_times_free(&times);
}

enum change_effect put_rank_on_time(struct scenario *scenario, int64_t rank)
{
	const struct graph *graph = scenario->graph;
	enum change_effect effect = rank == NONE ? CHANGE_MATCHES_NOTHING : CHANGE_LACKS_RANK;

	EACH(peer, graph->peers) {
		if (rank == NONE || peer->number == rank) {
			set_peer_policy(scenario, peer, UNCAPTURED_ON_TIME);
			effect = CHANGE_APPLIED;
		}
	}

	for (uint32_t i = 0; rank != NONE && i < graph->ranks.count; i++) {
		if (graph->ranks.items[i].number != rank)
			continue;

		peer_list peers = peers_of(graph, i);
		effect = peers.count ? CHANGE_APPLIED : CHANGE_LACKS_PEER;
		if (peers.count)
			take_peers_times(scenario, i, &peers);
		free(peers.items);
	}

	return effect;
}
