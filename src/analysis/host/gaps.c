#include "analysis/host/gaps.h"

#include <string.h>

#include "analysis/host/blame.h"
#include "analysis/host/gap_merging.h"
#include "model/calls/tracks.h"
#include "records/host.h"
#include "records/kernels.h"

struct gap_search {
	struct gaps *gaps;
	struct gap_options options;

	/* The selection is widened to all steps and times, since a step's last gap ends in the next. */
	struct selection *selection;

	/* These are what was asked for. */
	const struct scope *scope;
	struct interval window;

	struct host_traces traces;
};

struct track_summary {
	struct device_gaps device;
	struct notes notes; /* from reading the host's calls */
};

static bool is_in_scope(const struct gap_search *search, const struct track *track, const struct kernel *call)
{
	if (!scope_has_step(search->scope, wide_id(call->step)))
		return false;

	return !search->scope->phase || scope_has_phase(search->scope, kernel_phase(track->records, call));
}

static int64_t end_of(const struct kernel *call)
{
	return call->start + call->duration;
}

/* As in the step split, the wait for the next step belongs to this one, if that has the next number. */
static bool has_gap_between(const struct gap_search *search, const struct track *track, const struct kernel *before,
			    const struct kernel *next)
{
	if (next->start <= end_of(before))
		return false;

	bool steps_adjoin = next->step == before->step || next->step - 1 == before->step;
	if (!steps_adjoin && !track->records->inferred)
		return false;

	int64_t start = end_of(before) - track->origin;
	return is_in_scope(search, track, before) && start >= search->window.start && start < search->window.end;
}

static bool lies_in_iteration(const struct track *track, const struct kernel *before, const struct kernel *next)
{
	const struct iteration *iteration =
		records_iteration(track->records, wide_id(before->device), wide_id(before->step));

	return iteration && next->start <= iteration->start + step_length(&iteration->split);
}

static void add_gap(struct device_gaps *device, struct blame *blame, const struct track *track,
		    const struct kernel *before, const struct kernel *next)
{
	int64_t duration = next->start - end_of(before);
	struct gap gap = {
		.start = end_of(before) - track->origin,
		.duration = duration,
		.step = wide_id(before->step),
		.count = 1,
		.longest = duration,
		.before = signature_name(track_signature(track, before)),
		.next = signature_name(track_signature(track, next)),
		.phase = kernel_phase(track->records, before),
		.outside = track->records->inferred && !lies_in_iteration(track, before, next),
	};
	VECTOR_PUSH(device->gaps, gap);
	blame_gap(blame, end_of(before), next->start);
}

/* The host may have been in its first step for long when the first kernel starts, as while it loads the data. */
static void add_leading_gap(const struct gap_search *search, const struct track *track, struct device_gaps *device,
			    struct blame *blame, const struct kernel *first)
{
	int64_t lead = device->total.lead;
	if (!lead || first->start != track->origin || search->scope->window || !is_in_scope(search, track, first))
		return;

	struct gap gap = {
		.start = NONE,
		.duration = lead,
		.step = wide_id(first->step),
		.count = 1,
		.longest = lead,
		.next = signature_name(track_signature(track, first)),
		.phase = kernel_phase(track->records, first),
		.leading = true,
	};
	VECTOR_PUSH(device->gaps, gap);
	blame_gap(blame, first->start - lead, first->start);
}

/* Adds the gaps in scope, and counts the steps and kernels. */
static void walk_calls(const struct gap_search *search, const struct track *track, struct device_gaps *device,
		       struct blame *blame)
{
	struct track_total *total = &device->total;
	const struct kernel *last_to_end = NULL;
	int32_t highest_step = NO_ID;

	EACH(listed, track->calls) {
		if (job_cancelled(track->job))
			break;

		const struct kernel *call = *listed;
		if (track->marked && call->step == NO_ID && !track->records->inferred)
			continue;

		if (!last_to_end)
			add_leading_gap(search, track, device, blame, call);
		else if (has_gap_between(search, track, last_to_end, call))
			add_gap(device, blame, track, last_to_end, call);
		if (!last_to_end || end_of(call) > end_of(last_to_end))
			last_to_end = call;

		if (!is_in_scope(search, track, call))
			continue;

		if (call->step > highest_step) {
			highest_step = call->step;
			total->steps++;
		}

		total->kernels++;
		if (track_signature(track, call)->category == CATEGORY_ATTENTION)
			total->attention_kernels++;
	}

	if (!total->steps)
		total->steps = track->steps;
}

/* How long the first step had run on the host when the device began. */
static int64_t lead_of(const struct records *host, int64_t origin)
{
	EACH(span, spans_in(host))
		if (span->start < origin && span->end > origin && is_step_mark(span))
			return origin - span->start;

	return 0;
}

