/* Rules on which pipe limits the operators that take most time. */
#include <math.h>

#include "base/text.h"
#include "findings/compute_facts.h"
#include "findings/rule_list.h"

static bool is_hot(struct rule_context *context, const struct operator_calls *calls)
{
	if (calls->category == CATEGORY_FUSED_COMMUNICATION)
		return false;

	return 100 * calls->type_time >= threshold(context, "type_share_pct") * all_kernel_time(context) &&
	       calls->mean >= brief_call_ns(context);
}

/* The share of their time that is in calls with pipe ratios. The others are not judged by them. */
static double counted_share(const struct operator_calls *calls)
{
	const struct tally *tally = &calls->group->tally;
	int64_t counted = 0;
	for (enum pipe pipe = 0; pipe < PIPE_COUNT; pipe++)
		counted = MAX(counted, tally->pipes[pipe].time);

	return (double)counted / (double)MAX(tally->total, 1);
}

/* The lead of the scalar unit over the busiest of the other pipes. */
static double scalar_lead(struct rule_context *context, const struct operator_calls *calls)
{
	if (calls->bound != BOUND_SCALAR || !is_hot(context, calls))
		return 0;

	double next_busiest = 0;
	for (enum pipe pipe = 0; pipe < PIPE_COUNT; pipe++)
		if (pipe != PIPE_AIC_SCALAR && pipe != PIPE_AIV_SCALAR)
			next_busiest = fmax(next_busiest, tally_ratio(&calls->group->tally, pipe));

	return (calls->busy - next_busiest) * counted_share(calls);
}

static void find_scalar_bound(struct rule_context *context)
{
	struct kernel_claim claim = claim_kernel_time(context, scalar_lead, 0);
	if (!claim.largest)
		return;

	struct finding *finding = raise_finding(context, claim.stake, _("%s is limited by the scalar unit"),
						brief_type(context, claim.largest));
	add_evidence(context, _("In %s the scalar unit is %.0f%% busy."), type_and_shapes(context, claim.largest),
		     100 * claim.largest->busy);
	describe_claim(context, &claim);
	show_claimed_shapes(context, finding);
	if (is_own_kernel(context, claim.largest))
		change_advice(context, "own_advice");
}

/* clang-format off */
const struct rule scalar_bound_rule = {
	.id = "scalar-bound",
	.area = PART_COMPUTING,
	.assumes_speed_up = true,
	.needs = { &needs_kernels, &needs_pipe_ratios },
	.thresholds = { { .key = "type_share_pct", .value = 1 } },
	.advice = N_("Such kernels are slow on short or scattered rows. Pass contiguous tensors whose last dimension "
		     "is long and a multiple of 32 bytes."),
	.other_advice = {
		{ .key = "own_advice",
		  .text = N_("The kernel spends its time on addresses, branches or polling. Move whole rows with "
			     "vector instructions in place of loops over elements; msprof op simulator shows the "
			     "lines.") },
	},
	.views = { "operators" },
	.find = find_scalar_bound,
};
/* clang-format on */

static double share_moving_data(struct rule_context *context, const struct operator_calls *calls)
{
	if (calls->bound != BOUND_MEMORY || 100 * calls->busy < threshold(context, "busy_pct"))
		return 0;
	/* A fused optimizer reads its state once, and needs it in FP32. */
	if (!is_hot(context, calls) || calls->category == CATEGORY_OPTIMIZER)
		return 0;

	/* A large matmul's loads are always busy; only one with few FLOPs to a byte waits for them. */
	bool few_flops = calls->efficiency.intensity < threshold_of(context, &low_mfu_rule, "least_intensity");
	if (category_uses_cube(calls->category) && !few_flops)
		return 0;

	return counted_share(calls) * threshold(context, "saving_pct") / 100;
}

static void find_memory_bound(struct rule_context *context)
{
	struct kernel_claim claim = claim_kernel_time(context, share_moving_data, 0);
	if (!claim.largest)
		return;

	struct finding *finding = raise_finding(context, claim.stake,
						_("Memory-bound operators take %.0f%% of computing"), claim.share_pct);
	describe_claim(context, &claim);
	add_evidence(context, _("%s moves data %.0f%% of its time."), type_and_shapes(context, claim.largest),
		     100 * claim.largest->busy);
	show_claimed_shapes(context, finding);
	if (is_own_kernel(context, claim.largest))
		change_advice(context, "own_advice");
	else if (category_uses_cube(claim.largest->category))
		change_advice(context, "weights_advice");
}

/* clang-format off */
const struct rule memory_bound_rule = {
	.id = "memory-bound",
	.area = PART_COMPUTING,
	.assumes_speed_up = true,
	.needs = { &needs_kernels, &needs_pipe_ratios },
	.thresholds = { { .key = "type_share_pct", .value = 1 },
			{ .key = "busy_pct", .value = 80 },
			{ .key = "saving_pct", .value = 50 } },
	.advice = N_("Move fewer bytes: fuse those that follow each other, and keep activations in 16 bits. Sums of "
		     "gradients need their FP32."),
	.other_advice = {
		{ .key = "serving_advice",
		  .text = N_("Move fewer bytes: fuse those that follow each other, as running the model as a compiled "
			     "graph does.") },
		{ .key = "own_advice",
		  .text = N_("The kernel waits for memory. Read each input once, in large tiles, with double "
			     "buffering; msprof op shows how near it is to the bandwidth.") },
		{ .key = "megatron_advice",
		  .text = N_("Move fewer bytes. If the Adds sum up gradients, drop --no-gradient-accumulation-fusion; "
			     "fuse others that follow each other.") },
		{ .key = "weights_advice",
		  .text = N_("The matmul reads its whole weight for a few rows. Use a larger batch, or quantise the "
			     "weights.") },
	},
	.views = { "operators" },
	.find = find_memory_bound,
};
/* clang-format on */

