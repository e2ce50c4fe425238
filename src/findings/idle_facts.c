#include "findings/idle_facts.h"

#include <math.h>
#include <string.h>

#include "analysis/host/host_roles.h"
#include "attribution/stacks.h"
#include "base/text.h"
#include "findings/compute_facts.h"
#include "findings/late_hosts.h"
#include "wording/gaps.h"

/* A smaller part of a claim is not worth a sentence. */
#define LEAST_TOLD_SHARE 0.1

/* All the idle time of a late host is in the finding on that slow rank, which wants to know its costliest call. */
static void leave_to_slow_rank(struct late_hosts *late, const struct device_gaps *device, bool *claimed)
{
	for (size_t i = 0; i < device->slices.count; i++)
		claimed[i] = true;

	struct sums by_call = { 0 };
	EACH(slice, device->slices)
		if (slice->host)
			*sum_for(&by_call, slice->host) += (double)slice->time;

	struct late_call costliest = { .rank = device->rank, .name = largest_sum(&by_call) };
	EACH(slice, device->slices) {
		if (slice->host == costliest.name) {
			costliest.cause = slice->cause;
			costliest.code = slice->code;
		}
	}

	if (costliest.name)
		VECTOR_PUSH(late->costliest_calls, costliest);
	sums_free(&by_call);
}

static void add_host_counts(struct host_counts *sum, const struct host_counts *counts)
{
	sum->launches += counts->launches;
	sum->stream_syncs += counts->stream_syncs;
	sum->compiles += counts->compiles;
	sum->replays += counts->replays;

	if (counts->optimizer)
		sum->optimizer = counts->optimizer;
	for (size_t fusable = 0; fusable < FUSABLE_LIMIT; fusable++)
		sum->fusable[fusable] += counts->fusable[fusable];
}

/* What turns a sum over this device into a part of the mean step of all devices. */
static double device_weight(const struct gaps *gaps, const struct device_gaps *device)
{
	return 1 / (double)device->total.steps / (double)gaps->devices.count;
}

static void classify_slice(struct idle_classes *classes, const struct device_gaps *device,
			   const struct gap_slice *slice, double weight)
{
	double time = (double)slice->time * weight;
	classes->by_length[gap_class_of(device->gaps.items[slice->gap].longest)] += time;
	if (device->total.explained)
		classes->by_cause[slice->cause][slice->fusable] += time;
}

static void add_claimable(struct idle_facts *facts, const struct device_gaps *device)
{
	double weight = device_weight(facts->gaps, device);
	EACH(slice, device->slices) {
		if (device->gaps.items[slice->gap].outside)
			continue;

		classify_slice(&facts->claimable, device, slice, weight);
		facts->idle += (double)slice->time * weight;
		facts->dispatching += cause_is_dispatch(slice->cause) ? (double)slice->time * weight : 0;
		facts->has_known_waits |= slice->cause != IDLE_UNKNOWN;
	}
}

static void study_gaps(struct rule_context *context, struct idle_facts *facts)
{
	struct late_hosts *late = late_hosts(context);
	facts->claimed = allocate(facts->gaps->devices.count, sizeof(*facts->claimed));

	for (size_t i = 0; i < facts->gaps->devices.count; i++) {
		const struct device_gaps *device = &facts->gaps->devices.items[i];
		facts->claimed[i] = allocate(device->slices.count, sizeof(bool));
		if (dictionary_find(&late->ranks, &device->rank, sizeof(device->rank)) != NOT_FOUND)
			leave_to_slow_rank(late, device, facts->claimed[i]);
		else
			add_claimable(facts, device);

		if (device->total.explained) {
			facts->has_host_calls = true;
			facts->steps += (double)device->total.steps;
			add_host_counts(&facts->counts, &device->total.counts);
		}
	}
}

static void gather_idle(struct rule_context *context, struct idle_facts *facts)
{
	/* Without the host's calls, the rules that need none would say what the others are about to take back. */
	if (!need_is_met(context, &needs_kernels) || !may_read_now(context, RECORDS_SPANS))
		return;

	struct selection fork = selection_fork(context->selection);
	const struct gaps *gaps = gaps_with_notes(&fork, (struct gap_options){ .detail = GAPS_FOR_RULES });
	bool refused = fork.table->outcome != OUTCOME_DONE;
	selection_join(context->selection, &fork);

	if (!gaps || refused) {
		analysis_release(gaps);
		return;
	}

	facts->gaps = gaps;
	study_gaps(context, facts);

	struct gap_limits limits = gap_limits_of(gaps);
	context->trace_is_of_other_run = limits.scheduler_join == JOIN_OTHER_RUN;
	context->samples_are_of_other_run = limits.sample_join == JOIN_OTHER_RUN;
}

