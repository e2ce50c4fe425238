/* Rules on how operators of any kind are chosen and run. */
#include <math.h>

#include "base/text.h"
#include "findings/compute_facts.h"
#include "wording/operators.h"

static double share_on_ai_cpu(struct rule_context *context, const struct operator_calls *calls)
{
	if (calls->category != CATEGORY_AI_CPU)
		return 0;

	return calls->mean >= 1e3 * threshold(context, "least_us") ? 1 : 0;
}

static void find_ai_cpu(struct rule_context *context)
{
	struct kernel_claim claim = claim_kernel_time(context, share_on_ai_cpu, 0);
	if (!claim.largest)
		return;

	struct finding *finding = raise_finding(context, claim.stake, _("Operators such as %s run on the AI CPU"),
						brief_type(context, claim.largest));
	describe_claim(context, &claim);

	show_claimed_types(context);
	narrow_evidence(context, "category", RELATION_EQUAL, category_name(CATEGORY_AI_CPU));
	finding->group_by = "type,dtype";
}

const struct rule ai_cpu_rule = {
	.id = "ai-cpu",
	.area = PART_COMPUTING,
	.assumes_speed_up = true,
	.needs = { &needs_kernels },
	.thresholds = { { .key = "least_us", .value = 20 } },
	.advice = N_("Cast inputs from DOUBLE or INT64 to a type that the AI Core version takes, such as FLOAT or "
		     "INT32. Rewrite boolean indexing, nonzero and index_put with masks or torch.where. A newer CANN "
		     "moves more operators to the AI Core."),
	.views = { "operators" },
	.find = find_ai_cpu,
};

static double share_converting(struct rule_context *context, const struct operator_calls *calls)
{
	(void)context;
	return calls->category == CATEGORY_CONVERSION ? 1 : 0;
}

static void find_format_conversion(struct rule_context *context)
{
	struct kernel_claim claim = claim_kernel_time(context, share_converting, threshold(context, "share_pct"));
	if (!claim.largest)
		return;

	raise_finding(context, claim.stake, _("Converting formats and types takes %.0f%% of computing"),
		      claim.share_pct);
	describe_claim(context, &claim);
	narrow_evidence(context, "category", RELATION_EQUAL, category_name(CATEGORY_CONVERSION));
}

const struct rule format_conversion_rule = {
	.id = "format-conversion",
	.area = PART_COMPUTING,
	.needs = { &needs_kernels },
	.thresholds = { { .key = "share_pct", .value = 5 } },
	.advice = N_("For Cast, keep one data type end to end: remove .float() and .to() around hot operators, or use "
		     "a fused operator that converts inside. For TransData, set torch.npu.config.allow_internal_format "
		     "= False, or cast weights once with torch_npu.npu_format_cast. For Transpose, choose a layout "
		     "that needs no permute."),
	.gpu_advice = N_("Keep one data type and one layout end to end: remove .float(), .to() and permutes around hot "
			 "operators."),
	.views = { "operators" },
	.find = find_format_conversion,
};

static void find_frequency_drop(struct rule_context *context)
{
	struct compute_facts *facts = compute_facts(context);
	const struct frequency_loss *loss = &facts->frequency;
	if (loss->worst_lost <= 0)
		return;

	/* The loss is charged to all operators, in proportion to their time. */
	EACH(calls, facts->operators)
		charge_calls(context, calls, loss->lost * calls->time / facts->pivot->compute_per_step);

	raise_finding(context, loss->lost, _("The core clock drops from %.0f to %.0f MHz"), loss->usual_mhz,
		      loss->lowest_mhz);
	add_evidence(context, _("%" PRId64 " calls ran below the usual clock."), loss->slowed_calls);
	if (loss->rank_count > 1 && loss->worst_rank != NONE)
		add_evidence(context, _("Rank %" PRId64 " loses most, %s a step."), loss->worst_rank,
			     time_text(context, loss->worst_lost));
	narrow_evidence(context, "name", RELATION_EQUAL, "AI Core Freq");
}

const struct rule frequency_drop_rule = {
	.id = "frequency-drop",
	.area = PART_COMPUTING,
	.needs = { &needs_single_calls, &needs_frequency },
	.thresholds = { { .key = "drop_pct", .value = 5 } },
	.advice = N_("Check power and cooling with npu-smi info -t power and -t temp. A clock of 800 MHz is the idle "
		     "state: feed the device more steadily."),
	.views = { "samples" },
	.find = find_frequency_drop,
};

static double share_lost_to_dynamic_shapes(struct rule_context *context, const struct operator_calls *calls)
{
	if (!text_equal(calls->texts[SIGNATURE_STATE], "dynamic") || runs_alone(context, calls))
		return 0;

	/* An aclnn kernel is always marked dynamic, and there is no static one to have in its place. */
	const char *name = calls->texts[SIGNATURE_NAME];
	if (name && starts_with(name, "aclnn"))
		return 0;

	return threshold(context, "saving_pct") / 100;
}

static void find_dynamic_shapes(struct rule_context *context)
{
	double least_pct = threshold(context, "share_pct");
	struct kernel_claim claim = claim_kernel_time(context, share_lost_to_dynamic_shapes, least_pct);
	if (!claim.largest)
		return;

	raise_finding(context, claim.stake, _("Operators are compiled for dynamic shapes"));
	describe_claim(context, &claim);
	show_claimed_types(context);
	narrow_evidence(context, "state", RELATION_EQUAL, "dynamic");
}

