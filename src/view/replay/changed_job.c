#include "view/replay/changed_job.h"

#include "analysis/replay/what_if.h"
#include "base/text.h"
#include "wording/pipeline.h"
#include "wording/replay.h"

/* The ranks that take a replica's kernels are replayed too. */
static void widen_coverage(const struct changed_job *job)
{
	const struct selection *selection = job->request->selection;
	if (job->graph->ranks.count >= selection->captures.count + selection->unusable)
		selection->table->coverage = NULL;
}

bool changed_job_open(struct changed_job *job, const struct request *request, unsigned needs)
{
	const struct change_list *texts = &request->query->changes;
	struct graph_options options = { .needs = needs };
	struct buffer refusal = { 0 };
	*job = (struct changed_job){ .request = request };

	for (size_t i = 0; i < texts->count; i++) {
		struct change change;
		if (!parse_change_or_refusal(&change, texts->items[i], request->context->dataset->pool, &refusal)) {
			table_fail(request->table, OUTCOME_USAGE, "%s", buffer_text(&refusal));
			buffer_free(&refusal);
			return false;
		}

		options.needs |= conditions_need(&change.conditions);
		VECTOR_PUSH(job->changes, change);
	}

	job->graph = graph_or_refusal(request->selection, options);
	if (!job->graph)
		return false;

	widen_coverage(job);
	note_replay_limits(&request->table->notes, job->graph);
	return true;
}

bool measured_job_open(struct changed_job *job, const struct request *request)
{
	if (request->query->changes.count)
		return changed_job_open(job, request, 0);

	*job = (struct changed_job){ .request = request,
				     .graph = graph_of(request->selection, (struct graph_options){ 0 }) };
	if (!job->graph)
		return false;

	note_replay_coverage(&request->table->notes, job->graph);
	widen_coverage(job);
	return true;
}

void changed_job_close(struct changed_job *job)
{
	if (job->fixes)
		fixes_free(job->fixes, job->findings.list.count);

	findings_free(&job->findings);
	analysis_release(job->graph);
	free(job->changes.items);
}

/* Only the findings' ids and remedies outlast this, since their other texts belong to the fork's table. */
static void compile_fixes(struct changed_job *job)
{
	const struct context *context = job->request->context;
	struct selection *selection = job->request->selection;

	/* The graph has narrowed the request's selection to the ranks that have kernel tables. */
	struct selection fork = selection_fork(selection);
	fork.captures.count = 0;
	fork.unusable = 0;

	if (selection_open(&fork)) {
		struct selection for_rules = selection_fork(&fork);
		findings_seek(&job->findings, &for_rules,
			      (struct findings_request){ .rules = context->rules, .chip = &context->chip });
		selection_join(&fork, &for_rules);
	}

	job->fixes = compile_findings(&job->findings, job->graph, &fork);
	selection_join(selection, &fork);
}

static enum change_effect apply_findings(struct changed_job *job, struct scenario *scenario,
					 const struct change *change)
{
	if (!job->fixes)
		compile_fixes(job);

	enum change_effect effect = CHANGE_MATCHES_NOTHING;
	for (size_t i = 0; i < job->findings.list.count; i++) {
		if (text_equal(job->findings.list.items[i].id, change->finding) && !fix_is_empty(&job->fixes[i])) {
			apply_fix(scenario, &job->fixes[i], 1 - 1 / change->speed);
			effect = CHANGE_APPLIED;
		}
	}

	return effect;
}

bool apply_or_refuse(struct changed_job *job, struct scenario *scenario, const struct change *change)
{
	enum change_effect effect =
		change->kind == CHANGE_FINDING ? apply_findings(job, scenario, change) : apply_change(scenario, change);
	if (effect != CHANGE_APPLIED) {
		refuse_change(job->request->table, change, effect, job->graph);
		return false;
	}

	if (changes_pipeline(&scenario->pipeline_change)) {
		struct pipeline pipeline = pipeline_of(job->graph);
		note_pipeline_change(&job->request->table->notes, &scenario->pipeline_change, &pipeline);
	}
	return true;
}

bool apply_all_changes(struct changed_job *job, struct scenario *scenario)
{
	EACH(change, job->changes)
		if (!apply_or_refuse(job, scenario, change))
			return false;

	return true;
}

static void note_disagreement(const struct changed_job *job, const struct scenario *scenario)
{
	struct baseline baseline = baseline_of(job->graph, &job->request->query->scope);
	if (!predict(&baseline, scenario).trusted)
		notes_add(&job->request->table->notes, SEVERITY_WARNING, NULL,
			  _("two replays disagree on the changed step, so take this path as rough; what-if has the "
			    "range"));

	baseline_free(&baseline);
}

bool replay_changed_job(struct changed_job *job, struct replay *replay)
{
	struct scenario scenario = scenario_new(job->graph, UNCAPTURED_AS_MEASURED);
	bool applied = apply_all_changes(job, &scenario);
	if (applied && job->changes.count)
		note_disagreement(job, &scenario);
	if (applied)
		replay_run(replay, &scenario, REPLAY_PINNED);

	scenario_free(&scenario);
	return applied;
}

bool replay_for_path(struct changed_job *job, struct replay *replay)
{
	if (!replay_changed_job(job, replay))
		return false;
	if (!changes_pipeline(&replay->pipeline_change))
		return true;

	table_fail(job->request->table, OUTCOME_NO_DATA,
		   _("Other layers or micro-batches are simulated pass by pass, which gives no critical path. The "
		     "views what-if and schedule have that step."));
	return false;
}

void add_changes_made(struct buffer *out, const struct changed_job *job)
{
	struct buffer changes = { 0 };
	EACH(change, job->changes) {
		buffer_separate(&changes, ", ");
		buffer_add(&changes, change->text);
	}

	if (changes.length)
		buffer_format(out, _("After %s."), buffer_text(&changes));
	buffer_free(&changes);
}

void caption_replay(const struct changed_job *job, bool names_changes)
{
	struct buffer caption = { 0 };
	if (names_changes)
		add_changes_made(&caption, job);
	add_replay_quality(&caption, job->graph);

	job->request->table->caption = table_take_text(job->request->table, &caption);
}
