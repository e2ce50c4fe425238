#include "findings/stakes.h"

#include <math.h>

#include "analysis/replay/plan.h"
#include "findings/rule_list.h"
#include "wording/replay.h"

/* Where replays are costly, a finding with less than this share of the step keeps its sum. */
#define LEAST_PLANNED_SHARE 0.001

/* A fix that gains less than this share of its sum is off the critical path. */
#define MOST_OFF_PATH_SHARE 0.1

/* What a fix saves alone is worth a sentence if it differs from its stake by this share of the step. */
#define LEAST_TELLING_SHARE 0.01

/* The collectives as the graph has them, whatever steps are in scope. NULL if there are none. */
static const struct collectives *collectives_of_all_steps(struct selection *selection)
{
	struct scope all_steps = *selection->scope;
	all_steps.steps = NULL;
	all_steps.phase = NULL;
	all_steps.window = NULL;

	struct selection fork = selection_fork(selection);
	fork.scope = &all_steps;
	const struct collectives *collectives = collectives_of(&fork, plan_peer_waits(&fork));
	selection_join(selection, &fork);
	return collectives;
}

struct fix *compile_findings(const struct findings *findings, const struct graph *graph, struct selection *selection)
{
	const struct remedy **remedies = allocate(findings->list.count, sizeof(const struct remedy *));
	bool saves_transfers = false;
	for (size_t i = 0; i < findings->list.count; i++) {
		remedies[i] = &findings->list.items[i].remedy;
		saves_transfers |= remedies[i]->saves_transfers;
	}

	const struct collectives *collectives = saves_transfers ? collectives_of_all_steps(selection) : NULL;
	struct fix *fixes = compile_remedies(graph, collectives, remedies, findings->list.count);

	analysis_release(collectives);
	free(remedies);
	return fixes;
}

/* A change to the code reaches uncaptured ranks too, but one that a finding calls slow has a cause of its own. */
static struct scenario starting_scenario(const struct findings *findings, const struct graph *graph)
{
	struct scenario scenario = scenario_new(graph, UNCAPTURED_ALIKE);
	EACH(finding, findings->list)
		EACH(peer, graph->peers)
			if (finding->remedy.action == REMEDY_RANK_ON_TIME && finding->remedy.rank == peer->number)
				set_peer_policy(&scenario, peer, UNCAPTURED_AS_MEASURED);

	return scenario;
}

static void explain_gain(struct rule_context *context, struct finding *finding, double sum)
{
	const char *alone = time_text(context, finding->alone);
	bool differs_alone = fabs(finding->stake - finding->alone) > LEAST_TELLING_SHARE * context->findings->step;
	bool off_path = fmax(finding->stake, finding->alone) < MOST_OFF_PATH_SHARE * sum;

	if (finding->after)
		add_evidence_to(context, finding, _("It pays only after %s is fixed, and saves %s alone."),
				finding->after, alone);
	else if (differs_alone)
		add_evidence_to(context, finding, _("Without the fixes before it in the plan, it saves %s."), alone);

	bool exceeds_sum =
		finding->stake - sum > fmax(MOST_OFF_PATH_SHARE * sum, LEAST_TELLING_SHARE * context->findings->step);
	if (exceeds_sum && finding->area == PART_FREE)
		add_evidence_to(context, finding,
				_("The step gains more than that idle time, as what waits for it moves up too."));

	if (finding->enables && off_path)
		add_evidence_to(context, finding, _("It saves little itself, but %s pays only after it."),
				finding->enables);
	else if (off_path)
		add_evidence_to(context, finding, _("That time is off the critical path, so the step gains little."));

	if (finding->assumed && !off_path)
		add_evidence_to(context, finding, _("The gain rests on an assumed speed-up."));
}

/* `fixes` has one for each finding, and the plan points into it. */
static void adopt_plan(struct rule_context *context, const struct fix *fixes, const struct planned_fix *plan,
		       size_t count)
{
	struct finding *list = context->findings->list.items;
	for (const struct planned_fix *planned = plan; planned < plan + count; planned++) {
		if (!planned->after)
			continue;

		struct finding *finding = &list[planned->fix - fixes];
		struct finding *earlier = &list[planned->after->fix - fixes];
		finding->after = earlier->id;
		earlier->enables = finding->id;
	}

	for (const struct planned_fix *planned = plan; planned < plan + count; planned++) {
		struct finding *finding = &list[planned->fix - fixes];
		double sum = finding->stake;
		finding->stake = planned->added;
		finding->alone = fmax(planned->alone, 0);
		finding->step_after = planned->step_after;
		finding->order = planned->order;
		explain_gain(context, finding, sum);
	}
}

/* A remedy that only takes time away cannot lengthen the step by much. If it does, the graph lacks a dependency. */
static bool is_credible(struct rule_context *context, const struct fix *fixes, const struct planned_fix *plan,
			size_t count, double step)
{
	for (const struct planned_fix *planned = plan; planned < plan + count; planned++) {
		const struct finding *finding = &context->findings->list.items[planned->fix - fixes];
		if (finding->remedy.action != REMEDY_ONLY_SAVES || planned->alone > -MOST_FREE_ERROR * step)
			continue;

		notes_add(&context->selection->table->notes, SEVERITY_INFO, NULL,
			  _("stakes are sums, since the replay makes the step longer when %s is fixed"), finding->id);
		return false;
	}

	return true;
}

