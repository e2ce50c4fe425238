/* Rules on work that runs as several kernels where one would do. */
#include <math.h>

#include "analysis/operators/tensors.h"
#include "analysis/operators/written_out.h"
#include "base/text.h"
#include "findings/compute_facts.h"
#include "wording/operators.h"

/* Attention */

/* The last two dimensions of attention's scores. */
struct scores {
	int64_t queries, keys;
};

static bool is_batch_matmul(const struct operator_calls *calls)
{
	return calls->category == CATEGORY_MATMUL && contains_any(calls->texts[SIGNATURE_TYPE], "Batch");
}

/* The scores that batched matmuls write, and those that softmaxes read. */
struct score_shapes {
	struct dictionary written, normalised;
};

static void add_scores(struct dictionary *shapes, const struct tensor *tensor)
{
	if (tensor->rank >= 3)
		dictionary_add(shapes, &tensor->dimensions[tensor->rank - 2], sizeof(struct scores));
}

static bool has_scores(const struct dictionary *shapes, const struct tensor *tensor)
{
	return tensor->rank >= 3 &&
	       dictionary_find(shapes, &tensor->dimensions[tensor->rank - 2], sizeof(struct scores)) != NOT_FOUND;
}

static void gather_scores(struct rule_context *context, struct score_shapes *shapes)
{
	struct tensors tensors;

	EACH(calls, compute_facts(context)->operators) {
		bool is_softmax = contains_any(calls->texts[SIGNATURE_TYPE], "Softmax");
		if (!is_softmax && !is_batch_matmul(calls))
			continue;

		tensors_parse(&tensors, &calls->group->example);
		if (is_softmax)
			add_scores(&shapes->normalised, &tensors.inputs[0]);
		else
			add_scores(&shapes->written, &tensors.outputs[0]);
	}
}

static void free_scores(struct score_shapes *shapes)
{
	dictionary_free(&shapes->written);
	dictionary_free(&shapes->normalised);
}

DEFINE_FACTS(score_shapes, gather_scores, free_scores);

/* A fused kernel still multiplies, but never writes the scores out. */
static double share_on_scores(struct rule_context *context, const struct operator_calls *calls)
{
	const struct score_shapes *shapes = score_shapes(context);
	if (!shapes->written.keys.count || !shapes->normalised.keys.count || category_uses_cube(calls->category))
		return 0;

	struct tensors tensors;
	tensors_parse(&tensors, &calls->group->example);
	return has_scores(&shapes->written, &tensors.inputs[0]) && has_scores(&shapes->normalised, &tensors.inputs[0]);
}

static void find_unfused_attention(struct rule_context *context)
{
	struct kernel_claim claim = claim_kernel_time(context, share_on_scores, threshold(context, "share_pct"));
	if (!claim.largest)
		return;

	struct tensors tensors;
	tensors_parse(&tensors, &claim.largest->group->example);
	const struct tensor *scores = &tensors.inputs[0];

	struct finding *finding = raise_finding(context, claim.stake, _("Attention is not fused"));
	add_evidence(context,
		     _("A batched matmul writes scores of %" PRId64 " by %" PRId64 ", and other kernels go over them."),
		     scores->dimensions[scores->rank - 2], scores->dimensions[scores->rank - 1]);
	describe_claim(context, &claim);
	show_claimed_shapes(context, finding);
	finding->names_part = true;
}

/* clang-format off */
const struct rule unfused_attention_rule = {
	.id = "unfused-attention",
	.area = PART_COMPUTING,
	.assumes_speed_up = true,
	.needs = { &needs_kernels, &needs_shapes },
	.thresholds = { { .key = "share_pct", .value = 1 } },
	.advice = N_("Replace the two matmuls and the softmax by torch_npu.npu_fusion_attention. With transformers, "
		     "pass attn_implementation=\"sdpa\"."),
	.other_advice = {
		{ .key = "megatron_advice",
		  .text = N_("Pass --use-flash-attn.") },
		{ .key = "plain_advice",
		  .text = N_("Replace the two matmuls and the softmax by the framework's flash attention operator.") },
	},
	.views = { "operators" },
	.find = find_unfused_attention,
};
/* clang-format on */

/* Sequences */

/* Shares out what each type saves among its calls, charges that, and returns the sum. It frees the savings. */
static double claim_savings_by_type(struct rule_context *context, struct sums *savings)
{
	double stake = 0;
	EACH(calls, compute_facts(context)->operators) {
		double saved = 0;
		if (calls->time > 0)
			saved = *sum_for(savings, calls->texts[SIGNATURE_TYPE]) * calls->time / calls->type_time;

		saved = CLAMP(saved, 0, calls->time - calls->claimed);
		charge_calls(context, calls, saved);
		stake += saved;
	}

	sums_free(savings);
	return stake;
}

/* The sequences that one finding is about. */
struct sequence_sums {
	const struct sequence *costliest;
	size_t count;
	double time, saved;
	struct sums savings; /* by type */
};

static void add_sequence(struct sequence_sums *sums, const struct sequence *sequence)
{
	if (!sums->costliest)
		sums->costliest = sequence;

	sums->count++;
	sums->time += sequence->time;
	sums->saved += sequence_saving(sequence);
	for (size_t i = 0; i < SEQUENCE_MOST; i++)
		*sum_for(&sums->savings, sequence->types[i]) += sequence->saved[i];
}