static void free_idle(struct idle_facts *facts)
{
	if (!facts->gaps)
		return;

	for (size_t i = 0; i < facts->gaps->devices.count; i++)
		free(facts->claimed[i]);

	free(facts->claimed);
	analysis_release(facts->gaps);
}

DEFINE_FACTS(idle_facts, gather_idle, free_idle);

static bool has_gaps(struct rule_context *context)
{
	return idle_facts(context)->gaps != NULL;
}

static bool are_gaps_lost_in_digest(struct rule_context *context)
{
	return !has_gaps(context) && is_narrowed_digest(context);
}

const struct need needs_gaps = {
	.lack = lack_of_single_calls,
	.is_met = has_gaps,
	.is_lost_in_digest = are_gaps_lost_in_digest,
	.facts = &idle_facts_type,
};

static bool has_host_calls(struct rule_context *context)
{
	return idle_facts(context)->has_host_calls;
}

static const char lack_of_host_calls[] =
	N_("the host's calls: keep trace_view.json or the profiler database, captured with ProfilerActivity.CPU");

const struct need needs_host_calls = {
	.lack = lack_of_host_calls,
	.is_met = has_host_calls,
	.is_lost_in_digest = are_gaps_lost_in_digest,
	.facts = &idle_facts_type,
};

/* A device's copies and its waits for data are known without the host's calls too. */
static bool has_known_causes(struct rule_context *context)
{
	return idle_facts(context)->has_host_calls || idle_facts(context)->has_known_waits;
}

const struct need needs_known_causes = {
	.lack = lack_of_host_calls,
	.is_met = has_known_causes,
	.is_lost_in_digest = are_gaps_lost_in_digest,
	.facts = &idle_facts_type,
};

/* Gaps that are still to be read, or that a digest cannot give for the steps in scope, may yet have a cause. */
static bool has_free_time(struct rule_context *context)
{
	if (has_gaps(context))
		return true;

	bool may_have_gaps = context->findings->provisional || context->selection->table->deferred_bytes;
	/* Step times that were derived from a table with rows missing are as wrong as its gaps. */
	if (context->lacks_whole_table && !context->has_reported_steps)
		return false;

	return !isnan(context->step_parts[PART_FREE]) && !may_have_gaps && !is_narrowed_digest(context);
}

const struct need needs_free_time = {
	.lack = N_("step times, or single calls with their start times"),
	.is_met = has_free_time,
	.is_lost_in_digest = are_gaps_lost_in_digest,
	.facts = &idle_facts_type,
};

bool is_latency(const struct gap *gap, const struct gap_slice *slice)
{
	return slice->cause == IDLE_LATENCY || (slice->cause == IDLE_UNKNOWN && gap->longest < LATENCY_LIMIT_NS);
}

static bool has_cause(const struct slice_filter *filter, const struct gap *gap, const struct gap_slice *slice)
{
	(void)gap;
	return slice->cause == filter->cause;
}

struct slice_filter slices_caused_by(enum idle_cause cause)
{
	return (struct slice_filter){ .matches = has_cause, .cause = cause };
}

/* One walk over the unclaimed slices that a filter matches. */
struct slice_walk {
	const struct slice_filter *filter;
	bool claiming; /* if not, it only adds them up */
	struct idle_claim claim;
	struct sums by_host, by_code;
	struct idle_classes classes;
};

static void add_slice_places(struct slice_walk *walk, const struct gap_slice *slice)
{
	if (slice->host)
		*sum_for(&walk->by_host, slice->host) += (double)slice->time;
	if (slice->code)
		*sum_for(&walk->by_code, slice->code) += (double)slice->time;
}

/* With fewer steps, the first may just be the only one with a gap after it. */
static bool is_at_start(const struct device_gaps *device, const struct gap *gap)
{
	enum { LEAST_STEPS = 3 };

	return device->total.steps >= LEAST_STEPS && gap->step != NONE && gap->step == device->first_step;
}

