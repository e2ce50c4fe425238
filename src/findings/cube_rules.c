/* Rules on how matmuls and attention fit the cores. */
#include <math.h>

#include "base/text.h"
#include "findings/compute_facts.h"
#include "findings/rule_list.h"
#include "findings/serving_facts.h"
#include "wording/operators.h"

static bool is_brief(const struct rule_context *context, const struct operator_calls *calls)
{
	return calls->mean < brief_call_ns(context);
}

static double memory_gbps(struct rule_context *context)
{
	int64_t of_chip = compute_facts(context)->pivot->chip.gbps;
	return of_chip ? (double)of_chip : shared_threshold(context, "memory_gbps");
}

/* How far they lie below the roof: a good MFU, or the memory bandwidth, whichever they would meet first. */
static double headroom(struct rule_context *context, const struct operator_calls *calls)
{
	double of_cube = 100 * calls->efficiency.mfu / shared_threshold(context, "good_mfu_pct");
	if (!isfinite(of_cube) || is_brief(context, calls))
		return 0;

	double of_memory = calls->efficiency.gbps / memory_gbps(context);
	return 1 - fmax(of_cube, of_memory);
}

/* The share that `size` fills of the next multiple of `unit`. */
static double filled_share(int64_t size, double unit)
{
	return (double)size / (ceil((double)size / unit) * unit);
}

static void describe_largest(struct rule_context *context, const struct kernel_claim *claim)
{
	const struct operator_calls *worst = claim->largest;
	struct buffer text = { 0 };
	add_workload_sizes(&text, &worst->efficiency.workload);
	const char *sizes = kept_text(context, &text);

	add_evidence(context, _("%s, %s, takes %s a step at %.1f%% MFU."), type_and_shapes(context, worst), sizes,
		     time_text(context, worst->time), 100 * worst->efficiency.mfu);
	if (claim->groups > 1)
		add_evidence(context, _("All %zu such shapes take %s."), claim->groups,
			     time_text(context, claim->time));
}

/* The length of an operand's rows that are off the boundary, or 0. Shorter rows would only grow by padding. */
static double unaligned_row_bytes(const struct rule_context *context, const struct operator_calls *calls)
{
	const struct workload *workload = &calls->efficiency.workload;
	double boundary = threshold(context, "boundary_bytes");

	for (size_t i = 0; i < COUNT_OF(workload->row_bytes); i++) {
		double bytes = workload->row_bytes[i];
		if (bytes > boundary && fmod(bytes, boundary) > 0)
			return bytes;
	}

	return 0;
}

static double share_lost_to_unaligned_rows(struct rule_context *context, const struct operator_calls *calls)
{
	if (unaligned_row_bytes(context, calls) == 0)
		return 0;

	const struct group *group = calls->group;
	double moved = calls->efficiency.workload.bytes * (double)group->tally.calls / (double)group->rank_count;
	bool moves_enough = moved >= threshold(context, "least_mib") * (double)MIB;
	return moves_enough ? headroom(context, calls) : 0;
}

static void find_cube_alignment(struct rule_context *context)
{
	struct kernel_claim claim = claim_kernel_time(context, share_lost_to_unaligned_rows, 0);
	if (!claim.largest)
		return;

	struct finding *finding = raise_finding(context, claim.stake, _("Matmul rows are not aligned to %g bytes"),
						threshold(context, "boundary_bytes"));
	describe_largest(context, &claim);
	add_evidence(context, _("An operand's rows are %.0f bytes long."), unaligned_row_bytes(context, claim.largest));
	show_claimed_shapes(context, finding);
}

/* clang-format off */
const struct rule cube_alignment_rule = {
	.id = "cube-alignment",
	.area = PART_COMPUTING,
	.assumes_speed_up = true,
	.needs = { &needs_kernels, &needs_shapes, &needs_chip },
	.thresholds = { { .key = "boundary_bytes", .value = 512 }, { .key = "least_mib", .value = 100 } },
	.advice = N_("Pad that dimension to a multiple of 256 elements of 16 bits."),
	.other_advice = {
		{ .key = "megatron_advice",
		  .text = N_("Pad that dimension to a multiple of 256 elements of 16 bits. For the vocabulary, pass "
			     "--make-vocab-size-divisible-by 256.") },
	},
	.views = { "matmuls" },
	.find = find_cube_alignment,
};
/* clang-format on */

