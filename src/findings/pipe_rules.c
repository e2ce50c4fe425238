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

/* The lead of the scalar unit over the busiest of the other pipes. */
static double scalar_lead(struct rule_context *context, const struct operator_calls *calls)
{
	if (calls->bound != BOUND_SCALAR || !is_hot(context, calls))
		return 0;

	double next_busiest = 0;
	for (enum pipe pipe = 0; pipe < PIPE_COUNT; pipe++)
		if (pipe != PIPE_AIC_SCALAR && pipe != PIPE_AIV_SCALAR)
			next_busiest = fmax(next_busiest, tally_ratio(&calls->group->tally, pipe));

	return calls->busy - next_busiest;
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
}

const struct rule scalar_bound_rule = {
	.id = "scalar-bound",
	.area = PART_COMPUTING,
	.assumes_speed_up = true,
	.needs = { &needs_kernels, &needs_pipe_ratios },
	.thresholds = { { .key = "type_share_pct", .value = 1 } },
	.advice =
		N_("The kernel spends its time on addresses and branches. Make the last dimension long and a multiple "
		   "of 32 bytes, pass contiguous tensors, and avoid gathering or scattering single elements."),
	.views = { "operators" },
	.find = find_scalar_bound,
};

static double share_moving_data(struct rule_context *context, const struct operator_calls *calls)
{
	if (calls->bound != BOUND_MEMORY || 100 * calls->busy < threshold(context, "busy_pct"))
		return 0;
	if (!is_hot(context, calls))
		return 0;

	/* A large matmul's loads are always busy; only one with few FLOPs to a byte waits for them. */
	bool few_flops = calls->efficiency.intensity < threshold_of(context, &low_mfu_rule, "least_intensity");
	if (category_uses_cube(calls->category) && !few_flops)
		return 0;

	return threshold(context, "saving_pct") / 100;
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
}

const struct rule memory_bound_rule = {
	.id = "memory-bound",
	.area = PART_COMPUTING,
	.assumes_speed_up = true,
	.needs = { &needs_kernels, &needs_pipe_ratios },
	.thresholds = { { .key = "type_share_pct", .value = 1 },
			{ .key = "busy_pct", .value = 80 },
			{ .key = "saving_pct", .value = 50 } },
	.advice = N_("Move fewer bytes: use BF16 or FP16 in place of FP32 (torch.autocast), work in place, and fuse "
		     "neighbours, as a fused loss or optimizer does. For a matmul with few rows, use a larger batch or "
		     "quantised weights."),
	.views = { "operators" },
	.find = find_memory_bound,
};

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

static double share_of_dominant_type(struct rule_context *context, const struct operator_calls *calls)
{
	if (100 * calls->type_time < threshold(context, "share_pct") * all_kernel_time(context))
		return 0;

	if (calls->bound != BOUND_UNKNOWN && calls->category != CATEGORY_FUSED_COMMUNICATION)
		return 1 - 100 * calls->busy / threshold(context, "busy_pct");

	/* Stock cube operators are meant to dominate, and count only if their pipes are seen to idle. */
	if (runs_alone(context, calls) || is_stock_cube_operator(calls))
		return 0;

	return 1;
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
	}

	show_claimed_shapes(context, finding);
}

const struct rule dominant_operator_rule = {
	.id = "dominant-operator",
	.area = PART_COMPUTING,
	.assumes_speed_up = true,
	.needs = { &needs_kernels },
	.thresholds = { { .key = "share_pct", .value = 30 }, { .key = "busy_pct", .value = 80 } },
	.advice = N_("Any gain here counts most. Look at its shapes for needless calls, try a fused or newer version "
		     "of the operator, and profile it alone with msprof op."),
	.gpu_advice = N_("Any gain here counts most. Look at its shapes for needless calls, try a fused or newer "
			 "version of the kernel, and profile it alone with Nsight Compute or rocprof."),
	.other_advice = { { .key = "fused_advice",
			    .text = N_("Compare its time across ranks: the rank where it is shortest arrives last. "
				       "Balance the load on the experts, and overlap dispatch and combine with "
				       "computing, as with two micro-batches.") } },
	.views = { "operators" },
	.find = find_dominant_operator,
};
