#include "findings/findings.h"

#include <math.h>

#include "base/sort.h"
#include "base/text.h"
#include "findings/model_facts.h"
#include "findings/rule_list.h"
#include "findings/stakes.h"
#include "model/roles.h"

static bool is_single_kernel(const struct rule_context *context)
{
	return context->selection->captures.items[0]->family == FAMILY_KERNEL;
}

static void measure_step(struct rule_context *context)
{
	struct selection fork = selection_fork(context->selection);
	struct splits splits = { .by_iteration = true };
	selection_keep_newest(&fork, RECORDS_STEPS);
	bool known = splits_collect(&splits, &fork, GRAIN_DEVICE);

	double devices = (double)splits.list.count;
	for (enum part part = 0; part < PART_COUNT; part++) {
		double mean = known ? 0 : NAN;
		EACH(split, splits.list)
			mean += (double)split->sum.parts[part] / (double)split->step_count / devices;

		context->step_parts[part] = mean;
		context->findings->step += mean;
	}

	context->has_reported_steps = true;
	EACH(capture, fork.captures)
		context->has_reported_steps &= capture_file(*capture, FILE_STEP_CSV) != NULL;

	free(splits.list.items);
	selection_join(context->selection, &fork);
}

static const char *lack_text(struct rule_context *context, const struct need *need)
{
	if (need->is_lost_in_digest && need->is_lost_in_digest(context))
		return _("the raw data, since a digest does not have it by step or phase");

	if (need->is_lost_in_digest && context->lacks_whole_table)
		return _("a kernel table that is not cut short; leave that rank out with --rank, or parse the capture "
			 "again");

	return _(need->lack);
}

/* A disabled rule's needs are tested too, so that disabling it changes neither the step nor the notes on the data. */
static struct rule_outcome test_needs(struct rule_context *context, const struct rule *rule)
{
	struct rule_outcome outcome = {
		.id = rule->id,
		.area = rule->area,
		.optional = context->selection->dataset->survey.family == FAMILY_HOST,
		.disabled = !rules_enable(context->rules, rule->id),
	};

	bool on_gpu = capture_is_gpu(context->selection->captures.items[0]);
	if (on_gpu && rule->for_ascend) {
		outcome.optional = true;
		outcome.lacks = outcome.disabled ? NULL : _("a capture of an Ascend NPU");
		return outcome;
	}

	EACH_IN_RULE(need, rule->needs, *need) {
		if (need_is_met(context, *need))
			continue;

		if ((*need)->optional || (on_gpu && (*need)->on_ascend))
			outcome.optional = true;
		if (!outcome.lacks && !outcome.disabled)
			outcome.lacks = lack_text(context, *need);
	}

	return outcome;
}

static void run_rule(struct rule_context *context, const struct rule *rule)
{
	struct findings *findings = context->findings;
	struct rule_outcome outcome = test_needs(context, rule);

	if (!outcome.lacks && !outcome.disabled && !job_unwanted(context->selection->job)) {
		size_t count_before = findings->list.count;
		context->rule = rule;
		rule->find(context);
		remedy_free(&context->remedy);
		context->rule = NULL;

		for (size_t i = count_before; i < findings->list.count; i++)
			if (findings->list.items[i].remedy.saves_kernels)
				add_places_of_kernels(context, &findings->list.items[i]);
		outcome.found = (int64_t)(findings->list.count - count_before);
	}

	VECTOR_PUSH(findings->outcomes, outcome);
}

static bool are_needed_after(size_t position, const struct facts_type *facts)
{
	for (size_t i = position + 1; i < all_rule_count; i++) {
		EACH_IN_RULE(need, all_rules[i]->needs, *need) {
			if ((*need)->facts == facts)
				return true;
		}
	}

	return false;
}

/* Facts can be as large as the captures, so those of the rule at `position` go once no later rule needs them. */
static void drop_finished_facts(struct rule_context *context, size_t position)
{
	EACH_IN_RULE(need, all_rules[position]->needs, *need) {
		const struct facts_type *facts = (*need)->facts;
		if (facts && !are_needed_after(position, facts))
			drop_facts(&context->store, facts);
	}
}