static double share_of_attention_padding(struct rule_context *context, const struct operator_calls *calls)
{
	const struct workload *sizes = &calls->efficiency.workload;
	if (calls->category != CATEGORY_ATTENTION || sizes->m == NONE || is_brief(context, calls))
		return 0;

	double unit = threshold(context, "multiple");
	return 1 - filled_share(sizes->m, unit) * filled_share(sizes->n, unit) * filled_share(sizes->k, unit);
}

static void find_attention_alignment(struct rule_context *context)
{
	struct kernel_claim claim = claim_kernel_time(context, share_of_attention_padding, 0);
	if (!claim.largest)
		return;

	const struct workload *sizes = &claim.largest->efficiency.workload;
	struct finding *finding = raise_finding(context, claim.stake, _("Attention sizes are not multiples of %g"),
						threshold(context, "multiple"));
	add_evidence(context,
		     _("%s has head size %" PRId64 " and sequence lengths %" PRId64 " and %" PRId64
		       ". Such calls take %s a step."),
		     claim.largest->texts[SIGNATURE_TYPE], sizes->k, sizes->m, sizes->n,
		     time_text(context, claim.time));
	show_claimed_shapes(context, finding);
}

const struct rule attention_alignment_rule = {
	.id = "attention-alignment",
	.area = PART_COMPUTING,
	.assumes_speed_up = true,
	.needs = { &needs_kernels, &needs_shapes },
	.thresholds = { { .key = "multiple", .value = 128 } },
	.advice = N_(
		"Choose a head size that is a multiple of 128, and pad or pack sequences to a multiple of 128 tokens."),
	.views = { "matmuls" },
	.find = find_attention_alignment,
};

/* 0 for a kind of core that has no blocks. Older chips have one kind of core for cube and vector work. */
static int64_t cores_for(const struct chip *chip, const struct operator_calls *calls)
{
	const char *core = calls->texts[SIGNATURE_CORE];
	if (text_equal(core, "AI_CORE") || text_equal(core, "MIX_AIC"))
		return chip->cube_cores;
	if (text_equal(core, "AI_VECTOR_CORE") || text_equal(core, "MIX_AIV"))
		return chip->vector_cores;

	return 0;
}

/* Whether it is a mixed kernel whose vector blocks fill the vector cores. */
static bool fills_vector_cores(const struct chip *chip, const struct operator_calls *calls)
{
	if (!text_equal(calls->texts[SIGNATURE_CORE], "MIX_AIC") || !chip->vector_cores)
		return false;

	int64_t blocks = signature_blocks(&calls->group->example, SIGNATURE_MIX_BLOCKS);
	return blocks && blocks % chip->vector_cores == 0;
}

static double share_of_idle_cores(struct rule_context *context, const struct operator_calls *calls)
{
	const struct chip *chip = &compute_facts(context)->pivot->chip;
	int64_t cores = cores_for(chip, calls);
	int64_t blocks = signature_blocks(&calls->group->example, SIGNATURE_BLOCKS);
	if (!cores || !blocks || is_brief(context, calls) || fills_vector_cores(chip, calls))
		return 0;

	double idle = 1 - filled_share(blocks, (double)cores);
	return 100 * idle >= threshold(context, "idle_pct") ? idle : 0;
}

static void find_block_dim(struct rule_context *context)
{
	struct kernel_claim claim = claim_kernel_time(context, share_of_idle_cores, 0);
	const struct operator_calls *worst = claim.largest;
	if (!worst)
		return;

	int64_t cores = cores_for(&compute_facts(context)->pivot->chip, worst);
	struct finding *finding = raise_finding(context, claim.stake,
						_("Kernels leave cores idle: Block Dim is no multiple of the cores"));
	add_evidence(context, _("%s runs as %s blocks on %" PRId64 " cores. Such calls take %s a step: %s."),
		     type_and_shapes(context, worst), worst->texts[SIGNATURE_BLOCKS], cores,
		     time_text(context, claim.time), claim.types);

	show_claimed_shapes(context, finding);
	finding->group_by = "type,blocks,shapes";
	if (is_own_kernel(context, worst))
		change_advice(context, "own_advice");
}