static const char *types_text(struct rule_context *context, const struct sequence *sequence)
{
	struct buffer types = { 0 };
	add_sequence_types(&types, sequence, ", ");
	return kept_text(context, &types);
}

static void find_written_operator(struct rule_context *context, enum written_out written)
{
	static const struct {
		const char *title, *advice;
	} findings[WRITTEN_OUT_COUNT] = {
		[WRITTEN_NORM] = { .title = N_("RMSNorm is written out as single kernels"), .advice = "advice" },
		[WRITTEN_ROTARY] = { .title = N_("The rotary embedding is written out as single kernels"),
				     .advice = "rotary_advice" },
		[WRITTEN_SWIGLU] = { .title = N_("SwiGLU is written out as single kernels"),
				     .advice = "swiglu_advice" },
	};

	struct sequence_sums sums = { 0 };
	EACH(sequence, compute_facts(context)->sequences->list)
		if (written_out_as(sequence->types) == written)
			add_sequence(&sums, sequence);

	if (!sums.costliest || 100 * sums.saved < threshold(context, "share_pct") * all_kernel_time(context)) {
		sums_free(&sums.savings);
		return;
	}

	double stake = claim_savings_by_type(context, &sums.savings);
	raise_finding(context, stake, "%s", _(findings[written].title));
	add_evidence(context,
		     _("It runs as %s, and takes %s a step. A fused kernel would take about as long as the longest of "
		       "them."),
		     types_text(context, sums.costliest), time_text(context, sums.time));
	change_advice(context, findings[written].advice);
}

static void find_unfused_operators(struct rule_context *context)
{
	for (enum written_out written = 0; written < WRITTEN_OUT_COUNT; written++)
		find_written_operator(context, written);
}

/* clang-format off */
const struct rule unfused_operator_rule = {
	.id = "unfused-operator",
	.area = PART_COMPUTING,
	.for_ascend = true,
	.assumes_speed_up = true,
	.needs = { &needs_single_calls },
	.thresholds = { { .key = "share_pct", .value = 0.2 } },
	.advice = N_("Replace it by torch_npu.npu_rms_norm(x, weight, eps)[0]."),
	.other_advice = {
		{ .key = "megatron_advice",
		  .text = N_("Pass --use-fused-rmsnorm (MindSpeed).") },
		{ .key = "plain_advice",
		  .text = N_("Replace it by the framework's fused operator.") },
		{ .key = "rotary_advice",
		  .text = N_("Replace it by torch_npu.npu_rotary_mul(x, cos, sin).") },
		{ .key = "megatron_rotary_advice",
		  .text = N_("Pass --use-fused-rotary-pos-emb (MindSpeed).") },
		{ .key = "plain_rotary_advice",
		  .text = N_("Replace it by the framework's fused operator.") },
		{ .key = "swiglu_advice",
		  .text = N_("Merge the gate and up projections, and give their output to torch_npu.npu_swiglu(x, "
			     "dim=-1).") },
		{ .key = "megatron_swiglu_advice",
		  .text = N_("Pass --use-fused-swiglu (MindSpeed).") },
		{ .key = "plain_swiglu_advice",
		  .text = N_("Replace it by the framework's fused operator.") },
	},
	.views = { "sequences" },
	.find = find_unfused_operators,
};
/* clang-format on */

static void find_fusible_sequences(struct rule_context *context)
{
	/* A timing loop repeats its kernel on purpose. */
	if (is_audience(context, FOR_BENCHMARK))
		return;

	const struct sequences *sequences = compute_facts(context)->sequences;
	double least_repeats = threshold(context, "repeats") * (double)sequences->rank_count;
	struct sequence_sums sums = { 0 };
	EACH(sequence, sequences->list)
		if ((double)sequence->count > least_repeats && written_out_as(sequence->types) == WRITTEN_OUT_COUNT)
			add_sequence(&sums, sequence);

	double stake = claim_savings_by_type(context, &sums.savings);
	if (!sums.costliest || stake < 1)
		return;

	raise_finding(context, stake, _("Runs of elementwise kernels repeat, and could be fused"));
	add_evidence(context, _("The costliest is %s, which takes %s a step and comes %" PRId64 " times in all."),
		     types_text(context, sums.costliest), time_text(context, sums.costliest->time),
		     sums.costliest->count);
	if (sums.count > 1)
		add_evidence(context, _("In all, %zu different runs repeat."), sums.count);
}

const struct rule fusible_sequence_rule = {
	.id = "fusible-sequence",
	.area = PART_COMPUTING,
	.assumes_speed_up = true,
	.needs = { &needs_single_calls },
	.thresholds = { { .key = "repeats", .value = 5 } },
	.advice = N_("Find the code behind the run, and use a fused operator of torch_npu or a foreach form there, or "
		     "compile that module with torch.compile."),
	.gpu_advice = N_("Replace the run by a fused kernel, or compile that module with torch.compile."),
	.other_advice = { { .key = "plain_advice",
			    .text = N_("Replace the run by a fused operator, or turn on the graph compiler's fusion "
				       "for it.") } },
	.views = { "sequences" },
	.find = find_fusible_sequences,
};
