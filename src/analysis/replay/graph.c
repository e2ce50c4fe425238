/* Builds the graph rank by rank, checks it against the measurement, and falls back to the device tier if need be. */
#include "analysis/replay/graph.h"

#include <math.h>

#include "analysis/replay/device_tier.h"
#include "analysis/replay/extent.h"
#include "analysis/replay/host_tier.h"
#include "analysis/replay/join.h"
#include "analysis/replay/path.h"
#include "analysis/replay/pin.h"
#include "analysis/replay/replicas.h"
#include "analysis/replay/stream_order.h"
#include "base/histogram.h"
#include "base/number.h"
#include "model/calls/ranges.h"
#include "model/sources.h"

struct graph_build {
	struct selection *selection;
	const struct graph_options *options;
	struct extent extent;
	enum host_lack host_lack; /* why no rank's host is to be used, or HOST_USED */

	const struct collectives *collectives; /* may be NULL */
	replica_list replicas;
	rank_drafts ranks;
};

/* A track's rank, and those that it is the replica of. */
struct track_drafts {
	rank_drafts ranks;
	struct notes notes;
};

uint32_t gap_class_of(int64_t length)
{
	return length > 0 ? (uint32_t)ilogb((double)length) : 0;
}

const struct signature *signature_of_activity(const struct graph *graph, const struct activity *activity)
{
	if (activity->kind != ACTIVITY_KERNEL || activity->group == NO_INDEX)
		return NULL;

	const struct records *groups = graph->ranks.items[activity->rank].groups.records;
	kernels_vector kernels = kernels_in(groups);
	return activity->group < kernels.count ? kernel_signature(groups, &kernels.items[activity->group]) : NULL;
}

const struct attribution *attribution_of_activity(const struct graph *graph, const struct activity *activity)
{
	if (activity->kind == ACTIVITY_TRANSFER) {
		const struct records *groups = graph->ranks.items[activity->rank].groups.records;
		return &attributions_in(groups).items[graph->transfers.items[activity->transfer].attribution];
	}

	if (!signature_of_activity(graph, activity))
		return NULL;
	return attribution_at(graph->ranks.items[activity->rank].groups.records, activity->group);
}

bool graph_has_tier(const struct graph *graph, enum tier tier)
{
	EACH(rank, graph->ranks)
		if (rank->tier == tier)
			return true;

	return false;
}

/* The track with only the calls of the sample's steps, which are the first. */
static struct track sample_of_track(const struct track *track, int64_t steps)
{
	struct track sample = *track;
	int32_t step = NO_ID;
	int64_t seen = 0;

	for (size_t i = 0; steps && i < track->calls.count; i++) {
		if (track->calls.items[i]->step <= step)
			continue;

		step = track->calls.items[i]->step;
		if (++seen > steps) {
			sample.calls.count = i;
			break;
		}
	}

	return sample;
}

static void build_rank(const struct graph_build *build, struct rank_draft *rank, struct notes *notes)
{
	const struct track *track = rank->track;
	bool recorded = source_size(track->capture, RECORDS_SPANS) > 0;
	enum host_lack lack = recorded ? build->host_lack : HOST_NOT_RECORDED;

	struct records *host =
		lack == HOST_USED ? selection_read(build->selection, track->capture, RECORDS_SPANS) : NULL;
	if (host)
		notes_append(notes, &host->notes);
	if (host && !host->failed && spans_in(host).count)
		lack = build_host_tier(rank, host, build->selection->dataset->pool);
	else if (lack == HOST_USED)
		lack = HOST_NOT_RECORDED;

	rank->rank.host_lack = lack;
	if (lack != HOST_USED)
		build_device_tier(rank);
	rank_draft_finish(rank);

	if (host && !host->failed)
		add_peer_arrivals(rank, host, origins_in(track->records).count <= 1);
	records_release(host);
}