static void conclude_rule(struct rule_context *context, const struct rule *rule)
{
	context->rule = rule;
	EACH(finding, context->findings->list)
		if (finding->id == rule->id)
			rule->conclude(context, finding);

	context->rule = NULL;
}

static void run_rules(struct rule_context *context)
{
	for (size_t i = 0; i < all_rule_count; i++) {
		if (all_rules[i]->for_single_kernel == is_single_kernel(context))
			run_rule(context, all_rules[i]);
		drop_finished_facts(context, i);
	}

	for (size_t i = 0; i < all_rule_count; i++)
		if (all_rules[i]->conclude)
			conclude_rule(context, all_rules[i]);
}

static void open_with_summed_evidence(struct rule_context *context)
{
	EACH(finding, context->findings->list) {
		if (!finding->summed_evidence)
			continue;

		const char *rest = finding->evidence;
		finding->evidence = finding->summed_evidence;
		if (rest)
			add_evidence_to(context, finding, "%s", rest);
	}
}

/* Findings without a stake come last. */
static void sort_by_stake(struct findings *findings)
{
	size_t count = findings->list.count;
	struct keyed *order = allocate(count, sizeof(*order));
	for (size_t i = 0; i < count; i++) {
		double stake = findings->list.items[i].stake;
		order[i] = (struct keyed){ .key = isfinite(stake) ? -llround(stake) : 1, .index = i };
	}

	sort_keyed(order, count);
	VECTOR_REORDER(findings->list, order);
	free(order);
}

/* Names every rule that has this lack. */
static void note_lack(const struct findings *findings, const char *lack, struct table *table)
{
	struct buffer ids = { 0 };
	EACH(outcome, findings->outcomes)
		if (text_equal(outcome->lacks, lack)) {
			buffer_separate(&ids, ", ");
			buffer_add(&ids, outcome->id);
		}

	notes_add(&table->notes, SEVERITY_INFO, NULL, _("not checked: %s. That needs %s"), ids.bytes, lack);
	buffer_free(&ids);
}

static void note_lacks(const struct findings *findings, struct table *table)
{
	struct dictionary noted = { 0 };
	EACH(outcome, findings->outcomes) {
		if (!outcome->lacks || outcome->optional)
			continue;

		bool is_new = dictionary_add_new(&noted, outcome->lacks, strlen(outcome->lacks));
		if (is_new)
			note_lack(findings, outcome->lacks, table);
	}

	dictionary_free(&noted);
}

static bool all_rules_lack_data(const struct findings *findings)
{
	EACH(outcome, findings->outcomes)
		if (!outcome->lacks)
			return false;

	return true;
}

bool findings_seek(struct findings *findings, struct selection *selection, struct findings_request request)
{
	struct rule_context context = {
		.findings = findings,
		.selection = selection,
		.rules = request.rules,
		.chip = request.chip,
		.accepts_provisional = request.accepts_provisional,
	};

	if (!is_single_kernel(&context)) {
		findings->role = keep_main_role(selection);
		measure_step(&context);
	}

	struct early_graph early;
	early_graph_start(&early, selection, request.with_replay && !request.accepts_provisional);
	run_rules(&context);
	fact_store_free(&context.store);

	bool replayed = request.with_replay && !context.lacks_whole_table && replay_stakes(&context, &early);
	early_graph_end(&early, replayed ? selection : NULL);
	cap_summed_stakes(findings);
	open_with_summed_evidence(&context);

	sort_by_stake(findings);
	if (findings->provisional)
		return true;

	note_lacks(findings, selection->table);
	if (!all_rules_lack_data(findings))
		return true;

	if (selection->table->deferred_bytes)
		refuse_unread(selection->table);
	else
		table_fail(selection->table, OUTCOME_NO_DATA, _("No rule has the data that it needs."));
	return false;
}

void findings_free(struct findings *findings)
{
	EACH(finding, findings->list)
		remedy_free(&finding->remedy);

	free(findings->list.items);
	free(findings->outcomes.items);
}
