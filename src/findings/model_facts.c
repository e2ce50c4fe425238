#include "findings/model_facts.h"

#include "base/text.h"
#include "findings/compute_facts.h"

/* A place is named if it has this share of the saving. */
#define LEAST_NAMED_SHARE 0.15

enum { MOST_NAMED_PARTS = 3 };

static void gather_model(struct rule_context *context, struct model_facts *facts)
{
	struct selection fork = selection_fork(context->selection);
	facts->pivot = part_pivot_of(&fork, SIGNATURE_KEYS, *context->chip, may_read_now(context, RECORDS_SPANS));

	/* The compute rules have given the notes on these files, and what a digest lacks is no warning here. */
	notes_free(&fork.table->notes);
	selection_join(context->selection, &fork);

	if (facts->pivot && facts->pivot->totals_only) {
		analysis_release(facts->pivot);
		facts->pivot = NULL;
	}
}

static void free_model(struct model_facts *facts)
{
	analysis_release(facts->pivot);
}

DEFINE_FACTS(model_facts, gather_model, free_model);

static bool has_parts(struct rule_context *context)
{
	return model_facts(context)->pivot != NULL;
}

const struct need needs_parts = {
	.lack = lack_of_single_calls,
	.is_met = has_parts,
	.is_lost_in_digest = is_narrowed_digest,
};

struct place_sums {
	struct sums parts, modules, lines;
	double all;
};

static struct place_sums sum_saving(const struct pivot *pivot, const struct remedy *remedy)
{
	struct place_sums sums = { 0 };

	EACH(group, pivot->groups) {
		double saved = (double)group->tally.total * kernel_share_saved(remedy, group->example.texts);
		if (saved <= 0)
			continue;

		struct group_place place = place_of_group(pivot, group);
		sums.all += saved;
		if (place.part != MODEL_OTHER)
			*sum_for(&sums.parts, model_part_name(place.part)) += saved;
		if (place.module)
			*sum_for(&sums.modules, place.module) += saved;
		if (place.code)
			*sum_for(&sums.lines, place.code) += saved;
	}

	return sums;
}

/* Returns a list such as "loss 62%, head 20%", which is empty if no place has enough. */
static const char *list_places(struct rule_context *context, const struct sums *places, double all, size_t most,
			       bool are_terms)
{
	struct keyed *order = sums_in_order(places);
	struct buffer list = { 0 };

	for (size_t i = 0; i < MIN(places->totals.count, most); i++) {
		const char *place = sums_text(places, order[i].index);
		double share = places->totals.items[order[i].index] / all;
		if (share < LEAST_NAMED_SHARE)
			break;

		buffer_separate(&list, _(", "));
		buffer_format(&list, "%s %.0f%%", are_terms ? _(place) : place, 100 * share);
	}

	free(order);
	return kept_text(context, &list);
}

void add_places_of_kernels(struct rule_context *context, struct finding *finding)
{
	const struct pivot *pivot = model_facts(context)->pivot;
	if (!pivot)
		return;

	struct place_sums sums = sum_saving(pivot, &finding->remedy);
	const char *parts = list_places(context, &sums.parts, sums.all, MOST_NAMED_PARTS, true);
	const char *modules = list_places(context, &sums.modules, sums.all, MOST_NAMED_PARTS, false);
	const char *lines = list_places(context, &sums.lines, sums.all, 1, false);

	if (*parts && !finding->names_part)
		add_evidence_to(context, finding, _("By part: %s."), parts);
	if (*modules)
		add_evidence_to(context, finding, _("By module: %s."), modules);
	if (*lines)
		add_evidence_to(context, finding, _("By line: %s."), lines);

	sums_free(&sums.parts);
	sums_free(&sums.modules);
	sums_free(&sums.lines);
}
