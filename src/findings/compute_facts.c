#include "findings/compute_facts.h"

#include <math.h>
#include <string.h>

#include "base/path.h"
#include "base/text.h"
#include "findings/rule_list.h"
#include "wording/operators.h"

enum { MOST_NAMED_TYPES = 4, MOST_FILTER_VALUES = 40, MOST_SHAPE_BYTES = 80 };

static void list_operators(struct compute_facts *facts)
{
	struct sums type_times = { 0 };
	EACH(group, facts->pivot->groups) {
		struct operator_calls calls = {
			.group = group,
			.texts = group->example.texts,
			.category = group->example.category,
			.time = group->per_step,
			.mean = (double)tally_mean(&group->tally),
			.efficiency = efficiency_of(group, &facts->pivot->chip),
		};
		calls.bound = tally_bound(&group->tally, &calls.busy);

		*sum_for(&type_times, calls.texts[SIGNATURE_TYPE]) += calls.time;
		VECTOR_PUSH(facts->operators, calls);
	}

	EACH(calls, facts->operators) {
		calls->type_time = *sum_for(&type_times, calls->texts[SIGNATURE_TYPE]);
		facts->largest_type_time = fmax(facts->largest_type_time, calls->type_time);
	}
	sums_free(&type_times);
}

static double fused_communication_pct(const struct pivot *pivot)
{
	double pct = 0;
	EACH(group, pivot->groups)
		if (group->example.category == CATEGORY_FUSED_COMMUNICATION && group->tally.total)
			pct += group_share_pct(pivot, group);

	return pct;
}

/* The samples of the clock are slow to read, and only one rule uses them. */
static bool gather_frequency(struct rule_context *context, struct compute_facts *facts, struct selection *fork)
{
	if (!rules_enable(context->rules, frequency_drop_rule.id) || !may_read_now(context, RECORDS_SAMPLES))
		return false;
	if (!facts->pivot)
		return false;

	const struct chip *chip = &facts->pivot->chip;
	struct frequency_options options = {
		.least_drop = threshold_of(context, &frequency_drop_rule, "drop_pct") / 100,
		.known_mhz = chip_is_stated(chip) ? chip->mhz : 0,
	};
	return frequency_loss_find(&facts->frequency, fork, options);
}

static void gather_compute(struct rule_context *context, struct compute_facts *facts)
{
	struct table *table = context->selection->table;
	struct selection fork = selection_fork(context->selection);

	struct pivot_request request = {
		.keys = SIGNATURE_KEYS,
		.chip = *context->chip,
	};
	facts->pivot = pivot_or_refusal(&fork, request);
	if (facts->pivot)
		facts->sequences = sequences_of(&fork);

	/* Only single calls show that rows are missing, and the pivot may have been tallied without them. */
	context->lacks_whole_table =
		(facts->pivot && facts->pivot->incomplete) || (facts->sequences && facts->sequences->incomplete);
	if (context->lacks_whole_table) {
		analysis_release(facts->sequences);
		analysis_release(facts->pivot);
		*facts = (struct compute_facts){ 0 };
	}

	facts->has_kernels = facts->pivot != NULL;
	table->coverage = facts->has_kernels ? table_text(table, fork.table->coverage) : NULL;

	if (facts->has_kernels) {
		list_operators(facts);
		context->findings->fused_pct = fused_communication_pct(facts->pivot);
		if (isnan(context->findings->step))
			context->findings->step = facts->pivot->compute_per_step;
		facts->has_single_calls = facts->sequences != NULL;
	}

	if (facts->has_single_calls)
		facts->has_frequency = gather_frequency(context, facts, &fork);
	selection_join(context->selection, &fork);
}

static void free_compute(struct compute_facts *facts)
{
	analysis_release(facts->sequences);
	free(facts->operators.items);
	free(facts->frequency.ranks.items);
	analysis_release(facts->pivot);
}

DEFINE_FACTS(compute_facts, gather_compute, free_compute);

static bool has_kernels(struct rule_context *context)
{
	return compute_facts(context)->has_kernels;
}

const struct need needs_kernels = {
	.lack = N_("a kernel table: capture with activities=[ProfilerActivity.NPU]"),
	.is_met = has_kernels,
	.is_lost_in_digest = is_narrowed_digest,
	.facts = &compute_facts_type,
};

static bool has_single_calls(struct rule_context *context)
{
	return compute_facts(context)->has_single_calls;
}

const char lack_of_single_calls[] =
	N_("single calls with their start times: kernel_details.csv, op_summary or the profiler database");

const struct need needs_single_calls = {
	.lack = lack_of_single_calls,
	.is_met = has_single_calls,
	.is_lost_in_digest = is_narrowed_digest,
	.facts = &compute_facts_type,
};

