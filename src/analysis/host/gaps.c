#include "analysis/host/gaps.h"

#include "analysis/host/blame.h"
#include "base/sort.h"
#include "model/calls/tracks.h"
#include "model/sources.h"
#include "model/splits.h"

/* Of traces and databases read for one question, unless a single one is larger. */
#define HOST_BYTES (2048 * MIB)

struct run {
	struct gaps *gaps;
	struct selection *selection;
	const struct scope *scope; /* the selection's own has all steps, since a step's last gap ends in the next */
	struct interval window;
	bool causes;
};

struct summary {
	struct device_gaps device_gaps;
	struct notes notes;
};

static void add_gap(struct device_gaps *device_gaps, struct blame *blame, struct gap gap, int64_t origin)
{
	VECTOR_PUSH(device_gaps->gaps, gap);
	if (device_gaps->host)
		blame_gap(blame, origin + gap.start, origin + gap.start + gap.duration);
	else
		VECTOR_PUSH(device_gaps->slices,
			    (struct gap_slice){ (uint32_t)device_gaps->gaps.count - 1, .time = gap.duration });
}

static bool lies_in_iteration(const struct track *track, const struct kernel *before, const struct kernel *next)
{
	const struct iteration *iteration =
		records_iteration(track->records, wide_id(before->device), wide_id(before->step));
	return iteration && next->start <= iteration->start + step_length(&iteration->split);
}

static bool is_in_scope(const struct run *run, const struct track *track, const struct kernel *call)
{
	return scope_has_step(run->scope, wide_id(call->step)) &&
	       (!run->scope->phase || scope_has_phase(run->scope, kernel_phase(track->records, call)));
}

/* As in the step split, the wait for the next step belongs to this one, if that has the next number. */
static void find_in_track(const struct run *run, const struct track *track, struct device_gaps *device_gaps,
			  struct blame *blame)
{
	const struct kernel *last = NULL;
	bool whole = track->records->inferred;
	int32_t counted = NO_ID;
	EACH(each, track->calls) {
		const struct kernel *call = *each;
		if (track->marked && call->step == NO_ID && !whole)
			continue;
		int64_t end = last ? last->start + last->duration : call->start, start = end - track->origin;
		if (last && call->start > end && (whole || call->step == last->step || call->step - 1 == last->step) &&
		    is_in_scope(run, track, last) && start >= run->window.start && start < run->window.end)
			add_gap(device_gaps, blame,
				(struct gap){ start, call->start - end, wide_id(last->step), 1, call->start - end,
					      .before = signature_name(track_signature(track, last)),
					      .next = signature_name(track_signature(track, call)),
					      .phase = kernel_phase(track->records, last),
					      .outside = whole && !lies_in_iteration(track, last, call) },
				track->origin);
		last = !last || call->start + call->duration > end ? call : last;
		if (!is_in_scope(run, track, call))
			continue;
		device_gaps->total.steps += call->step > counted;
		counted = MAX(counted, call->step);
		device_gaps->total.kernels++;
		device_gaps->total.attention_kernels += track_signature(track, call)->category == CATEGORY_ATTENTION;
	}
	device_gaps->total.steps = device_gaps->total.steps ? device_gaps->total.steps : track->steps;
}

/* How long the first step had run on the host when the device began. */
static int64_t lead_of(const struct records *host, int64_t origin)
{
	for (size_t i = 0; i < spans_in(host).count; i++)
		if (spans_in(host).items[i].start < origin && spans_in(host).items[i].end > origin &&
		    is_step_mark(&spans_in(host).items[i]))
			return origin - spans_in(host).items[i].start;
	return 0;
}

