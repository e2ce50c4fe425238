/* The rule on a cross-entropy that is written as many kernels over the logits. */
#include <math.h>

#include "analysis/operators/tensors.h"
#include "base/text.h"
#include "findings/compute_facts.h"
#include "findings/model_facts.h"

/* A kernel reads or writes all the logits if it takes this share of the time of the slowest one in the loss. */
#define LEAST_SWEEP_SHARE 0.2

/* The loss on the stage that has most of it. Times are ns per step and rank of that stage. */
struct loss {
	int64_t stage;
	double time, head_time, stage_time;

	const struct group *slowest; /* by its mean */
	double sweep_time, sweep_calls; /* of the kernels over all the logits */
	double least_calls; /* of any one of them, which is how often the loss was taken */
	bool fused;
};

static bool is_in_loss(const struct pivot *pivot, const struct group *group)
{
	return place_of_group(pivot, group).part == MODEL_LOSS;
}

static bool is_sweep(const struct pivot *pivot, const struct group *group, const struct loss *loss)
{
	double least_mean = LEAST_SWEEP_SHARE * (double)tally_mean(&loss->slowest->tally);

	return is_in_loss(pivot, group) && (double)tally_mean(&group->tally) >= least_mean;
}

static const struct group *slowest_in_loss(const struct pivot *pivot)
{
	const struct group *slowest = NULL;
	EACH(group, pivot->groups)
		if (is_in_loss(pivot, group) && (!slowest || tally_mean(&group->tally) > tally_mean(&slowest->tally)))
			slowest = group;

	return slowest;
}

static struct loss measure_loss(const struct pivot *pivot)
{
	struct loss loss = { .slowest = slowest_in_loss(pivot), .least_calls = INFINITY };
	if (!loss.slowest)
		return loss;

	/* With dynamic shapes one kernel of the loss has many groups, so calls are counted by type and pass. */
	struct sums calls[PASS_COUNT] = { 0 };
	loss.stage = place_of_group(pivot, loss.slowest).stage;

	EACH(group, pivot->groups) {
		struct group_place place = place_of_group(pivot, group);
		if (place.stage != loss.stage)
			continue;

		loss.stage_time += group->per_step;
		loss.time += place.part == MODEL_LOSS ? group->per_step : 0;
		loss.head_time += place.part == MODEL_HEAD ? group->per_step : 0;
		if (!is_sweep(pivot, group, &loss))
			continue;

		const char *type = group->example.texts[SIGNATURE_TYPE];
		loss.sweep_time += group->per_step;
		loss.sweep_calls += (double)group->tally.calls;
		loss.fused |= contains_any(type, "CrossEntropy cross_entropy");
		*sum_for(&calls[place.pass], type) += (double)group->tally.calls;
	}

	for (enum pass pass = 0; pass < PASS_COUNT; pass++) {
		EACH(count, calls[pass].totals)
			loss.least_calls = fmin(loss.least_calls, *count);
		sums_free(&calls[pass]);
	}
	return loss;
}

/* Returns the ns per step and rank, over all stages, that it has charged. */
static double charge_sweeps(struct rule_context *context, const struct pivot *pivot, const struct loss *loss,
			    double share)
{
	double stake = 0;

	EACH(group, pivot->groups) {
		struct operator_calls *calls =
			is_sweep(pivot, group, loss) ? calls_like(context, &group->example) : NULL;
		if (!calls || !calls->group->tally.total)
			continue;

		double in_loss = (double)group->tally.total / (double)calls->group->tally.total;
		double time = fmin(share * in_loss * calls->time, calls->time - calls->claimed);
		charge_calls(context, calls, time);
		stake += time;
	}

	return stake;
}

static void describe_logits(struct rule_context *context, const struct signature *slowest)
{
	enum { FP32_BYTES = 4 };

	struct tensors tensors;
	tensors_parse(&tensors, slowest);
	const struct tensor *logits = &tensors.inputs[0];
	if (logits->rank < 2)
		return;

	int64_t words = logits->dimensions[logits->rank - 1];
	double tokens = logits->elements / (double)words;
	if (logits->element_bytes == FP32_BYTES)
		add_evidence(context, _("The logits are %.0f tokens by %" PRId64 " words, in FP32."), tokens, words);
	else
		add_evidence(context, _("The logits are %.0f tokens by %" PRId64 " words."), tokens, words);
}

static void find_unfused_loss(struct rule_context *context)
{
	const struct pivot *pivot = model_facts(context)->pivot;
	struct loss loss = measure_loss(pivot);
	if (!loss.slowest || loss.fused || 100 * loss.time < threshold(context, "share_pct") * loss.stage_time)
		return;

	double sweeps = loss.sweep_calls / loss.least_calls;
	double fused_sweeps = threshold(context, "fused_sweeps");
	if (sweeps < threshold(context, "least_sweeps") || sweeps <= fused_sweeps)
		return;

	double share = 1 - fused_sweeps / sweeps;
	double stake = charge_sweeps(context, pivot, &loss, share);
	struct finding *finding = raise_finding(context, stake, _("The loss is not fused, and takes %s a step"),
						time_text(context, loss.time));

	add_evidence(context,
		     _("It sweeps over the logits %.0f times; a fused loss would %.0f times, and take about %s."),
		     sweeps, fused_sweeps, time_text(context, loss.time - share * loss.sweep_time));
	describe_logits(context, &loss.slowest->example);
	if (loss.stage != NONE && loss.head_time > 0)
		add_evidence(context, _("With the head's %s, it is %.0f%% of the computing on stage %" PRId64 "."),
			     time_text(context, loss.head_time), 100 * (loss.time + loss.head_time) / loss.stage_time,
			     loss.stage);

	finding->names_part = true;
	finding->group_by = "type,pass";
	narrow_evidence(context, "part", RELATION_EQUAL, model_part_name(MODEL_LOSS));
}

/* clang-format off */
const struct rule unfused_loss_rule = {
	.id = "unfused-loss",
	.area = PART_COMPUTING,
	.assumes_speed_up = true,
	.needs = { &needs_kernels, &needs_parts },
	.thresholds = { { .key = "share_pct", .value = 3 },
			{ .key = "least_sweeps", .value = 4 },
			{ .key = "fused_sweeps", .value = 2 } },
	.advice =
		N_("Take the loss with one kernel in each pass: torch_npu.npu_cross_entropy_loss, on logits that stay "
		   "in BF16. That also frees the memory of the FP32 copies."),
	.gpu_advice = N_("Take the loss with one fused kernel in each pass, on logits that stay in BF16."),
	.other_advice = {
		{ .key = "plain_advice",
		  .text = N_("Take the loss with the framework's fused cross-entropy operator, on logits that stay in "
			     "16 bits.") },
	},
	.views = { "operators" },
	.find = find_unfused_loss,
};
/* clang-format on */