/* Keeps the host's calls in the device if the capture has any that can be used. The same records have the copies. */
static void read_host_calls(const struct gap_search *search, const struct track *track, struct track_summary *summary,
			    struct known_waits *waits)
{
	struct records *host = selection_read(search->selection, track->capture, RECORDS_SPANS);
	if (!host)
		return;

	notes_append(&summary->notes, &host->notes);
	if (!host->failed) {
		find_copies(waits, host, summary->device.total.device);
		find_cpu_collectives(waits, host);
	}

	if (spans_in(host).count && !host->failed)
		summary->device.host = host;
	else
		records_release(host);
}

/* msprof's small tables tell of copies and of waits for data, where a trace is absent or does not. */
static void read_tables(const struct gap_search *search, const struct track *track, struct known_waits *waits)
{
	const struct capture *capture = track->capture;

	bool lacks_copies = !waits->times[WAIT_FOR_COPY].length && capture_file(capture, FILE_TASK_TIME_CSV);
	struct records *tasks = lacks_copies ? selection_read(search->selection, capture, RECORDS_TASKS) : NULL;
	if (tasks)
		find_copies(waits, tasks, wide_id(track->device));
	records_release(tasks);

	bool has_steps = capture_file(capture, FILE_STEP_TRACE_CSV) || capture_file(capture, FILE_STEP_TRACE_TRACE);
	struct records *steps = has_steps ? selection_read(search->selection, capture, RECORDS_GRAPH_STEPS) : NULL;
	if (steps)
		find_data_waits(waits, steps, wide_id(track->device));
	records_release(steps);
}

/* The gaps outlive the host's records from here on, so they must not point into them. */
static void release_host_calls(struct device_gaps *device)
{
	EACH(gap, device->gaps) {
		gap->span = NULL;
		gap->launcher = NULL;
	}

	records_release(device->host);
	device->host = NULL;
}

/* A scheduler trace says more than samples do, so it is taken where both fit. */
static struct thread_join join_traces(const struct host_traces *traces, struct device_gaps *device)
{
	struct records *const *list = traces->list.items;
	if (!list)
		return (struct thread_join){ 0 };

	size_t first_profile = traces->scheduler_count;
	int64_t boot_time = device->capture->settings.boot_time;
	struct thread_join scheduler = join_threads(list, first_profile, device->host, boot_time);
	struct thread_join samples =
		join_threads(list + first_profile, traces->list.count - first_profile, device->host, boot_time);

	device->scheduler_join = scheduler.outcome;
	device->sample_join = samples.outcome;
	return scheduler.trace ? scheduler : samples;
}

static void find_in_calls(const struct gap_search *search, const struct track *track, struct track_summary *summary)
{
	struct device_gaps *device = &summary->device;
	struct known_waits waits = { 0 };
	if (search->options.with_causes) {
		read_host_calls(search, track, summary, &waits);
		read_tables(search, track, &waits);
	}

	if (device->host) {
		device->total.explained = true;
		device->total.lead = lead_of(device->host, track->origin);
	}

	struct blame blame = blame_start(device, &waits, search->selection->dataset->pool);
	if (device->host)
		blame.join = join_traces(&search->traces, device);

	walk_calls(search, track, device, &blame);
	blame_finish(&blame);
	known_waits_free(&waits);

	if (device->host && !search->options.with_stacks)
		release_host_calls(device);
}

static int64_t digest_steps_in_scope(const struct gap_search *search, const struct track *track)
{
	struct records *groups = selection_read(search->selection, track->capture, RECORDS_GROUPS);
	if (!groups)
		return track->steps;

	int64_t steps = 0;
	EACH(mark, step_marks_in(groups))
		if (mark->device == track->device && scope_has_step(search->scope, mark->step) &&
		    scope_has_phase(search->scope, kernel_phase(groups, mark)))
			steps++;

	records_release(groups);
	return steps ? steps : track->steps;
}

static void take_from_digest(const struct gap_search *search, const struct track *track, struct device_gaps *device)
{
	const struct records *records = track->records;
	const struct scope *scope = search->scope;

	device->total = *track->total;
	device->steps_folded = records->steps_folded;
	if (scope->steps || scope->phase) {
		device->total.steps = digest_steps_in_scope(search, track);
		device->total.unlinked = 0; /* it is known of the whole capture only */
	}

	const struct gap *stored = gaps_in(records).items;
	if (!stored)
		return;

	const struct gap *last_taken = NULL;
	EACH(slice, gap_slices_in(records)) {
		const struct gap *gap = &stored[slice->gap];
		bool on_track = &track_totals_in(records).items[gap->track] == track->total;
		if (!on_track || !scope_has_step(scope, gap->step) || !scope_has_phase(scope, gap->phase))
			continue;

		if (gap != last_taken)
			VECTOR_PUSH(device->gaps, *gap);
		last_taken = gap;

		struct gap_slice renumbered = *slice;
		renumbered.gap = (uint32_t)device->gaps.count - 1;
		VECTOR_PUSH(device->slices, renumbered);
	}
}