static bool any_operator_has(struct rule_context *context, enum signature_text which)
{
	const struct compute_facts *facts = compute_facts(context);
	EACH(calls, facts->operators)
		if (calls->texts[which])
			return true;

	return false;
}

static bool has_shapes(struct rule_context *context)
{
	return any_operator_has(context, SIGNATURE_SHAPES);
}

/* It names no facts, because a communication rule has this need too, and wants only the answer. */
const struct need needs_shapes = {
	.lack = N_("operator shapes: capture with profiler_level=Level1"),
	.on_ascend = true,
	.is_met = has_shapes,
};

static bool has_pipe_ratios(struct rule_context *context)
{
	const struct compute_facts *facts = compute_facts(context);
	EACH(calls, facts->operators)
		if (calls->bound != BOUND_UNKNOWN)
			return true;

	return false;
}

const struct need needs_pipe_ratios = {
	.lack = N_("pipe ratios: capture with profiler_level=Level1 and aic_metrics=PipeUtilization"),
	.on_ascend = true,
	.is_met = has_pipe_ratios,
	.facts = &compute_facts_type,
};

static bool has_operator_state(struct rule_context *context)
{
	return any_operator_has(context, SIGNATURE_STATE);
}

const struct need needs_operator_state = {
	.lack = N_("the OP State column: capture with profiler_level=Level1"),
	.on_ascend = true,
	.is_met = has_operator_state,
	.facts = &compute_facts_type,
};

static bool has_chip(struct rule_context *context)
{
	const struct compute_facts *facts = compute_facts(context);
	return facts->has_kernels && chip_has_peak(&facts->pivot->chip);
}

const struct need needs_chip = {
	.lack = N_("the chip's cores and clock: pass --chip, or capture with aic_metrics=PipeUtilization"),
	.on_ascend = true,
	.is_met = has_chip,
	.facts = &compute_facts_type,
};

static bool has_frequency(struct rule_context *context)
{
	return compute_facts(context)->has_frequency;
}

const struct need needs_frequency = {
	.lack = N_("the AI Core Freq counter: keep trace_view.json or the profiler database"),
	.on_ascend = true,
	.is_met = has_frequency,
	.facts = &compute_facts_type,
};

/* The latest claim's stakes and times, by one text of the signatures. */
struct claimed_sums {
	struct sums stakes, times;
	struct keyed *order; /* largest stake first */
	size_t count;
};

static struct claimed_sums sum_claimed(struct rule_context *context, enum signature_text which)
{
	const struct compute_facts *facts = compute_facts(context);
	struct claimed_sums sums = { 0 };

	EACH(calls, facts->operators)
		if (calls->stake > 0 && calls->texts[which]) {
			*sum_for(&sums.stakes, calls->texts[which]) += calls->stake;
			*sum_for(&sums.times, calls->texts[which]) += calls->time;
		}

	sums.order = sums_in_order(&sums.stakes);
	sums.count = sums.stakes.totals.count;
	return sums;
}

static void claimed_sums_free(struct claimed_sums *sums)
{
	free(sums->order);
	sums_free(&sums->stakes);
	sums_free(&sums->times);
}

/* The latest claim's main types with their times, for people. */
static const char *name_claimed_types(struct rule_context *context)
{
	struct claimed_sums sums = sum_claimed(context, SIGNATURE_TYPE);
	struct buffer list = { 0 };

	for (size_t i = 0; i < MIN(sums.count, MOST_NAMED_TYPES); i++) {
		const char *type = sums_text(&sums.stakes, sums.order[i].index);
		buffer_separate(&list, ", ");
		buffer_format(&list, "%s %s", path_name(type), time_text(context, *sum_for(&sums.times, type)));
	}

	if (sums.count > MOST_NAMED_TYPES)
		buffer_format(&list, _(" and %zu more"), sums.count - MOST_NAMED_TYPES);
	claimed_sums_free(&sums);
	return kept_text(context, &list);
}

/* The latest claim's values of one text, as the list of a filter. */
static const char *list_claimed(struct rule_context *context, enum signature_text which)
{
	struct claimed_sums sums = sum_claimed(context, which);
	struct buffer list = { 0 };

	for (size_t i = 0; i < MIN(sums.count, MOST_FILTER_VALUES); i++) {
		buffer_separate(&list, "|");
		buffer_add(&list, sums_text(&sums.stakes, sums.order[i].index));
	}

	claimed_sums_free(&sums);
	return kept_text(context, &list);
}

/* What that share of their time has above what is claimed already. Less than 1 ns counts as nothing. */
static double unclaimed_stake(const struct operator_calls *calls, double share)
{
	if (!(share > 0))
		return 0;

	double stake = MIN(share, 1) * calls->time - calls->claimed;
	return stake >= 1 ? stake : 0;
}

static bool are_grouped_together(const char *const *a, const char *const *b)
{
	for (enum signature_text which = 0; which < SIGNATURE_TEXT_COUNT; which++)
		if (which != SIGNATURE_MIX_BLOCKS && a[which] != b[which])
			return false;

	return true;
}

