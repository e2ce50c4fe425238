#include "findings/idle_facts.h"

#include "base/text.h"
#include "findings/compute_facts.h"
#include "findings/late_hosts.h"
#include "wording/gaps.h"

/* All the idle time of a late host is in the finding on that slow rank, which wants to know its costliest call. */
static void leave_to_slow_rank(struct late_hosts *late, const struct device_gaps *device, bool *claimed)
{
	for (size_t i = 0; i < device->slices.count; i++)
		claimed[i] = true;

	struct sums by_call = { 0 };
	EACH(slice, device->slices)
		if (slice->host)
			*sum_for(&by_call, slice->host) += (double)slice->time;

	const char *costliest = largest_sum(&by_call);
	if (costliest)
		VECTOR_PUSH(late->costliest_calls, (struct late_call){ .rank = device->rank, .name = costliest });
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
	EACH(slice, device->slices)
		if (!device->gaps.items[slice->gap].outside)
			classify_slice(&facts->claimable, device, slice, weight);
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
	const struct gaps *gaps = gaps_with_notes(&fork);
	bool refused = fork.table->outcome != OUTCOME_DONE;
	selection_join(context->selection, &fork);

	if (!gaps || refused) {
		analysis_release(gaps);
		return;
	}

	facts->gaps = gaps;
	study_gaps(context, facts);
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

const struct need needs_host_calls = {
	.lack = N_(
		"the host's calls: keep trace_view.json or the profiler database, captured with ProfilerActivity.CPU"),
	.is_met = has_host_calls,
	.is_lost_in_digest = are_gaps_lost_in_digest,
	.facts = &idle_facts_type,
};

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

		/* The slices of a gap stand together. */
		if (gap != counted_gap)
			walk->claim.gaps += weight * (double)gap->count;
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

struct idle_claim claim_idle_time(struct rule_context *context, struct slice_filter filter, double least_pct)
{
	struct idle_facts *facts = idle_facts(context);
	struct slice_walk walk = { .filter = &filter };
	walk_slices(facts, &walk);

	bool large = walk.claim.stake > 0 && 100 * walk.claim.stake >= least_pct * context->findings->step;
	if (!large)
		return (struct idle_claim){ 0 };

	walk = (struct slice_walk){ .filter = &filter, .claiming = true };
	walk_slices(facts, &walk);
	save_shares(&context->remedy, &walk.classes, &facts->claimable);
	return walk.claim;
}

struct finding *raise_idle(struct rule_context *context, const struct idle_claim *claim, const char *title)
{
	const double rounds_to_two = 1.5;
	if (claim->stake == 0)
		return NULL;

	struct finding *finding = raise_finding(context, claim->stake, "%s", title);
	if (text_equal(finding->view, "gap-causes"))
		finding->group_by = "cause,host,code";

	const char *time = time_text(context, claim->stake);
	if (claim->gaps < rounds_to_two)
		add_evidence(context, _("The device idles %s a step."), time);
	else
		add_evidence(context, _("The device idles %s a step, in %.0f gaps."), time, claim->gaps);

	if (claim->host)
		add_evidence(context, _("The costliest call is %s."), claim->host);
	if (claim->code && claim->code != claim->host)
		add_evidence(context, _("The costliest place in your code is %s."), claim->code);
	return finding;
}