static int64_t first_step_of(const struct track *track)
{
	EACH(call, track->calls)
		if ((*call)->step != NO_ID)
			return (*call)->step;

	int64_t first = NONE;
	EACH(gap, gaps_in(track->records))
		if (gap->step != NONE && (first == NONE || gap->step < first))
			first = gap->step;

	return first;
}

static void merge_for_caller(struct device_gaps *device, const struct gap_options *options)
{
	enum { MOST_UNMERGED_GAPS = 2000 };

	if (options->detail == GAPS_FOR_TOTALS)
		merge_gaps_into_totals(device, options->grouping);
	else if (options->detail == GAPS_FOR_RULES && device->gaps.count > MOST_UNMERGED_GAPS)
		merge_alike_gaps(device, (struct gap_likeness){ .by_first_step = true, .closely = true });
}

static void reduce_track(const void *context, const struct track *track, void *result)
{
	const struct gap_search *search = context;
	struct track_summary *summary = result;
	summary->device = (struct device_gaps){
		.capture = track->capture,
		.rank = track->rank,
		.first_step = first_step_of(track),
		.total = { .device = wide_id(track->device) },
	};

	if (track->total)
		take_from_digest(search, track, &summary->device);
	else
		find_in_calls(search, track, summary);

	EACH(gap, summary->device.gaps)
		summary->device.gap_count += gap->leading ? 0 : gap->count;
	if (!track->total)
		merge_for_caller(&summary->device, &search->options);
}

static void merge_track(void *context, const struct track *track, void *result)
{
	struct gap_search *search = context;
	struct track_summary *summary = result;

	notes_append(&search->selection->table->notes, &summary->notes);
	notes_free(&summary->notes);

	if (summary->device.steps_folded && search->scope->steps)
		search->gaps->digest_without_steps = track->capture;
	VECTOR_PUSH(search->gaps->devices, summary->device);
}

bool gaps_find(struct gaps *gaps, struct selection *selection, struct gap_options options)
{
	const struct scope *scope = selection->scope;
	struct gap_search search = { .gaps = gaps, .options = options, .selection = selection, .scope = scope };
	parse_window(scope->window, &search.window);

	struct scope all_steps = *scope;
	all_steps.steps = NULL;
	all_steps.window = NULL;
	all_steps.phase = NULL;

	struct track_reducer reducer = {
		.summary_size = sizeof(struct track_summary),
		.reduce = reduce_track,
		.merge = merge_track,
		.takes_totals = !options.with_stacks && !scope->window,
	};

	if (options.with_causes)
		search.traces = host_traces_read(selection);

	selection->scope = &all_steps;
	bool done = tracks_reduce(selection, &reducer, &search);
	selection->scope = scope;
	host_traces_free(&search.traces);

	return done && selection->table->outcome == OUTCOME_DONE;
}

void gaps_free(struct gaps *gaps)
{
	EACH(device, gaps->devices) {
		records_release(device->host);
		free(device->gaps.items);
		free(device->slices.items);
	}

	free(gaps->devices.items);
}

static bool compute_shared(void *result, struct selection *selection, const void *options)
{
	return gaps_find(result, selection, *(const struct gap_options *)options);
}

static bool same_options(const void *a, const void *b)
{
	return memcmp(a, b, sizeof(struct gap_options)) == 0;
}

static size_t shared_bytes(const void *result)
{
	const struct gaps *gaps = result;
	size_t bytes = VECTOR_BYTES(gaps->devices);
	EACH(device, gaps->devices)
		bytes += VECTOR_BYTES(device->gaps) + VECTOR_BYTES(device->slices);

	return bytes;
}

static void free_shared(void *result)
{
	gaps_free(result);
}

const struct analysis gaps_analysis = {
	.options_size = sizeof(struct gap_options),
	.result_size = sizeof(struct gaps),
	.compute = compute_shared,
	.same_options = same_options,
	.owned_bytes = shared_bytes,
	.free_result = free_shared,
};

const struct gaps *gaps_of(struct selection *selection, struct gap_options options)
{
	return analysis_result(&gaps_analysis, selection, &options);
}
