#include "findings/serving_facts.h"

#include "findings/rule_list.h"

static void gather_serving(struct rule_context *context, struct serving_facts *facts)
{
	struct selection fork = selection_fork(context->selection);
	double factor = threshold_of(context, &latency_outliers_rule, "factor");
	facts->has_iterations = laps_collect(&facts->laps, &fork, factor);
	selection_join(context->selection, &fork);

	size_t in_scope = 0;
	EACH(lap, facts->laps.list) {
		if (lap->iteration.phase == PHASE_DECODE)
			facts->decode_tokens = MAX(facts->decode_tokens, lap->iteration.tokens);
		if (scope_has_step(context->selection->scope, lap->iteration.split.id))
			in_scope++;
	}

	if (facts->has_iterations && facts->laps.inferred)
		context->findings->inferred = (int64_t)(in_scope / facts->laps.rank_count);
}

static void free_serving(struct serving_facts *facts)
{
	free(facts->laps.list.items);
}

DEFINE_FACTS(serving_facts, gather_serving, free_serving);

static bool has_all_iterations(struct rule_context *context)
{
	return serving_facts(context)->has_iterations && !context->selection->scope->steps;
}

const struct need needs_iterations = {
	.lack = N_("the iterations of a serving job"),
	.optional = true,
	.is_met = has_all_iterations,
	.facts = &serving_facts_type,
};