static void explain(const struct run *run, const struct track *track, struct summary *summary)
{
	struct device_gaps *device_gaps = &summary->device_gaps;
	struct records *host = run->causes ? selection_read(run->selection, track->capture, RECORDS_SPANS) : NULL;
	if (host)
		notes_append(&summary->notes, &host->notes);
	device_gaps->host = host && spans_in(host).count && !host->failed ? host : NULL;
	device_gaps->total.explained = device_gaps->host;
	struct blame blame =
		device_gaps->host ? blame_start(device_gaps, run->selection->dataset->pool) : (struct blame){ 0 };
	find_in_track(run, track, device_gaps, &blame);
	blame_finish(&blame);
	device_gaps->total.lead = device_gaps->host ? lead_of(device_gaps->host, track->origin) : 0;
	if (device_gaps->host && run->gaps->with_stacks)
		return;
	records_release(host);
	device_gaps->host = NULL;
}

static int64_t steps_in_scope(const struct run *run, const struct track *track)
{
	struct records *groups = selection_read(run->selection, track->capture, RECORDS_GROUPS);
	int64_t steps = 0;
	for (size_t i = 0; groups && i < step_marks_in(groups).count; i++) {
		const struct kernel *mark = &step_marks_in(groups).items[i];
		steps += mark->device == track->device && scope_has_step(run->scope, mark->step) &&
			 scope_has_phase(run->scope, kernel_phase(groups, mark));
	}
	records_release(groups);
	return steps ? steps : track->steps;
}

static void restore(const struct run *run, const struct track *track, struct summary *summary)
{
	const struct records *records = track->records;
	struct device_gaps *device_gaps = &summary->device_gaps;
	uint32_t last = UINT32_MAX;
	device_gaps->total = *track->total;
	device_gaps->steps_folded = records->steps_folded;
	if (run->scope->steps || run->scope->phase) {
		device_gaps->total.steps = steps_in_scope(run, track);
		device_gaps->total.unlinked = 0; /* known of the whole only */
	}
	EACH(slice, gap_slices_in(records)) {
		const struct gap *gap = &gaps_in(records).items[slice->gap];
		if (&track_totals_in(records).items[gap->track] != track->total ||
		    !scope_has_step(run->scope, gap->step) || !scope_has_phase(run->scope, gap->phase))
			continue;
		if (slice->gap != last)
			VECTOR_PUSH(device_gaps->gaps, *gap);
		last = slice->gap;
		VECTOR_PUSH(device_gaps->slices, *slice);
		device_gaps->slices.items[device_gaps->slices.count - 1].gap = (uint32_t)device_gaps->gaps.count - 1;
	}
}

static void reduce(const void *context, const struct track *track, void *own)
{
	struct summary *summary = own;
	summary->device_gaps = (struct device_gaps){ track->capture, track->rank, { wide_id(track->device) } };
	(track->total ? restore : explain)(context, track, summary);
}

static void merge(void *context, const struct track *track, void *own)
{
	struct run *run = context;
	struct summary *summary = own;
	notes_append(&run->selection->table->notes, &summary->notes);
	notes_free(&summary->notes);
	if (summary->device_gaps.steps_folded && run->scope->steps)
		refuse_digest(run->selection->table, track->capture);
	VECTOR_PUSH(run->gaps->devices, summary->device_gaps);
}

/* Keeps the captures with the most free time whose host calls fit the limit. False if not even one does. */
static bool keep_idlest(struct selection *selection)
{
	int64_t limit = selection->byte_budget ? selection->byte_budget : HOST_BYTES, bytes = 0;
	size_t count = selection->captures.count, kept = 0;
	EACH(capture, selection->captures)
		bytes += source_size(*capture, RECORDS_SPANS);
	if (bytes <= limit)
		return true;
	struct selection fork = selection_fork(selection);
	struct splits splits = { 0 };
	int64_t *idle = allocate(selection->dataset->survey.captures.count, sizeof(*idle));
	splits_collect(&splits, &fork, GRAIN_DEVICE);
	EACH(split, splits.list)
		idle[split->capture->index] = split->shares[PART_FREE];
	struct keyed *order = allocate(count, sizeof(*order));
	for (size_t i = 0; i < count; i++)
		order[i] = (struct keyed){ -idle[fork.captures.items[i]->index], i };
	sort_keyed(order, count);
	for (bytes = 0;
	     kept < count && ((bytes += source_size(fork.captures.items[order[kept].index], RECORDS_SPANS)) <= limit ||
			      (!kept && !selection->byte_budget));
	     kept++)
		continue;
	for (size_t i = 0; i < kept; i++)
		selection->captures.items[i] = fork.captures.items[order[i].index];
	selection->captures.count = kept ? kept : count;
	selection->unusable += count - selection->captures.count;
	if (selection->byte_budget)
		selection->table->deferred_bytes = MAX(selection->table->deferred_bytes, bytes);
	if (kept && kept < count)
		notes_add(&selection->table->notes, SEVERITY_WARNING, NULL,
			  _("host calls are large, and only the %zu ranks with the most free time are read; choose "
			    "others with --rank"),
			  kept);
	free(order);
	free(idle);
	free(splits.list.items);
	selection_join(selection, &fork);
	return kept > 0;
}

