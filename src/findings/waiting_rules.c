/* Rules on ranks that wait for each other though none of them is slow, or that give up waiting. */
#include <math.h>
#include <string.h>

#include "analysis/operators/pivot.h"
#include "base/path.h"
#include "base/text.h"
#include "findings/communication_facts.h"
#include "findings/compute_facts.h"
#include "findings/rule_list.h"

/* The unclaimed ns of a call that were probably spent waiting for a rank that is not here. */
static double uncaptured_wait(const struct communication_facts *facts, const struct rank_call *rank_call)
{
	double suspected = (double)collective_of(facts->collectives, rank_call)->uncaptured_wait;
	return CLAMP(suspected, 0, *unclaimed_time(facts, rank_call));
}

static double uncaptured_wait_per_step(const struct communication_facts *facts)
{
	const struct collectives *collectives = facts->collectives;
	double stake = 0;

	EACH(rank_call, collectives->calls) {
		double waited = uncaptured_wait(facts, rank_call);
		if (waited == 0)
			continue;

		double for_captured_ranks = (double)exposed_wait(collectives, rank_call);
		stake += per_step_and_rank(collectives, rank_call, waited + for_captured_ranks);
	}

	return stake;
}

/* The share of such waits that is in their rank's first step, of three or more. */
static double share_in_first_step(const struct communication_facts *facts)
{
	double all = 0;
	double first = 0;

	EACH(rank_call, facts->collectives->calls) {
		all += uncaptured_wait(facts, rank_call);
		first += is_in_first_of_several_steps(facts->collectives, rank_call) ?
				 uncaptured_wait(facts, rank_call) :
				 0;
	}

	return first / all;
}

/* Returns the longest call that has such a wait, or NULL. */
static const struct rank_call *claim_uncaptured_waits(struct communication_facts *facts)
{
	const struct rank_call *longest = NULL;
	EACH(rank_call, facts->collectives->calls) {
		double waited = uncaptured_wait(facts, rank_call);
		if (waited == 0)
			continue;

		*unclaimed_time(facts, rank_call) -= waited;
		if (!longest || rank_call->call.duration > longest->call.duration)
			longest = rank_call;
	}

	return longest;
}

static void find_uncaptured_wait(struct rule_context *context)
{
	struct communication_facts *facts = communication_facts(context);
	double stake = uncaptured_wait_per_step(facts);
	bool large = 100 * stake >= threshold(context, "share_pct") * facts->collectives->step;
	if (!large)
		return;

	double at_start = share_in_first_step(facts);
	const struct rank_call *worst = claim_uncaptured_waits(facts);
	if (!worst)
		return;

	context->remedy.action = REMEDY_UNNAMED_RANKS_ON_TIME;
	struct finding *finding =
		raise_finding(context, stake, _("The ranks here may be waiting for one that was not captured"));
	add_evidence(context,
		     _("%s takes %s even after the last rank seen has arrived, far longer than its transit or its "
		       "group's other calls."),
		     worst->call.name,
		     time_text(context, (double)collective_of(facts->collectives, worst)->time_together));
	if (worst->call.transit == NONE)
		add_evidence(context, _("Its size is unknown, so it may also just be large."));
	note_start_up(context, at_start);
	show_arrivals(context, finding, worst);
}

const struct rule uncaptured_wait_rule = {
	.id = "uncaptured-wait",
	.area = PART_COMMUNICATION,
	.needs = { &needs_collectives },
	.thresholds = { { .key = "share_pct", .value = 10 } },
	.advice = N_("Capture all ranks, or capture with profiler_level=Level1 and keep the trace or database, whose "
		     "Notify_Wait tasks name the rank that is waited for."),
	.gpu_advice = N_("Capture all ranks, to see which one comes last."),
	.views = { "arrivals" },
	.find = find_uncaptured_wait,
};

/* The experts of a mixture run as grouped matmuls. */
static const struct condition expert_filter = {
	.column = "type",
	.relation = RELATION_CONTAINS,
	.value = "groupedmatmul",
};

/* The work of one rank's experts in a step. */
struct expert_load {
	double tokens;
	double time; /* ns */
};

/* The pivot is by rank and shapes. A call's first dimension is its tokens. */
static void add_expert_loads(struct expert_load *loads, const struct pivot *pivot,
			     const struct collectives *collectives)
{
	struct dictionary ranks = { 0 };
	size_t *index_of = allocate(collectives->ranks.count, sizeof(*index_of));
	for (size_t i = 0; i < collectives->captured_count; i++) {
		size_t number = dictionary_add(&ranks, &collectives->ranks.items[i].number, sizeof(int64_t));
		index_of[number] = i;
	}

	EACH(group, pivot->groups) {
		int64_t rank = group->keys[0].integer;
		const char *shapes = group->keys[1].text;
		size_t number = dictionary_find(&ranks, &rank, sizeof(rank));
		if (rank == NONE || !shapes || number == NOT_FOUND)
			continue;

		size_t index = index_of[number];
		double tokens = (double)strtoll(shapes, NULL, 10) * (double)group->tally.calls;
		loads[index].tokens += tokens / collectives->ranks.items[index].steps;
		loads[index].time += group->per_step;
	}

	free(index_of);
	dictionary_free(&ranks);
}

