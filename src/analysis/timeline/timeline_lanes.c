#include "analysis/timeline/timeline_lanes.h"

#include "analysis/timeline/device_lanes.h"
#include "analysis/timeline/host_lanes.h"
#include "model/sources.h"
#include "records/kernels.h"

struct timeline_builder {
	struct timeline *timeline;
	struct selection *selection;
	struct rank_clocks clocks;
	struct timeline_omissions omitted;
	bool is_stacked;

	const struct capture *latest; /* the capture of the last track */
	int64_t host_bytes; /* read so far */

	/* The calls of the ranks that have no kernels, or NULL; and how many of those ranks have been added. */
	const struct collectives *without_kernels;
	size_t added_without_kernels;
};

static void add_rank_without_kernels(struct timeline_builder *builder, const struct rank *rank)
{
	const struct rank_call *calls = &builder->without_kernels->calls.items[rank->first_call];
	call_ends ends = { 0 };
	int64_t origin = NONE;

	for (const struct rank_call *each = calls; each < calls + rank->call_count; each++) {
		const struct collective_call *call = &each->call;
		if (call->start == NONE)
			continue;

		if (origin == NONE)
			origin = call->start;
		VECTOR_PUSH(ends, (struct call_end){ .name = call->name,
						     .step = call->step,
						     .time = call->start + call->duration });
	}
	if (origin == NONE)
		return;

	int64_t offset = align_clock(&builder->clocks, rank->number, origin, ends);
	free(ends.items);

	struct timeline_owner owner = {
		.capture = rank->capture->name,
		.rank = rank->number,
		.device = rank->device,
		.origin = origin - offset,
		.offset = offset,
	};
	VECTOR_PUSH(builder->timeline->owners, owner);
	add_collective_lanes(builder->timeline, calls, rank->call_count, offset, builder->selection->dataset->pool);
}

/* Adds the ranks without kernels whose captures come before that index, so that all ranks stay in order. */
static void add_ranks_without_kernels(struct timeline_builder *builder, size_t capture_index)
{
	const struct collectives *without_kernels = builder->without_kernels;
	if (!without_kernels)
		return;

	for (; builder->added_without_kernels < without_kernels->captured_count; builder->added_without_kernels++) {
		const struct rank *rank = &without_kernels->ranks.items[builder->added_without_kernels];
		if (rank->capture->index >= capture_index)
			return;

		/* One file of a cluster's analysis has many ranks. */
		if (builder->timeline->owners.count < TIMELINE_RANK_LIMIT)
			add_rank_without_kernels(builder, rank);
		else
			builder->omitted.ranks = true;
	}
}

static int64_t align_track(struct timeline_builder *builder, const struct track *track)
{
	call_ends ends = { 0 };
	EACH(each, track->calls) {
		const struct signature *signature = track_signature(track, *each);
		if (signature->class != CLASS_COMMUNICATION)
			continue;

		struct call_end end = {
			.name = signature_name(signature),
			.step = wide_id((*each)->step),
			.time = (*each)->start + (*each)->duration,
		};
		VECTOR_PUSH(ends, end);
	}

	int64_t offset = align_clock(&builder->clocks, track->rank, track->origin, ends);
	free(ends.items);
	return offset;
}

/* The first capture's host is read whatever its size. */
static bool may_read_host(struct timeline_builder *builder, const struct capture *capture)
{
	if (capture != builder->latest)
		builder->host_bytes += source_size(capture, RECORDS_SPANS);

	bool fits = !builder->is_stacked || !builder->latest || builder->host_bytes <= TIMELINE_HOST_BYTES;
	builder->omitted.hosts |= !fits;
	return fits;
}

static void add_subtasks(struct timeline_builder *builder, const struct track *track, int64_t offset)
{
	const struct timeline *timeline = builder->timeline;
	if (timeline->lanes.items[timeline->lanes.count - 1].kind != LANE_COMMUNICATION)
		return;

	struct records *subtasks = selection_read(builder->selection, track->capture, RECORDS_SUBTASKS);
	if (subtasks)
		add_subtask_lanes(builder->timeline, track, subtask_runs_in(subtasks), offset);
	records_release(subtasks);
}

