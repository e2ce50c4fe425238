#include "analysis/calls/tracks.h"

#include "analysis/calls/call_filter.h"
#include "analysis/calls/calls.h"
#include "analysis/calls/step_count.h"
#include "base/sort.h"

struct run {
	const struct selection *selection;
	const struct track_reducer *reducer;
	void *context;
	struct call_filter filter;
	size_t track_count;
};

struct summary {
	VECTOR(struct track) tracks;
	char *own; /* the reducer's summary of each */
};

static void split_by_device(const struct run *run, const struct call_source *source, struct summary *summary)
{
	const struct records *records = source->records;
	struct keyed *order = allocate(kernels_in(records).count, sizeof(*order));
	size_t count = 0;
	EACH(kernel, kernels_in(records))
		if (kernel->start != NONE && signatures_in(records).items[kernel->signature].class != CLASS_CARRIER &&
		    call_filter_passes_place(&run->filter, source, kernel))
			order[count++] = (struct keyed){ kernel->start, (size_t)(kernel - kernels_in(records).items) };
	sort_keyed(order, count);
	for (size_t i = 0; i < count; i++)
		order[i].key = kernels_in(records).items[order[i].index].device;
	sort_keyed(order, count);

	for (size_t i = 0; i < count;) {
		int32_t device = (int32_t)order[i].key;
		struct step_count steps = count_steps(run->selection, &run->filter, source, device);
		struct track track = { source->capture,
				       records,
				       device,
				       capture_rank(source->capture, wide_id(device)),
				       MAX(steps.steps, 1),
				       steps.on_calls,
				       records_origin(records, device) };
		for (; i < count && order[i].key == device; i++)
			VECTOR_PUSH(track.calls, &kernels_in(records).items[order[i].index]);
		VECTOR_PUSH(summary->tracks, track);
	}

	free(order);
}

static void take_totals(const struct run *run, const struct call_source *source, struct summary *summary)
{
	EACH(total, track_totals_in(source->records)) {
		int64_t rank = capture_rank(source->capture, total->device);
		if (scope_has_device(run->selection->scope, rank, total->device))
			VECTOR_PUSH(summary->tracks,
				    (struct track){ source->capture, source->records, small_id(total->device), rank,
						    total->steps, .total = total });
	}
}

static void reduce(const void *context, const struct capture *capture, struct records *records, void *own)
{
	const struct run *run = context;
	struct summary *summary = own;
	split_by_device(run, &(struct call_source){ capture, records }, summary);
	take_totals(run, &(struct call_source){ capture, records }, summary);
	summary->own = allocate(summary->tracks.count, run->reducer->summary_size);
	for (size_t i = 0; run->reducer->reduce && i < summary->tracks.count; i++)
		run->reducer->reduce(run->context, &summary->tracks.items[i],
				     summary->own + i * run->reducer->summary_size);
}

static void merge(void *context, void *own)
{
	struct run *run = context;
	struct summary *summary = own;
	for (size_t i = 0; i < summary->tracks.count; i++, run->track_count++) {
		run->reducer->merge(run->context, &summary->tracks.items[i],
				    summary->own + i * run->reducer->summary_size);
		free(summary->tracks.items[i].calls.items);
	}
	free(summary->tracks.items);
	free(summary->own);
}

bool tracks_reduce(struct selection *selection, const struct track_reducer *reducer, void *context)
{
	struct run run = { selection, reducer, context };
	call_filter_prepare(&run.filter, selection, NULL);
	selection_keep_newest(selection, RECORDS_GROUPS);
	const struct scope *scope = selection->scope;
	bool whole = reducer->takes_totals && !scope->steps && !scope->phase && !scope->window;
	if (!selection_reduce(selection,
			      &(struct reducer){ whole ? RECORDS_TRACKS : RECORDS_KERNELS, sizeof(struct summary),
						 reduce, merge },
			      &run))
		return false;
	if (!run.track_count)
		table_fail(
			selection->table, OUTCOME_NO_DATA,
			_("No call in scope has a start time. They come from kernel_details.csv, op_summary*.csv, the "
			  "profiler database or the trace."));
	return run.track_count > 0;
}