const struct rule dynamic_shape_rule = {
	.id = "dynamic-shape",
	.area = PART_COMPUTING,
	.assumes_speed_up = true,
	.needs = { &needs_kernels, &needs_operator_state },
	.thresholds = { { .key = "share_pct", .value = 10 }, { .key = "saving_pct", .value = 10 } },
	.advice = N_("If shapes never change, compile for them: torch.compile(dynamic=False) with torchair, or "
		     "torch_npu.npu.set_compile_mode(jit_compile=True). If they do change, keep jit_compile=False, and "
		     "set torch.npu.config.allow_internal_format = False so that more operators take the aclnn path."),
	.views = { "operators" },
	.find = find_dynamic_shapes,
};

/* Shares out what each type saves among its calls, charges that, and returns the sum. */
static double claim_savings_by_type(struct rule_context *context, struct sums *savings)
{
	struct compute_facts *facts = compute_facts(context);
	double stake = 0;
	EACH(calls, facts->operators) {
		double saved = 0;
		if (calls->time > 0)
			saved = *sum_for(savings, calls->texts[SIGNATURE_TYPE]) * calls->time / calls->type_time;

		saved = CLAMP(saved, 0, calls->time - calls->claimed);
		charge_calls(context, calls, saved);
		stake += saved;
	}

	return stake;
}

static void find_fusible_sequences(struct rule_context *context)
{
	struct compute_facts *facts = compute_facts(context);
	double least_repeats = threshold(context, "repeats") * (double)facts->sequences->rank_count;
	struct sums savings = { 0 };
	const struct sequence *costliest = NULL;
	size_t count = 0;

	EACH(sequence, facts->sequences->list) {
		if ((double)sequence->count <= least_repeats)
			continue;

		if (!costliest)
			costliest = sequence;
		count++;
		for (size_t i = 0; i < SEQUENCE_MOST; i++)
			*sum_for(&savings, sequence->types[i]) += sequence->saved[i];
	}

	double stake = claim_savings_by_type(context, &savings);
	sums_free(&savings);
	if (!costliest || stake < 1)
		return;

	struct buffer types = { 0 };
	add_sequence_types(&types, costliest, ", ");
	const char *type_list = kept_text(context, &types);

	raise_finding(context, stake, _("Runs of elementwise kernels repeat, and could be fused"));
	add_evidence(context, _("The costliest is %s: %" PRId64 " times, %s a step."), type_list, costliest->count,
		     time_text(context, costliest->time));
	if (count > 1)
		add_evidence(context, _("In all, %zu different runs repeat."), count);
}

const struct rule fusible_sequence_rule = {
	.id = "fusible-sequence",
	.area = PART_COMPUTING,
	.assumes_speed_up = true,
	.needs = { &needs_single_calls },
	.thresholds = { { .key = "repeats", .value = 5 } },
	.advice = N_("Replace the run by a fused operator, such as torch_npu.npu_rms_norm, npu_swiglu, npu_rotary_mul "
		     "or an NpuFused optimizer, or compile that module with torch.compile and the torchair backend."),
	.gpu_advice = N_("Replace the run by a fused kernel, or compile that module with torch.compile."),
	.views = { "sequences" },
	.find = find_fusible_sequences,
};

/* The work of these depends on values, or on other ranks, and not on shapes alone. */
static bool varies_by_design(const struct operator_calls *calls)
{
	return calls->category == CATEGORY_FUSED_COMMUNICATION ||
	       calls->efficiency.workload.remark != WORKLOAD_NO_REMARK || !calls->texts[SIGNATURE_SHAPES];
}

static double share_above_median(struct rule_context *context, const struct operator_calls *calls)
{
	const struct tally *tally = &calls->group->tally;
	if (tally->totals_only || varies_by_design(calls) || (double)tally->calls < threshold(context, "least_calls"))
		return 0;

	double median = (double)tally_percentile(tally, 50);
	double high = (double)tally_percentile(tally, 99);
	if (high < threshold(context, "factor") * median || high - median < brief_call_ns(context))
		return 0;

	return 1 - median / calls->mean;
}

static void find_unstable_durations(struct rule_context *context)
{
	struct kernel_claim claim = claim_kernel_time(context, share_above_median, 0);
	if (!claim.largest)
		return;

	const struct tally *tally = &claim.largest->group->tally;
	const char *median = time_text(context, (double)tally_percentile(tally, 50));
	const char *high = time_text(context, (double)tally_percentile(tally, 99));

	struct finding *finding =
		raise_finding(context, claim.stake, _("%s is at times much slower on the same shapes"),
			      brief_type(context, claim.largest));
	add_evidence(context, _("%s has a median of %s and a 99th percentile of %s over %" PRId64 " calls."),
		     type_and_shapes(context, claim.largest), median, high, tally->calls);
	show_claimed_shapes(context, finding);
}

const struct rule unstable_duration_rule = {
	.id = "unstable-duration",
	.area = PART_COMPUTING,
	.needs = { &needs_single_calls, &needs_shapes },
	.thresholds = { { .key = "factor", .value = 2 }, { .key = "least_calls", .value = 10 } },
	.advice = N_("Look at what ran beside the slow calls. Communication on another stream competes for memory "
		     "bandwidth: measure with overlap off. If they are the first calls, profile after warm-up, with "
		     "schedule(skip_first=...)."),
	.views = { "outliers" },
	.find = find_unstable_durations,
};
