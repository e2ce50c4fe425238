/* Rules on work that is spread unevenly over the ranks, whichever of them has most. */
#include <math.h>

#include "analysis/operators/pivot.h"
#include "findings/communication_facts.h"
#include "findings/rule_list.h"

/* The waiting for that reason, if it has the running rule's share_pct of the step; or NULL. */
static const struct moving_lateness *large_moving_lateness(struct rule_context *context, enum lateness_reason reason)
{
	const struct communication_facts *facts = communication_facts(context);
	const struct moving_lateness *moving = &facts->stragglers->lateness.moving[reason];

	bool large = 100 * moving->lost >= threshold(context, "share_pct") * facts->collectives->step;
	return moving->worst && large ? moving : NULL;
}

static void describe_moving(struct rule_context *context, const struct moving_lateness *moving)
{
	const struct collectives *collectives = communication_facts(context)->collectives;

	add_evidence(context, _("The ranks wait %s a step for the busiest, which is one of %" PRId64 " by turns."),
		     time_text(context, moving->lost), moving->ranks);
	add_evidence(context, _("At worst, %s took %.1f times as long for that work as the others, before %s."),
		     rank_label(context, rank_of(collectives, moving->worst)), moving->worst_ratio,
		     moving->worst->call.name);
}

static void find_data_imbalance(struct rule_context *context)
{
	const struct moving_lateness *moving = large_moving_lateness(context, LATE_DATA);
	if (!moving)
		return;

	context->remedy.action = REMEDY_EVEN_DATA;
	struct finding *finding =
		raise_finding(context, moving->lost, _("The ranks get uneven data, and the busiest changes"));
	describe_moving(context, moving);

	finding->group_by = "step";
	finding->sort = "-computing_us";
}

const struct rule data_imbalance_rule = {
	.id = "data-imbalance",
	.area = PART_COMMUNICATION,
	.needs = { &needs_collectives, &needs_peers },
	.thresholds = { { .key = "share_pct", .value = 3 } },
	.advice = N_("Give each rank the same work in a step: sort each global batch by length, and deal the samples "
		     "out so that the sums of their squared lengths match."),
	.other_advice = { { .key = "serving_advice",
			    .text = N_("Route each request to the replica that holds the fewest tokens, and keep long "
				       "prefills on instances of their own.") } },
	.views = { "map" },
	.find = find_data_imbalance,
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

/* The totals of a step show a rank whose experts are the busiest in most layers. */
static void find_busiest_experts(struct rule_context *context)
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

/* How far the ranks' experts differ in one layer, over all steps. */
struct layer_spread {
	int64_t layer, busiest_rank;
	double excess; /* ns per step of the busiest rank over the mean */
};

static struct layer_spread most_uneven_layer(const struct pivot *pivot)
{
	struct layer_spread worst = { .layer = NONE };
	EACH(group, pivot->groups) {
		double mean = (double)group->tally.total / (double)MAX(group->rank_count, 1);
		double excess = group->per_step * ((double)group->rank_most / mean - 1);
		if (group->keys[0].integer != NONE && excess > worst.excess)
			worst = (struct layer_spread){ .layer = group->keys[0].integer,
						       .busiest_rank = group->slowest_rank,
						       .excess = excess };
	}

	return worst;
}

static void name_most_uneven_layer(struct rule_context *context)
{
	struct selection fork = selection_fork(context->selection);
	struct conditions filters = { .items = { expert_filter }, .count = 1 };
	const struct pivot *pivot =
		pivot_of(&fork, (struct pivot_request){ .keys = "layer,stage", .conditions = &filters });

	struct layer_spread worst = pivot ? most_uneven_layer(pivot) : (struct layer_spread){ .layer = NONE };
	if (worst.layer != NONE && worst.busiest_rank != NONE)
		add_evidence(context,
			     _("Layer %" PRId64 " is the most uneven: rank %" PRId64
			       " takes %s a step over the mean there."),
			     worst.layer, worst.busiest_rank, time_text(context, worst.excess));

	analysis_release(pivot);
	notes_free(&fork.table->notes);
	selection_join(context->selection, &fork);
}

static void find_expert_imbalance(struct rule_context *context)
{
	const struct moving_lateness *moving = large_moving_lateness(context, LATE_EXPERTS);
	if (!moving) {
		find_busiest_experts(context);
		return;
	}

	context->remedy.action = REMEDY_EVEN_EXPERTS;
	struct finding *finding =
		raise_finding(context, moving->lost, _("The experts get uneven loads, and the busiest rank changes"));
	describe_moving(context, moving);
	name_most_uneven_layer(context);

	finding->group_by = "layer,rank";
	narrow_evidence(context, expert_filter.column, expert_filter.relation, expert_filter.value);
}

/* clang-format off */
const struct rule expert_imbalance_rule = {
	.id = "expert-imbalance",
	.area = PART_COMMUNICATION,
	.needs = { &needs_collectives },
	.thresholds = { { .key = "imbalance_pct", .value = 10 }, { .key = "share_pct", .value = 3 } },
	.advice = N_("Raise the weight of the router's balancing loss, or cap the experts' capacity."),
	.other_advice = {
		{ .key = "megatron_advice",
		  .text = N_("Raise --moe-aux-loss-coeff, or cap the experts with --moe-expert-capacity-factor.") },
		{ .key = "serving_advice",
		  .text = N_("Turn on expert load balancing (EPLB), with redundant copies of the busiest experts.") },
	},
	.views = { "operators" },
	.find = find_expert_imbalance,
};
/* clang-format on */