/* One for each rank, in their order. The caller frees them. */
static struct expert_load *measure_expert_loads(const struct rule_context *context,
						const struct collectives *collectives)
{
	struct selection fork = selection_fork(context->selection);
	struct conditions filters = { .items = { expert_filter }, .count = 1 };
	const struct pivot *pivot =
		pivot_of(&fork, (struct pivot_request){ .keys = "rank,shapes", .conditions = &filters });

	struct expert_load *loads = allocate(collectives->ranks.count, sizeof(*loads));
	if (pivot)
		add_expert_loads(loads, pivot, collectives);

	analysis_release(pivot);
	selection_join(context->selection, &fork);
	return loads;
}

/* The mean of the ranks of one pipeline stage that have experts. */
static struct expert_load mean_expert_load(const struct expert_load *loads, const struct collectives *collectives,
					   int64_t stage)
{
	struct expert_load mean = { 0 };
	double peers = 0;

	for (size_t i = 0; i < collectives->captured_count; i++)
		if (loads[i].tokens > 0 && rank_stage(&collectives->ranks.items[i]) == stage) {
			peers++;
			mean.tokens += (loads[i].tokens - mean.tokens) / peers;
			mean.time += (loads[i].time - mean.time) / peers;
		}

	return mean;
}

static void find_expert_imbalance(struct rule_context *context)
{
	const struct communication_facts *facts = communication_facts(context);
	const struct collectives *collectives = facts->collectives;
	struct expert_load *loads = measure_expert_loads(context, collectives);

	size_t busiest = 0;
	for (size_t i = 0; i < collectives->captured_count; i++)
		if (loads[i].tokens > loads[busiest].tokens)
			busiest = i;

	const struct rank *rank = &collectives->ranks.items[busiest];
	struct expert_load most = loads[busiest];
	struct expert_load mean = mean_expert_load(loads, collectives, rank_stage(rank));
	free(loads);

	bool uneven = most.tokens > (1 + threshold(context, "imbalance_pct") / 100) * mean.tokens;
	if (!uneven)
		return;

	bool already_charged = facts->stragglers->ranks[busiest].cause == CAUSE_COMPUTE;
	double stake = already_charged ? NAN : MAX(most.time - mean.time, 0);
	context->remedy.action = REMEDY_EVEN_EXPERTS;
	struct finding *finding =
		raise_finding(context, stake, _("The experts of %s get %.0f%% more tokens than the mean"),
			      rank_label(context, rank), 100 * (most.tokens / mean.tokens - 1));

	add_evidence(context, _("Its GroupedMatmul calls take %.0f rows and %s a step, against %.0f and %s."),
		     most.tokens, time_text(context, most.time), mean.tokens, time_text(context, mean.time));
	if (already_charged)
		add_evidence(context, _("The time is charged to %s."), slow_rank_rule.id);

	finding->group_by = "rank";
	narrow_evidence(context, expert_filter.column, expert_filter.relation, expert_filter.value);
}

const struct rule expert_imbalance_rule = {
	.id = "expert-imbalance",
	.area = PART_COMMUNICATION,
	.needs = { &needs_shapes, &needs_collectives },
	.thresholds = { { .key = "imbalance_pct", .value = 10 } },
	.advice = N_("Raise the weight of the router's balancing loss, or cap the experts' capacity."),
	.other_advice = { { .key = "megatron_advice", .text = N_("Raise --moe-aux-loss-coeff, or cap the experts with --moe-expert-capacity-factor.") }, { .key = "serving_advice", .text = N_("Turn on expert load balancing (EPLB), with redundant copies of the busiest experts.") }, },
	.views = { "operators" },
	.find = find_expert_imbalance,
};

static void find_log_errors(struct rule_context *context)
{
	const struct communication_facts *facts = communication_facts(context);
	const struct log_line *first = NULL;
	EACH(line, facts->log_lines)
		if (!first || strcmp(line->time, first->time) < 0)
			first = line;
	if (!first)
		return;

	raise_finding(context, NAN, _("HCCL logged errors or timeouts: %zu"), facts->log_lines.count);
	add_evidence(context, _("The first is line %" PRId64 " of %s: %s, at %s."), first->line, path_name(first->path),
		     first->kind, first->time);
	if (first->peer != NONE)
		add_evidence(context, _("It names rank %" PRId64 " of its group."), first->peer);
}

const struct rule hccl_error_rule = {
	.id = "hccl-error",
	.area = PART_COMMUNICATION,
	.needs = { &needs_hccl_logs },
	.advice = N_("Start from the earliest line, since later ones follow from it. For a timeout, read the log of "
		     "the rank that it names; HCCL_CONNECT_TIMEOUT and HCCL_EXEC_TIMEOUT only help if that rank is "
		     "merely slow."),
	.views = { "hccl-log" },
	.find = find_log_errors,
};