/* clang-format off */
const struct rule block_dim_rule = {
	.id = "block-dim",
	.area = PART_COMPUTING,
	.assumes_speed_up = true,
	.needs = { &needs_kernels, &needs_chip },
	.thresholds = { { .key = "idle_pct", .value = 15 } },
	.advice = N_("Give the operator enough work to share out over all cores: a larger batch, or sizes that divide "
		     "evenly."),
	.other_advice = {
		{ .key = "own_advice",
		  .text = N_("Launch the kernel with a multiple of the core count as its Block Dim.") },
	},
	.views = { "operators" },
	.find = find_block_dim,
};
/* clang-format on */

static double share_of_unused_cube(struct rule_context *context, const struct operator_calls *calls)
{
	const char *key = calls->category == CATEGORY_ATTENTION ? "attention_mfu_pct" : "mfu_pct";
	bool low_mfu = 100 * calls->efficiency.mfu < threshold(context, key);
	if (!low_mfu)
		return 0;

	/* One with few FLOPs to a byte has a low MFU by nature, and is left to the rule on memory. */
	bool many_flops = calls->efficiency.intensity >= threshold(context, "least_intensity");
	return many_flops ? headroom(context, calls) : 0;
}

static void find_low_mfu(struct rule_context *context)
{
	struct kernel_claim claim = claim_kernel_time(context, share_of_unused_cube, 0);
	if (!claim.largest)
		return;

	struct finding *finding =
		raise_finding(context, claim.stake, _("%s reaches only %.0f%% of the cube's peak"),
			      brief_type(context, claim.largest), 100 * claim.largest->efficiency.mfu);
	describe_largest(context, &claim);
	show_claimed_shapes(context, finding);
}

/* clang-format off */
const struct rule low_mfu_rule = {
	.id = "low-mfu",
	.area = PART_COMPUTING,
	.assumes_speed_up = true,
	.needs = { &needs_kernels, &needs_shapes, &needs_chip },
	.thresholds = { { .key = "mfu_pct", .value = 30 },
			{ .key = "attention_mfu_pct", .value = 15 },
			{ .key = "least_intensity", .value = 100 } },
	.advice = N_("Make the matmuls larger: use a larger batch, or merge projections that share an input, such as "
		     "Q, K and V."),
	.other_advice = {
		{ .key = "megatron_advice",
		  .text = N_("Make the matmuls larger: raise --micro-batch-size, or lower "
			     "--tensor-model-parallel-size.") },
	},
	.views = { "matmuls" },
	.find = find_low_mfu,
};
/* clang-format on */

/* The share of their time that they lie above a good kernel of their kind. A convolution has only its counters. */
static double shape_headroom(struct rule_context *context, const struct operator_calls *calls)
{
	if (!category_uses_cube(calls->category) || is_brief(context, calls))
		return 0;

	if (calls->bound == BOUND_VECTOR && calls->category != CATEGORY_ATTENTION)
		return 0;
	if (calls->category == CATEGORY_CONVOLUTION)
		return 1 - 100 * tally_ratio(&calls->group->tally, PIPE_AIC_MAC) /
				   shared_threshold(context, "good_mfu_pct");
	if (!(calls->efficiency.intensity >= threshold_of(context, &low_mfu_rule, "least_intensity")))
		return 0;
	if (calls->category == CATEGORY_ATTENTION)
		return 1 - 100 * calls->efficiency.mfu / threshold(context, "attention_mfu_pct");

	return headroom(context, calls);
}

static void describe_convolution(struct rule_context *context, const struct operator_calls *calls)
{
	const struct tally *tally = &calls->group->tally;
	double loading = tally_ratio(tally, PIPE_AIC_MTE2);

	add_evidence(context, _("%s takes %s a step, and its matrix unit works %.0f%% of that."),
		     type_and_shapes(context, calls), time_text(context, calls->time),
		     100 * tally_ratio(tally, PIPE_AIC_MAC));
	if (isfinite(loading))
		add_evidence(context, _("It loads data %.0f%% of the time."), 100 * loading);
	change_advice(context, "convolution_advice");
}