static void draft_track(const void *context, const struct track *whole, void *summary)
{
	const struct graph_build *build = context;
	struct track_drafts *drafts = summary;
	struct track track = sample_of_track(whole, build->extent.sample.steps);
	unsigned needs = build->options->needs | NEEDS_PARTS;
	if (!build->extent.with_host && !(needs & NEEDS_ATTRIBUTIONS))
		needs |= NEEDS_NO_HOST;
	struct call_source source = call_source_open(build->selection, track.capture, track.records, needs);

	struct rank_draft rank;
	rank_draft_start(&rank, &track, &source, needs);
	build_rank(build, &rank, &drafts->notes);
	VECTOR_PUSH(drafts->ranks, rank);

	EACH(pair, build->replicas) {
		if (pair->replica->capture != track.capture || pair->replica->number != track.rank)
			continue;

		rank_draft_start(&rank, &track, &source, needs);
		fit_to_replica(&rank, build->collectives, pair->replica, pair->without_kernels);
		build_device_tier(&rank);
		rank_draft_finish(&rank);
		VECTOR_PUSH(drafts->ranks, rank);
	}
	call_source_close(&source);
}

static void keep_drafts(void *context, const struct track *track, void *summary)
{
	struct graph_build *build = context;
	struct track_drafts *drafts = summary;
	(void)track;

	EACH(rank, drafts->ranks)
		VECTOR_PUSH(build->ranks, *rank);
	notes_append(&build->selection->table->notes, &drafts->notes);

	notes_free(&drafts->notes);
	free(drafts->ranks.items);
}

static double median_start_error(const struct replay *replay)
{
	enum { MOST_SAMPLES = 100000 };

	const struct graph *graph = replay->graph;
	struct histogram errors = { 0 };
	for (size_t node = 0; node < graph->nodes.count; node += 1 + graph->nodes.count / MOST_SAMPLES)
		histogram_add(&errors, llabs(llround(replay->times[node]) - graph->nodes.items[node].measured));

	double median = (double)histogram_percentile(&errors, 50);
	histogram_free(&errors);
	return median;
}

static void measure_quality(struct graph *graph)
{
	const struct scope all_steps = { 0 };
	struct scenario unchanged = scenario_new(graph, UNCAPTURED_AS_MEASURED);
	struct replay replay = { 0 };

	double measured = step_of_scenario(&replay, &unchanged, REPLAY_PINNED, &all_steps);
	double unexplained = path_split_of(&replay, &all_steps).times[PATH_UNEXPLAINED];
	double free_step = step_of_scenario(&replay, &unchanged, REPLAY_FREE, &all_steps);

	graph->quality.free_error = measured > 0 ? free_step / measured - 1 : 0;
	graph->quality.unexplained = measured > 0 ? unexplained / measured : 0;
	graph->quality.start_error = median_start_error(&replay);

	replay_free(&replay);
	scenario_free(&unchanged);
}

/* False if that failed the table. */
static bool build_graph(struct graph *graph, struct graph_build *build)
{
	struct track_reducer reducer = {
		.summary_size = sizeof(struct track_drafts),
		.reduce = draft_track,
		.merge = keep_drafts,
	};
	bool done = tracks_reduce(build->selection, &reducer, build);

	if (done) {
		struct draft joined = { 0 };
		join_ranks(&joined, graph, &build->ranks, build->collectives);
		pin_graph(graph, &joined);
		measure_quality(graph);
		graph->sample = build->extent.sample;
	} else {
		EACH(rank, build->ranks) {
			graph_rank_free(&rank->rank);
			rank_draft_free(rank);
		}
	}

	build->ranks.count = 0;
	return done;
}

bool graph_is_trusted(const struct graph_quality *quality)
{
	if (quality->exchanges_unpaired)
		return false;

	return fabs(quality->free_error) <= MOST_FREE_ERROR && quality->unexplained <= MOST_UNEXPLAINED;
}