static const struct rule *rule_of(const struct finding *finding)
{
	size_t i = 0;
	while (all_rules[i]->id != finding->id)
		i++;

	return all_rules[i];
}

/* `plan` is empty if there is none to adopt. */
static void let_rules_explain(struct rule_context *context, const struct scenario *start, const struct fix *fixes,
			      const struct planned_fix *plan, size_t count)
{
	EACH(finding, context->findings->list) {
		context->rule = rule_of(finding);
		if (!context->rule->after_plan)
			continue;

		const struct fix *fix = &fixes[finding - context->findings->list.items];
		size_t order = 0;
		for (size_t i = 0; i < count; i++)
			if (plan[i].fix == fix)
				order = plan[i].order;

		struct scenario before = scenario_copy(start);
		for (size_t i = 0; i < count; i++)
			if (plan[i].order < order)
				apply_fix(&before, plan[i].fix, 1);

		context->rule->after_plan(context, finding,
					  &(struct plan_place){ .unchanged = start, .before = &before });
		scenario_free(&before);
	}

	context->rule = NULL;
}

/* A step that is replayed with the host starts before its first kernel, and so may be longer than the verdict's. */
static void add_device_step(struct buffer *out, struct rule_context *context, const struct graph *graph, double step)
{
	static const double least_told_ratio = 1.05;

	double on_device = 0;
	for (enum part part = 0; part < PART_COUNT; part++)
		on_device += context->step_parts[part];

	if (graph_has_tier(graph, TIER_HOST) && step > least_told_ratio * on_device)
		buffer_format(out, _("That is the host's step; the device's is %s."), time_text(context, on_device));
}

static void plan_findings(struct rule_context *context, const struct graph *graph)
{
	struct findings *findings = context->findings;
	struct selection *selection = context->selection;
	struct fix *fixes = compile_findings(findings, graph, selection);

	double least_sum = is_costly_to_plan(graph) ? LEAST_PLANNED_SHARE * findings->step : 0;
	VECTOR(struct planned_fix) plan = { 0 };
	for (size_t i = 0; i < findings->list.count; i++) {
		bool negligible = findings->list.items[i].stake < least_sum;
		if (!fix_is_empty(&fixes[i]) && !negligible)
			VECTOR_PUSH(plan, (struct planned_fix){ .fix = &fixes[i] });
	}

	struct scenario start = starting_scenario(findings, graph);
	struct plan_request request = {
		.start = &start,
		.scope = selection->scope,
		.job = selection->job,
		.threads = selection->dataset->options.input.threads,
	};
	double step = plan.count ? plan_fixes(plan.items, plan.count, &request) : NAN;

	bool adopted = step > 0 && is_credible(context, fixes, plan.items, plan.count, step);
	let_rules_explain(context, &start, fixes, plan.items, adopted ? plan.count : 0);

	if (adopted) {
		struct buffer quality = { 0 };
		add_device_step(&quality, context, graph, step);
		add_replay_quality(&quality, graph);
		findings->replay_quality = kept_text(context, &quality);
		findings->step = step;
		adopt_plan(context, fixes, plan.items, plan.count);
	}

	scenario_free(&start);
	free(plan.items);
	fixes_free(fixes, findings->list.count);
}

static bool wants_replay(const struct findings *findings)
{
	EACH(finding, findings->list)
		if (!remedy_is_empty(&finding->remedy) || finding->summed_evidence)
			return true;

	return false;
}

static bool may_replay_now(struct rule_context *context)
{
	return !context->findings->provisional && may_read_now(context, RECORDS_KERNELS) &&
	       may_read_now(context, RECORDS_SPANS) && !job_unwanted(context->selection->job);
}

bool replay_stakes(struct rule_context *context, struct early_graph *early)
{
	if (!wants_replay(context->findings) || !may_replay_now(context))
		return false;

	/* A graph of the data that fits a byte budget would have the wrong critical path. */
	struct table *table = context->selection->table;
	const struct graph *graph = table->deferred_bytes ? NULL : early_graph_wait(early);
	struct table *of_graph = early->fork.table;

	if (table->deferred_bytes || of_graph->deferred_bytes) {
		notes_add(&table->notes, SEVERITY_INFO, NULL, _("stakes are sums until all the data is read"));
	} else if (!graph) {
		notes_add(&table->notes, SEVERITY_INFO, NULL, _("stakes are sums, for want of a replay. %s"),
			  of_graph->problem);
	} else {
		note_replay_limits(&of_graph->notes, graph);
		plan_findings(context, graph);
	}

	return true;
}

void cap_summed_stakes(struct findings *findings)
{
	double room = findings->step;
	double summed = 0;
	EACH(finding, findings->list) {
		if (finding->order)
			room -= finding->stake;
		else if (isfinite(finding->stake))
			summed += finding->stake;
	}

	bool too_much = summed > 0 && summed > room;
	if (!too_much)
		return;

	EACH(finding, findings->list)
		if (!finding->order)
			finding->stake = floor(finding->stake * fmax(room, 0) / summed);
}