/* Whether it is a matmul, attention or convolution that comes with CANN. */
static bool is_stock_cube_operator(const struct operator_calls *calls)
{
	static const char *const prefixes[] = {
		"MatMul",	  "BatchMatMul",    "GroupedMatmul", "QuantBatch",  "WeightQuant",
		"Conv",		  "FlashAttention", "FusedInfer",    "PromptFlash", "IncreFlash",
		"PagedAttention", "aclnn",	    "Default/",	     "Gradients/",
	};

	if (!category_uses_cube(calls->category))
		return false;

	for (size_t i = 0; i < COUNT_OF(prefixes); i++)
		if (starts_with(calls->texts[SIGNATURE_TYPE], prefixes[i]))
			return true;

	return false;
}

/* The rank that comes last has no waiting in its time, and stands for the work itself. */
static double share_not_waiting(const struct operator_calls *calls)
{
	const struct tally *tally = &calls->group->tally;
	if (calls->group->rank_count < 2 || tally->totals_only)
		return 1;

	return (double)calls->group->rank_least * (double)calls->group->rank_count / (double)MAX(tally->total, 1);
}

static double share_of_dominant_type(struct rule_context *context, const struct operator_calls *calls)
{
	const struct compute_facts *facts = compute_facts(context);
	if (calls->type_time < facts->largest_type_time)
		return 0;

	double assumed = threshold(context, "saving_pct") / 100;
	double share = calls->category == CATEGORY_FUSED_COMMUNICATION ? share_not_waiting(calls) : 1;
	if (100 * share * calls->type_time < threshold(context, "share_pct") * all_kernel_time(context))
		return 0;

	if (calls->category == CATEGORY_FUSED_COMMUNICATION)
		return assumed * share;
	if (calls->bound != BOUND_UNKNOWN && calls->mean < brief_call_ns(context))
		return 0;
	if (calls->bound != BOUND_UNKNOWN)
		return (1 - 100 * calls->busy / threshold(context, "busy_pct")) * counted_share(calls);

	/* Stock cube operators are meant to dominate, and count only if their pipes are seen to idle. */
	bool is_stock =
		is_stock_cube_operator(calls) || (job_card(context)->on_gpu && category_uses_cube(calls->category));
	return runs_alone(context, calls) || is_stock || calls->category == CATEGORY_AI_CPU ? 0 : assumed;
}

static struct finding *raise_dominant_operator(struct rule_context *context, const struct kernel_claim *claim)
{
	const struct operator_calls *worst = claim->largest;
	const char *type = brief_type(context, worst);
	if (runs_alone(context, worst))
		return raise_finding(context, claim->stake, _("%s leaves its pipes idle"), type);

	double share_pct = 100 * worst->type_time / all_kernel_time(context);
	return raise_finding(context, claim->stake, _("%s alone takes %.0f%% of computing"), type, share_pct);
}

static void find_dominant_operator(struct rule_context *context)
{
	struct kernel_claim claim = claim_kernel_time(context, share_of_dominant_type, 0);
	const struct operator_calls *worst = claim.largest;
	if (!worst)
		return;

	struct finding *finding = raise_dominant_operator(context, &claim);
	add_evidence(context, _("It takes %s a step."), time_text(context, worst->type_time));

	if (worst->category == CATEGORY_FUSED_COMMUNICATION) {
		add_evidence(context, _("It communicates, so that includes waiting for other ranks."));
		change_advice(context, "fused_advice");
	} else if (worst->bound != BOUND_UNKNOWN) {
		add_evidence(context, _("In %s no pipe is more than %.0f%% busy."), type_and_shapes(context, worst),
			     100 * worst->busy);
	} else {
		add_evidence(context, _("The capture has no counters for it, so the stake is for %g%% less time."),
			     threshold(context, "saving_pct"));
	}

	if (is_own_kernel(context, worst) || runs_alone(context, worst))
		change_advice(context, "own_advice");
	else if (worst->bound == BOUND_UNKNOWN && worst->category != CATEGORY_FUSED_COMMUNICATION &&
		 !job_card(context)->on_gpu)
		change_advice(context, "counters_advice");
	show_claimed_shapes(context, finding);
}

/* clang-format off */
const struct rule dominant_operator_rule = {
	.id = "dominant-operator",
	.area = PART_COMPUTING,
	.assumes_speed_up = true,
	.needs = { &needs_kernels },
	.thresholds = { { .key = "share_pct", .value = 30 },
			{ .key = "busy_pct", .value = 80 },
			{ .key = "saving_pct", .value = 50 } },
	.advice = N_("Any gain here counts most. Look at its shapes for needless calls, and for a fused or newer "
		     "version of the operator."),
	.gpu_advice = N_("Any gain here counts most. Look for needless calls, and profile it alone with Nsight "
			 "Compute or rocprof."),
	.other_advice = {
		{ .key = "fused_advice",
		  .text = N_("Compare its time across ranks: the rank where it is shortest arrives last. Balance the "
			     "load on the experts, and overlap dispatch and combine with computing, as with two "
			     "micro-batches.") },
		{ .key = "own_advice",
		  .text = N_("Profile it alone with msprof op, and open the result here: that says which pipe or line "
			     "holds it back.") },
		{ .key = "counters_advice",
		  .text = N_("Any gain here counts most. Capture with profiler_level=Level1 and "
			     "aic_metrics=PipeUtilization, and keep the table of single calls, to see its shapes and "
			     "what holds it back.") },
	},
	.views = { "operators" },
	.find = find_dominant_operator,
};
/* clang-format on */