int64_t device_gap_count(const struct device_gaps *device_gaps)
{
	int64_t count = 0;
	EACH(gap, device_gaps->gaps)
		count += gap->count;
	return count;
}

bool device_misses_graph_work(const struct device_gaps *device_gaps)
{
	enum { LEAST_KERNELS = 20 };
	return device_gaps->total.kernels >= LEAST_KERNELS &&
	       device_gaps->total.attention_kernels * 3 > device_gaps->total.kernels;
}

static void note_limits(const struct gaps *gaps, struct notes *notes)
{
	int64_t lead = 0, bare = 0, unlinked = 0, all = 0;
	bool missing = false, replayed = false;
	EACH(device_gaps, gaps->devices) {
		bare += !device_gaps->total.explained;
		lead = MAX(lead, device_gaps->total.lead);
		unlinked += device_gaps->total.unlinked;
		all += device_gap_count(device_gaps);
		missing |= device_misses_graph_work(device_gaps);
		replayed |= device_gaps->total.counts.replays > 0;
	}
	if (missing || replayed)
		notes_add(
			notes, SEVERITY_WARNING, NULL,
			_("%s, so gaps may be graph work that was not recorded; compare with a capture in eager mode"),
			missing ? _("the kernels are largely attention") : _("the host replays graphs"));
	if (lead > 1000000)
		notes_add(notes, SEVERITY_INFO, NULL,
			  _("the %.1f ms before the first kernel, where a first step loads its data, are in no gap; "
			    "the timeline shows them"),
			  (double)lead / 1e6);
	if (bare)
		notes_add(notes, SEVERITY_INFO, NULL,
			  _("the gaps of %" PRId64 " of %zu ranks have no causes, for lack of host calls. %s"), bare,
			  gaps->devices.count, records_remedy(RECORDS_SPANS));
	if (unlinked * 20 > all)
		notes_add(notes, SEVERITY_WARNING, NULL,
			  _("%" PRId64 " of %" PRId64
			    " gaps end in a kernel with no link to its launch, and are charged to the main thread"),
			  unlinked, all);
}

bool gaps_find(struct gaps *gaps, struct selection *selection)
{
	const struct scope *scope = selection->scope;
	struct scope all_steps = *scope;
	all_steps.steps = all_steps.window = all_steps.phase = NULL;
	selection_keep_newest(selection, RECORDS_GROUPS);
	struct run run = { gaps, selection, scope, .causes = keep_idlest(selection) };
	parse_window(scope->window, &run.window);
	selection->scope = &all_steps;
	struct track_reducer reducer = { sizeof(struct summary), reduce, merge, !gaps->with_stacks && !scope->window };
	bool done = tracks_reduce(selection, &reducer, &run);
	selection->scope = scope;
	if (run.causes)
		note_limits(gaps, &selection->table->notes);
	return done && selection->table->outcome == OUTCOME_DONE;
}

void gaps_free(struct gaps *gaps)
{
	EACH(device_gaps, gaps->devices) {
		records_release(device_gaps->host);
		free(device_gaps->gaps.items);
		free(device_gaps->slices.items);
	}
	free(gaps->devices.items);
}