struct operator_calls *calls_like(struct rule_context *context, const struct signature *signature)
{
	EACH(calls, compute_facts(context)->operators)
		if (are_grouped_together(calls->texts, signature->texts))
			return calls;

	return NULL;
}

void charge_calls(struct rule_context *context, struct operator_calls *calls, double time)
{
	calls->claimed += time;
	if (time > 0 && calls->time > 0)
		save_kernel_share(&context->remedy, calls->texts, time / calls->time);
}

/* Charges the stake that each of the calls has been given. */
static struct kernel_claim claim_stakes(struct rule_context *context, double least_pct)
{
	struct compute_facts *facts = compute_facts(context);
	struct kernel_claim claim = { 0 };

	EACH(calls, facts->operators) {
		if (calls->stake == 0)
			continue;

		claim.stake += calls->stake;
		claim.time += calls->time;
		claim.groups++;
		if (!claim.largest || calls->stake > claim.largest->stake)
			claim.largest = calls;
	}

	claim.share_pct = 100 * claim.time / facts->pivot->compute_per_step;
	if (!claim.largest || claim.share_pct < least_pct)
		return (struct kernel_claim){ 0 };

	EACH(calls, facts->operators) {
		if (calls->stake > 0 && calls->claimed > 0)
			save_kernel_share_alone(&context->remedy, calls->texts,
						(calls->claimed + calls->stake) / calls->time);
		charge_calls(context, calls, calls->stake);
	}

	/* Kernels on several streams run side by side, and save only their part of the time that computing takes. */
	claim.stake *= fmin(context->step_parts[PART_COMPUTING] / facts->pivot->compute_per_step, 1);
	claim.types = name_claimed_types(context);
	return claim;
}

struct kernel_claim claim_kernel_time(struct rule_context *context, kernel_estimator *estimate, double least_pct)
{
	EACH(calls, compute_facts(context)->operators)
		calls->stake = unclaimed_stake(calls, estimate(context, calls));

	return claim_stakes(context, least_pct);
}

struct kernel_claim claim_one_shape(struct rule_context *context, const struct operator_calls *chosen, double share)
{
	EACH(calls, compute_facts(context)->operators)
		calls->stake = calls == chosen ? unclaimed_stake(calls, share) : 0;

	return claim_stakes(context, 0);
}

void show_claimed_types(struct rule_context *context)
{
	narrow_evidence(context, "type", RELATION_AMONG, list_claimed(context, SIGNATURE_TYPE));
}

void show_claimed_shapes(struct rule_context *context, struct finding *finding)
{
	show_claimed_types(context);

	const char *shapes = list_claimed(context, SIGNATURE_SHAPES);
	if (!*shapes)
		return;

	narrow_evidence(context, "shapes", RELATION_AMONG, shapes);
	if (text_equal(finding->view, "operators"))
		finding->group_by = "type,shapes";
}

void describe_claim(struct rule_context *context, const struct kernel_claim *claim)
{
	add_evidence(context, _("They take %s a step, %.1f%% of all kernel time: %s."), time_text(context, claim->time),
		     claim->share_pct, claim->types);
}

double all_kernel_time(struct rule_context *context)
{
	return compute_facts(context)->pivot->compute_per_step;
}

double brief_call_ns(const struct rule_context *context)
{
	return 1e3 * shared_threshold(context, "brief_us");
}

bool runs_alone(struct rule_context *context, const struct operator_calls *calls)
{
	const double nearly_all = 0.9999;

	return calls->type_time > nearly_all * all_kernel_time(context);
}

bool is_own_kernel(struct rule_context *context, const struct operator_calls *calls)
{
	const char *type = calls->texts[SIGNATURE_TYPE];
	const char *name = calls->texts[SIGNATURE_NAME];
	if (job_card(context)->on_gpu || starts_with(name ? name : type, "aclnn"))
		return false;

	/* CANN's own operators have names such as MatMulV2. */
	return starts_with(type, "_Z") || contains_any(type, "_kernel custom triton");
}

const char *brief_type(const struct rule_context *context, const struct operator_calls *calls)
{
	return brief_name(context->selection->table, calls->texts[SIGNATURE_TYPE]);
}

const char *type_and_shapes(const struct rule_context *context, const struct operator_calls *calls)
{
	const char *type = calls->texts[SIGNATURE_TYPE];
	const char *shapes = calls->texts[SIGNATURE_SHAPES];

	/* Inputs that were left out make a tail of semicolons. */
	int length = shapes ? (int)strlen(shapes) : 0;
	while (length && shapes[length - 1] == ';')
		length--;
	if (!length)
		return type;

	return table_format(context->selection->table, "%s (%.*s)", type, MIN(length, MOST_SHAPE_BYTES), shapes);
}
