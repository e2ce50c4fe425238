#include "model/calls/tracks.h"

#include "model/calls/call_filter.h"
#include "model/calls/step_count.h"

struct track_walk {
	const struct selection *selection;
	const struct track_reducer *reducer;
	void *context;
	struct call_filter filter;
	size_t track_count;
};

struct capture_tracks {
	VECTOR(struct track) tracks;
	char *summaries; /* the reducer's, one for each track */
};

static void *summary_of(const struct track_walk *walk, const struct capture_tracks *found, size_t track)
{
	return found->summaries + track * walk->reducer->summary_size;
}

static struct track empty_track(const struct track_walk *walk, const struct call_source *source, int32_t device)
{
	struct step_count steps = count_steps(walk->selection, &walk->filter, source, device);

	return (struct track){
		.capture = source->capture,
		.records = source->records,
		.job = walk->selection->job,
		.device = device,
		.rank = capture_rank(source->capture, wide_id(device)),
		.steps = MAX(steps.steps, 1),
		.marked = steps.on_calls,
		.origin = records_origin(source->records, device),
	};
}

static void add_tracks_of_calls(const struct track_walk *walk, const struct call_source *source,
				struct capture_tracks *found)
{
	const struct job *job = walk->selection->job;
	kernel_list calls = { 0 };

	EACH(call, kernels_in(source->records)) {
		if (job_cancelled(job))
			break;

		if (call->start != NONE && kernel_signature(source->records, call)->class != CLASS_CARRIER &&
		    call_filter_passes_place(&walk->filter, source, call))
			VECTOR_PUSH(calls, call);
	}

	if (!job_cancelled(job))
		sort_by_device_and_start(&calls);

	for (size_t first = 0, end; first < calls.count && !job_cancelled(job); first = end) {
		end = end_of_device(&calls, first);

		struct track track = empty_track(walk, source, calls.items[first]->device);
		for (size_t i = first; i < end; i++)
			VECTOR_PUSH(track.calls, calls.items[i]);
		VECTOR_PUSH(found->tracks, track);
	}

	free(calls.items);
}

static void add_tracks_of_totals(const struct track_walk *walk, const struct call_source *source,
				 struct capture_tracks *found)
{
	EACH(total, track_totals_in(source->records)) {
		struct track track = {
			.capture = source->capture,
			.records = source->records,
			.job = walk->selection->job,
			.device = small_id(total->device),
			.rank = capture_rank(source->capture, total->device),
			.steps = total->steps,
			.total = total,
		};

		if (scope_has_device(walk->selection->scope, track.rank, total->device))
			VECTOR_PUSH(found->tracks, track);
	}
}

static void reduce_capture(const void *context, const struct capture *capture, struct records *records, void *summary)
{
	const struct track_walk *walk = context;
	struct capture_tracks *found = summary;
	struct call_source source = { .capture = capture, .records = records };
	add_tracks_of_calls(walk, &source, found);
	add_tracks_of_totals(walk, &source, found);

	found->summaries = allocate(found->tracks.count, walk->reducer->summary_size);
	for (size_t i = 0; walk->reducer->reduce && i < found->tracks.count; i++)
		walk->reducer->reduce(walk->context, &found->tracks.items[i], summary_of(walk, found, i));
}

static void merge_capture(void *context, void *summary)
{
	struct track_walk *walk = context;
	struct capture_tracks *found = summary;
	for (size_t i = 0; i < found->tracks.count; i++) {
		walk->reducer->merge(walk->context, &found->tracks.items[i], summary_of(walk, found, i));
		free(found->tracks.items[i].calls.items);
	}
	walk->track_count += found->tracks.count;

	free(found->tracks.items);
	free(found->summaries);
}

bool tracks_reduce(struct selection *selection, const struct track_reducer *reducer, void *context)
{
	struct track_walk walk = { .selection = selection, .reducer = reducer, .context = context };
	call_filter_prepare(&walk.filter, selection, NULL);
	selection_keep_newest(selection, RECORDS_GROUPS);

	const struct scope *scope = selection->scope;
	bool totals_serve = reducer->takes_totals && !scope->steps && !scope->phase && !scope->window;
	struct reducer by_capture = {
		.needs = totals_serve ? RECORDS_TRACKS : RECORDS_KERNELS,
		.summary_size = sizeof(struct capture_tracks),
		.reduce = reduce_capture,
		.merge = merge_capture,
	};
	if (!selection_reduce(selection, &by_capture, &walk))
		return false;

	if (!walk.track_count)
		table_fail(selection->table, OUTCOME_NO_DATA,
			   _("No call in scope has a start time. They come from kernel_details.csv, op_summary*.csv, "
			     "the profiler database or the trace."));
	return walk.track_count > 0;
}