static void add_counters(struct timeline_builder *builder, const struct track *track, int64_t offset)
{
	struct records *samples = selection_read(builder->selection, track->capture, RECORDS_SAMPLES);
	if (samples)
		add_counter_lanes(builder->timeline, track, samples_in(samples), offset);
	records_release(samples);
}

static void add_track(void *context, const struct track *track, void *summary)
{
	struct timeline_builder *builder = context;
	struct selection *selection = builder->selection;
	(void)summary;

	add_ranks_without_kernels(builder, track->capture->index);

	bool with_host = may_read_host(builder, track->capture);
	int64_t offset = align_track(builder, track);
	struct timeline_owner owner = {
		.capture = track->capture->name,
		.rank = track->rank,
		.device = wide_id(track->device),
		.origin = track->origin - offset,
		.offset = offset,
		.host = with_host ? selection_read(selection, track->capture, RECORDS_SPANS) : NULL,
	};
	VECTOR_PUSH(builder->timeline->owners, owner);

	add_device_lanes(builder->timeline, track, offset, selection->dataset->pool);
	if (with_host)
		add_subtasks(builder, track, offset);

	/* The devices of one capture share its host, which is shown with the first. */
	if (owner.host && track->capture != builder->latest) {
		notes_append(&selection->table->notes, &owner.host->notes);
		add_host_lanes(builder->timeline, owner.host, offset, track->job);
	}

	if (!builder->is_stacked)
		add_counters(builder, track, offset);
	builder->latest = track->capture;
}

/* True if ranks past the limit were left out. */
static bool choose_ranks(struct selection *selection)
{
	selection_keep_newest(selection, RECORDS_KERNELS);
	if (selection->captures.count <= TIMELINE_RANK_LIMIT)
		return false;

	selection->unusable += selection->captures.count - TIMELINE_RANK_LIMIT;
	selection->captures.count = TIMELINE_RANK_LIMIT;
	return true;
}

static bool has_only_collectives(const struct capture *capture)
{
	return !capture->digest && !source_size(capture, RECORDS_KERNELS) && source_size(capture, RECORDS_COLLECTIVES);
}

static bool has_more_than_collectives(const struct capture *capture)
{
	return !has_only_collectives(capture);
}

static void keep_captures(struct selection *selection, bool (*passes)(const struct capture *capture))
{
	size_t kept = 0;
	EACH(capture, selection->captures)
		if (passes(*capture))
			selection->captures.items[kept++] = *capture;

	selection->captures.count = kept;
}

/* Takes the captures without kernels out of the selection, and gives their calls. NULL if there are none. */
static const struct collectives *take_collectives_alone(struct selection *selection)
{
	struct selection fork = selection_fork(selection);
	keep_captures(&fork, has_only_collectives);

	const struct collectives *without_kernels =
		fork.captures.count ? collectives_of(&fork, (struct peer_plan){ 0 }) : NULL;
	selection_join(selection, &fork);
	if (without_kernels)
		keep_captures(selection, has_more_than_collectives);
	return without_kernels;
}

struct timeline_omissions timeline_gather(struct timeline *timeline, struct selection *selection,
					  struct clock_anchor anchor)
{
	struct timeline_builder builder = { .timeline = timeline, .selection = selection, .clocks.anchor = anchor };
	builder.omitted.ranks = choose_ranks(selection);
	builder.is_stacked = selection->captures.count > 1;
	builder.without_kernels = take_collectives_alone(selection);

	struct track_reducer reducer = { .summary_size = 1, .merge = add_track };
	if (selection->captures.count)
		tracks_reduce(selection, &reducer, &builder);
	add_ranks_without_kernels(&builder, SIZE_MAX);
	timeline_settle(timeline);

	if (builder.without_kernels)
		analysis_release(builder.without_kernels);
	rank_clocks_free(&builder.clocks);
	return builder.omitted;
}