/* A job of one rank has no collectives, which is no failure. */
static const struct collectives *match_collectives(struct selection *selection)
{
	struct selection fork = selection_fork(selection);
	const struct collectives *collectives = collectives_of(&fork, plan_peer_waits(&fork));
	selection_join(selection, &fork);
	return collectives;
}

static bool compute_graph(void *result, struct selection *selection, const void *options)
{
	struct graph *graph = result;
	struct graph_build build = { .selection = selection, .options = options };
	if ((build.options->needs & NEEDS_RANGES) && !ranges_load(selection))
		return false;

	build.collectives = match_collectives(selection);
	selection_keep_newest(selection, RECORDS_KERNELS);
	build.extent = choose_extent(selection);
	build.host_lack = build.extent.with_host ? HOST_USED : HOST_TOO_LARGE;

	size_t ranks_that_fit = build.extent.most_calls / MAX(build.extent.calls_per_rank, 1);
	if (build.collectives && ranks_that_fit > build.extent.sample.all_ranks)
		build.replicas = find_replicas(build.collectives, ranks_that_fit - build.extent.sample.all_ranks);

	bool done = build_graph(graph, &build);
	bool host_may_be_at_fault = graph_has_tier(graph, TIER_HOST) && !graph->quality.exchanges_unpaired;
	if (done && host_may_be_at_fault && !graph_is_trusted(&graph->quality)) {
		struct graph_quality refused = graph->quality;
		graph_free(graph);
		*graph = (struct graph){ .refused = refused };
		build.host_lack = HOST_INEXACT;
		done = build_graph(graph, &build);
	}

	free(build.ranks.items);
	free(build.replicas.items);
	analysis_release(build.collectives);
	return done;
}

void graph_free(struct graph *graph)
{
	EACH(rank, graph->ranks)
		graph_rank_free(rank);

	free(graph->nodes.items);
	free(graph->edge_ends);
	free(graph->remainders);
	free(graph->edges.items);
	free(graph->activities.items);
	free(graph->ranks.items);
	free(graph->transfers.items);
	free(graph->peers.items);
	free(graph->host_sites.items);
	free(graph->host_slices.items);
}

static void free_graph(void *result)
{
	graph_free(result);
}

static size_t graph_bytes(const void *result)
{
	const struct graph *graph = result;
	size_t node_bytes = sizeof(struct node) + sizeof(*graph->edge_ends) + sizeof(*graph->remainders);
	size_t bytes = graph->nodes.count * node_bytes + graph->edges.count * sizeof(struct edge) +
		       graph->host_slices.count * sizeof(struct host_slice);

	bytes += VECTOR_BYTES(graph->activities) + VECTOR_BYTES(graph->transfers) + VECTOR_BYTES(graph->host_sites);
	EACH(rank, graph->ranks)
		bytes += (size_t)records_bytes(rank->groups.records) + VECTOR_BYTES(rank->windows) +
			 VECTOR_BYTES(rank->blocks);
	return bytes;
}

static bool same_options(const void *a, const void *b)
{
	return ((const struct graph_options *)a)->needs == ((const struct graph_options *)b)->needs;
}

const struct analysis graph_analysis = {
	.options_size = sizeof(struct graph_options),
	.result_size = sizeof(struct graph),
	.compute = compute_graph,
	.same_options = same_options,
	.owned_bytes = graph_bytes,
	.free_result = free_graph,
};

const struct graph *graph_of(struct selection *selection, struct graph_options options)
{
	const struct scope *scope = selection->scope;
	struct scope all_steps = *scope;
	all_steps.steps = NULL;
	all_steps.phase = NULL;
	all_steps.window = NULL;

	options.needs &= ~(unsigned)NEEDS_PARTS;
	selection->scope = &all_steps;
	const struct graph *graph = analysis_result(&graph_analysis, selection, &options);
	selection->scope = scope;
	return graph;
}