static void walk_device(struct slice_walk *walk, const struct device_gaps *device, bool *claimed, double weight)
{
	const struct gap *counted_gap = NULL;

	for (size_t i = 0; i < device->slices.count; i++) {
		const struct gap_slice *slice = &device->slices.items[i];
		const struct gap *gap = &device->gaps.items[slice->gap];
		if (claimed[i] || gap->outside || !walk->filter->matches(walk->filter, gap, slice))
			continue;

		double time = (double)slice->time * weight;
		walk->claim.stake += time;
		if (slice->cause == IDLE_UNKNOWN)
			walk->claim.unexplained += time;
		if (gap->leading)
			walk->claim.leading += time;
		if (is_at_start(device, gap))
			walk->claim.at_start += time;

		/* The slices of a gap stand together. */
		if (gap != counted_gap) {
			walk->claim.gaps += weight * (double)gap->count;
			walk->claim.all_gaps += gap->count;
			for (enum thread_state state = 0; state < THREAD_STATE_COUNT && slice->cause == gap->cause;
			     state++)
				walk->claim.thread.in[state] += gap->thread.in[state];
		}
		counted_gap = gap;

		if (walk->claiming) {
			claimed[i] = true;
			add_slice_places(walk, slice);
			classify_slice(&walk->classes, device, slice, weight);
		}
	}
}

static void walk_slices(struct idle_facts *facts, struct slice_walk *walk)
{
	for (size_t i = 0; i < facts->gaps->devices.count; i++) {
		const struct device_gaps *device = &facts->gaps->devices.items[i];
		walk_device(walk, device, facts->claimed[i], device_weight(facts->gaps, device));
	}

	walk->claim.host = largest_sum(&walk->by_host);
	walk->claim.code = largest_sum(&walk->by_code);
	sums_free(&walk->by_host);
	sums_free(&walk->by_code);
}

static void save_shares(struct remedy *remedy, const struct idle_classes *claimed, const struct idle_classes *all)
{
	for (enum idle_cause cause = 0; cause < IDLE_CAUSE_COUNT; cause++) {
		for (enum fusable fusable = 0; fusable < FUSABLE_LIMIT; fusable++) {
			double time = claimed->by_cause[cause][fusable];
			if (time > 0)
				save_host_share(remedy, cause, fusable, time / all->by_cause[cause][fusable]);
		}
	}

	for (uint32_t gap_class = 0; gap_class < GAP_CLASS_COUNT; gap_class++)
		if (claimed->by_length[gap_class] > 0)
			save_gap_share(remedy, gap_class, claimed->by_length[gap_class] / all->by_length[gap_class]);
}

struct idle_claim measure_idle_time(struct rule_context *context, struct slice_filter filter)
{
	struct slice_walk walk = { .filter = &filter };
	walk_slices(idle_facts(context), &walk);
	return walk.claim;
}

struct idle_claim claim_idle_time(struct rule_context *context, struct slice_filter filter, double least_pct)
{
	struct idle_facts *facts = idle_facts(context);
	double stake = measure_idle_time(context, filter).stake;
	bool large = stake > 0 && 100 * stake >= least_pct * context->findings->step;
	if (!large)
		return (struct idle_claim){ 0 };

	struct slice_walk walk = { .filter = &filter, .claiming = true };
	walk_slices(facts, &walk);
	save_shares(&context->remedy, &walk.classes, &facts->claimable);
	return walk.claim;
}

static void describe_idle_time(struct rule_context *context, const struct idle_claim *claim)
{
	const char *time = time_text(context, claim->stake);
	if (claim->all_gaps == 1)
		add_evidence(context, _("The device idles %s a step, from one gap."), time);
	else
		add_evidence(context, _("The device idles %s a step, from %" PRId64 " gaps over all steps and ranks."),
			     time, claim->all_gaps);

	if (claim->leading > LEAST_TOLD_SHARE * claim->stake)
		add_evidence(context, _("Of that, %s is before the first kernel, and so not in the free time."),
			     time_text(context, claim->leading));

	/* The line in a frame's label is no call site, and the next sentence has the rest of it. */
	if (claim->host && !is_user_frame(claim->host, strlen(claim->host)))
		add_evidence(context, _("The costliest call is %s."), claim->host);
	if (claim->code)
		add_evidence(context, _("The costliest place in your code is %s."), claim->code);

	struct buffer shares = { 0 };
	add_thread_shares(&shares, &claim->thread);
	if (shares.length)
		add_evidence(context, _("In those gaps the launching thread %s."), buffer_text(&shares));
	buffer_free(&shares);
}

struct finding *raise_idle(struct rule_context *context, const struct idle_claim *claim, const char *title)
{
	if (claim->stake == 0)
		return NULL;

	struct finding *finding = raise_finding(context, claim->stake, "%s", title);
	if (text_equal(finding->view, "gap-causes"))
		finding->group_by = claim->leading > 0 ? "cause,host,code,where" : "cause,host,code";

	describe_idle_time(context, claim);
	note_start_up(context, claim->at_start / claim->stake);
	return finding;
}