static void find_costliest_shape(struct rule_context *context)
{
	struct operator_calls *costliest = NULL;
	double most = 0;
	EACH(calls, compute_facts(context)->operators) {
		double stake = shape_headroom(context, calls) * calls->time - calls->claimed;
		if (stake >= 1 && stake > most) {
			costliest = calls;
			most = stake;
		}
	}
	if (!costliest)
		return;

	struct kernel_claim claim = claim_one_shape(context, costliest, shape_headroom(context, costliest));
	struct finding *finding = raise_finding(context, claim.stake,
						_("One shape of %s takes %.0f%% of computing, and has room to spare"),
						brief_type(context, costliest), claim.share_pct);
	show_claimed_shapes(context, finding);

	if (costliest->category == CATEGORY_CONVOLUTION) {
		describe_convolution(context, costliest);
		change_view(context, "operators");
		finding->group_by = "type,shapes";
		return;
	}

	bool attends = costliest->category == CATEGORY_ATTENTION;
	describe_largest(context, &claim);
	add_evidence(context, _("A good one reaches %g%%."),
		     attends ? threshold(context, "attention_mfu_pct") : shared_threshold(context, "good_mfu_pct"));
	if (attends)
		change_advice(context, costliest->efficiency.causal ? "causal_advice" : "attention_advice");
}

/* clang-format off */
const struct rule costliest_shape_rule = {
	.id = "costliest-shape",
	.area = PART_COMPUTING,
	.assumes_speed_up = true,
	.needs = { &needs_kernels, &needs_shapes },
	.thresholds = { { .key = "attention_mfu_pct", .value = 50 } },
	.advice = N_("Time that matmul alone with nearby sizes, and with its weight stored transposed; take the "
		     "fastest that the model allows."),
	.other_advice = {
		{ .key = "attention_advice",
		  .text = N_("If the mask is causal, see that the call passes sparse_mode 2 or 3, so that masked "
			     "blocks are skipped. Then time it alone under a newer CANN.") },
		{ .key = "convolution_advice",
		  .text = N_("If its stride equals its kernel size, as in a patch embedding, write it as a reshape "
			     "and a matmul. Otherwise try channel counts that are multiples of 16.") },
		{ .key = "causal_advice",
		  .text = N_("It skips the masked blocks already. Time it alone in the BNSD layout and under a newer "
			     "CANN; if samples are packed, pass their lengths (actual_seq_qlen) so that it skips "
			     "more.") },
	},
	.views = { "matmuls", "operators" },
	.find = find_costliest_shape,
};
/* clang-format on */

static double share_reading_weights(struct rule_context *context, const struct operator_calls *calls)
{
	const struct efficiency *efficiency = &calls->efficiency;
	int64_t rows = efficiency->workload.m;
	if (calls->category != CATEGORY_MATMUL || rows == NONE || rows > serving_facts(context)->decode_tokens)
		return 0;

	bool near_peak = 100 * efficiency->gbps >= threshold(context, "usage_pct") * memory_gbps(context);
	bool few_flops = efficiency->intensity < threshold_of(context, &low_mfu_rule, "least_intensity");
	return near_peak && few_flops ? threshold(context, "saving_pct") / 100 : 0;
}

static void find_decode_bandwidth(struct rule_context *context)
{
	struct kernel_claim claim = claim_kernel_time(context, share_reading_weights, 0);
	const struct operator_calls *worst = claim.largest;
	if (!worst)
		return;

	struct finding *finding = raise_finding(context, claim.stake, _("Decoding is limited by reading the weights"));
	add_evidence(context, _("Its matmuls take %s a step. %s has %" PRId64 " rows, and reads %.0f GB/s."),
		     time_text(context, claim.time), type_and_shapes(context, worst), worst->efficiency.workload.m,
		     worst->efficiency.gbps);
	show_claimed_shapes(context, finding);
}

/* clang-format off */
const struct rule decode_bandwidth_rule = {
	.id = "decode-bandwidth",
	.area = PART_COMPUTING,
	.assumes_speed_up = true,
	.needs = { &needs_kernels, &needs_shapes, &needs_iterations },
	.thresholds = { { .key = "usage_pct", .value = 40 }, { .key = "saving_pct", .value = 50 } },
	.advice = N_("Read the weights once for more tokens, with a larger batch, or quantise them to 8 bits."),
	.other_advice = {
		{ .key = "serving_advice",
		  .text = N_("Read the weights once for more tokens by raising --max-num-seqs, or serve a W8A8 model "
			     "with --quantization ascend (vLLM).") },
	},
	.views = { "matmuls" },
	.find = find_decode_bandwidth,
};
/* clang-format on */
