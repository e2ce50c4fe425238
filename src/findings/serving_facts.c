#include "findings/serving_facts.h"

#include "findings/rule_list.h"
#include "wording/serving.h"

static void gather_serving(struct rule_context *context, struct serving_facts *facts)
{
	struct selection fork = selection_fork(context->selection);
	double factor = threshold_of(context, &latency_outliers_rule, "factor");
	const struct latency *latency = latency_or_refusal(&fork, factor);
	selection_join(context->selection, &fork);
	if (!latency)
		return;

	size_t in_scope = 0;
	EACH(judged, latency->iterations) {
		if (judged->iteration.phase == PHASE_DECODE)
			facts->decode_tokens = MAX(facts->decode_tokens, judged->iteration.tokens);
		if (scope_has_step(context->selection->scope, judged->iteration.split.id))
			in_scope++;
	}

	facts->latency = latency;
	if (latency->inferred)
		context->findings->inferred = (int64_t)(in_scope / latency->rank_count);
}

static void free_serving(struct serving_facts *facts)
{
	analysis_release(facts->latency);
}

DEFINE_FACTS(serving_facts, gather_serving, free_serving);

static bool has_all_iterations(struct rule_context *context)
{
	return serving_facts(context)->latency && !context->selection->scope->steps;
}

const struct need needs_iterations = {
	.lack = N_("the iterations of a serving job"),
	.optional = true,
	.is_met = has_all_iterations,
	.facts = &serving_facts_type,
};
