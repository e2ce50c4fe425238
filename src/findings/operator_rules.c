/* Rules on how operators of any kind are chosen and run. */
#include <math.h>

#include "base/path.h"
#include "base/text.h"
#include "findings/compute_facts.h"
#include "findings/late_hosts.h"

static double share_on_ai_cpu(struct rule_context *context, const struct operator_calls *calls)
{
	/* Whoever wrote a kernel for the AI CPU meant it to run there. */
	if (calls->category != CATEGORY_AI_CPU || is_own_kernel(context, calls))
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

/* clang-format off */
const struct rule ai_cpu_rule = {
	.id = "ai-cpu",
	.for_ascend = true,
	.area = PART_COMPUTING,
	.assumes_speed_up = true,
	.needs = { &needs_kernels },
	.thresholds = { { .key = "least_us", .value = 20 } },
	.advice = N_("See which data type they take here. Cast DOUBLE to FLOAT and INT64 to INT32 before the call; "
		     "write boolean indexing, nonzero and index_put with masks or torch.where."),
	.other_advice = {
		{ .key = "plain_advice",
		  .text = N_("See which data type they take here, and cast DOUBLE to FLOAT and INT64 to INT32 before "
			     "the call. A newer CANN also moves operators to the AI Core.") },
	},
	.views = { "operators" },
	.find = find_ai_cpu,
};
/* clang-format on */

static double share_converting(struct rule_context *context, const struct operator_calls *calls)
{
	return calls->category == CATEGORY_CONVERSION && !runs_alone(context, calls) ? 1 : 0;
}

/* The advice is for the kind of conversion that takes longest. */
static void advise_on_conversion(struct rule_context *context)
{
	struct sums by_advice = { 0 };
	EACH(calls, compute_facts(context)->operators) {
		const char *type = path_name(calls->texts[SIGNATURE_TYPE]);
		const char *key = "advice";
		if (contains_any(type, "TransData _nz nz_"))
			key = "format_advice";
		else if (contains_any(type, "Transpose"))
			key = "transpose_advice";

		*sum_for(&by_advice, key) += calls->stake > 0 ? calls->time : 0;
	}

	change_advice(context, largest_sum(&by_advice));
	sums_free(&by_advice);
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
	advise_on_conversion(context);
}

/* clang-format off */
const struct rule format_conversion_rule = {
	.id = "format-conversion",
	.area = PART_COMPUTING,
	.needs = { &needs_kernels },
	.thresholds = { { .key = "share_pct", .value = 5 } },
	.advice = N_("Most is Cast. Those in the loss and the optimizer keep FP32 for accuracy, and go when these are "
		     "fused. Elsewhere, keep one data type end to end."),
	.gpu_advice = N_("Keep one data type and one layout end to end: remove .float(), .to() and permutes around "
			 "hot operators."),
	.other_advice = {
		{ .key = "format_advice",
		  .text = N_("Most is a change of format. If it converts a weight or a cache at each call, store that "
			     "in the format that the next kernel takes. On a 910A or 310P, also try "
			     "torch.npu.config.allow_internal_format = False; later chips have that by default.") },
		{ .key = "plain_format_advice",
		  .text = N_("Most is a change of format. If it converts a weight or a cache at each call, store that "
			     "in the format that the next kernel takes.") },
		{ .key = "transpose_advice",
		  .text = N_("Most is Transpose, so choose a layout that the next operator takes as it is.") },
	},
	.views = { "operators" },
	.find = find_format_conversion,
};
/* clang-format on */

static void find_frequency_drop(struct rule_context *context)
{
	struct compute_facts *facts = compute_facts(context);
	const struct frequency_loss *loss = &facts->frequency;
	if (loss->worst.lost <= 0)
		return;

	EACH(of_rank, loss->ranks)
		VECTOR_PUSH(late_hosts(context)->frequency_losses, *of_rank);

	/* The loss is charged to all operators, in proportion to their time. */
	EACH(calls, facts->operators)
		charge_calls(context, calls, loss->lost * calls->time / facts->pivot->compute_per_step);

	raise_finding(context, loss->lost, _("The core clock drops from %.0f to %.0f MHz"), loss->worst.usual_mhz,
		      loss->worst.lowest_mhz);
	add_evidence(context, _("%" PRId64 " calls ran below the usual clock."), loss->slowed_calls);
	if (loss->ranks.count > 1 && loss->worst.rank != NONE)
		add_evidence(context, _("Rank %" PRId64 " loses most, %s a step."), loss->worst.rank,
			     time_text(context, loss->worst.lost));
	narrow_evidence(context, "name", RELATION_CONTAINS, "AI Core Freq");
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

/* clang-format off */
const struct rule dynamic_shape_rule = {
	.id = "dynamic-shape",
	.area = PART_COMPUTING,
	.assumes_speed_up = true,
	.needs = { &needs_kernels, &needs_operator_state },
	.thresholds = { { .key = "share_pct", .value = 10 }, { .key = "saving_pct", .value = 10 } },
	.advice = N_("If shapes never change, compile for them with torch.compile(model, dynamic=False). If they do, "
		     "see that jit_compile is False, so that operators take the prebuilt aclnn kernels."),
	.other_advice = {
		{ .key = "plain_advice",
		  .text = N_("If shapes never change, compile the graph for static shapes.") },
	},
	.views = { "operators" },
	.find = find_dynamic_shapes,
};
/* clang-format on */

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
		     "bandwidth: measure with overlap off. If they are the first calls, profile after warm-up."),
	.views = { "outliers" },
	.find = find_unstable_durations,
};
