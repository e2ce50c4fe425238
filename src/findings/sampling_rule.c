/* The rule on a sampler that costs far more than picking the likeliest token. */
#include <math.h>

#include "base/text.h"
#include "findings/compute_facts.h"
#include "findings/model_facts.h"

/* Times are ns per step and rank. */
struct sampling {
	double time, slowest_time;
	const struct operator_calls *slowest;
};

static double time_sampling(const struct pivot *pivot, const struct group *group, const struct operator_calls *calls)
{
	if (place_of_group(pivot, group).part != MODEL_SAMPLING || !calls || !calls->group->tally.total)
		return 0;

	return calls->time * (double)group->tally.total / (double)calls->group->tally.total;
}

static struct operator_calls *sampling_calls(struct rule_context *context, const struct group *group)
{
	bool samples = place_of_group(model_facts(context)->pivot, group).part == MODEL_SAMPLING;

	return samples ? calls_like(context, &group->example) : NULL;
}

static struct sampling measure_sampling(struct rule_context *context)
{
	const struct pivot *pivot = model_facts(context)->pivot;
	struct sampling sampling = { 0 };

	EACH(group, pivot->groups) {
		const struct operator_calls *calls = sampling_calls(context, group);
		double time = time_sampling(pivot, group, calls);
		sampling.time += time;
		if (time > sampling.slowest_time) {
			sampling.slowest_time = time;
			sampling.slowest = calls;
		}
	}

	return sampling;
}

/* Even greedy decoding takes the largest of the logits. Returns the ns per step and rank that it has charged. */
static double charge_sampling(struct rule_context *context)
{
	const struct pivot *pivot = model_facts(context)->pivot;
	double stake = 0;

	EACH(group, pivot->groups) {
		struct operator_calls *calls = sampling_calls(context, group);
		if (!calls || contains_any(calls->texts[SIGNATURE_TYPE], "ArgMax"))
			continue;

		double time = fmin(time_sampling(pivot, group, calls), calls->time - calls->claimed);
		charge_calls(context, calls, time);
		stake += time;
	}

	return stake;
}

static void find_slow_sampling(struct rule_context *context)
{
	struct sampling sampling = measure_sampling(context);
	double share_pct = 100 * sampling.time / all_kernel_time(context);
	if (!sampling.slowest || share_pct < threshold(context, "share_pct"))
		return;

	double stake = charge_sampling(context);
	if (stake < 1)
		return;

	struct finding *finding = raise_finding(context, stake, _("Sampling takes %.0f%% of computing"), share_pct);
	add_evidence(context, _("It takes %s a step, of which %s takes %s. The stake is all but the ArgMax."),
		     time_text(context, sampling.time), type_and_shapes(context, sampling.slowest),
		     time_text(context, sampling.slowest_time));

	finding->names_part = true;
	narrow_evidence(context, "part", RELATION_EQUAL, model_part_name(MODEL_SAMPLING));
}

const struct rule slow_sampling_rule = {
	.id = "slow-sampling",
	.area = PART_COMPUTING,
	.assumes_speed_up = true,
	.needs = { &needs_kernels, &needs_parts },
	.thresholds = { { .key = "share_pct", .value = 8 } },
	.advice = N_("Top-k, top-p and penalties go over the whole vocabulary for each request. Leave them unset where "
		     "the output allows it, and check the defaults in the model's generation_config.json."),
	.views = { "operators" },
	.find = find_slow_sampling,
};
