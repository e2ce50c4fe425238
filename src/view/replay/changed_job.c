#include "view/replay/changed_job.h"

#include "wording/replay.h"

bool changed_job_open(struct changed_job *job, const struct request *request)
{
	const struct change_list *texts = &request->query->changes;
	struct graph_options options = { 0 };
	struct buffer refusal = { 0 };
	*job = (struct changed_job){ .request = request };

	for (size_t i = 0; i < texts->count; i++) {
		struct change change;
		if (!parse_change_or_refusal(&change, texts->items[i], request->context->dataset->pool, &refusal)) {
			table_fail(request->table, OUTCOME_USAGE, "%s", buffer_text(&refusal));
			buffer_free(&refusal);
			return false;
		}

		options.with_ranges |= change_needs_ranges(&change);
		VECTOR_PUSH(job->changes, change);
	}

	job->graph = graph_or_refusal(request->selection, options);
	if (!job->graph)
		return false;

	/* The ranks that take a replica's kernels are replayed too. */
	if (job->graph->ranks.count >= request->selection->captures.count + request->selection->unusable)
		request->table->coverage = NULL;
	note_replay_limits(&request->table->notes, job->graph);
	return true;
}

void changed_job_close(struct changed_job *job)
{
	analysis_release(job->graph);
	free(job->changes.items);
}

bool apply_or_refuse(struct changed_job *job, struct scenario *scenario, const struct change *change)
{
	enum change_effect effect = apply_change(scenario, change);
	if (effect != CHANGE_APPLIED)
		refuse_change(job->request->table, change, effect);

	return effect == CHANGE_APPLIED;
}

bool apply_all_changes(struct changed_job *job, struct scenario *scenario)
{
	EACH(change, job->changes)
		if (!apply_or_refuse(job, scenario, change))
			return false;

	return true;
}

bool replay_changed_job(struct changed_job *job, struct replay *replay)
{
	struct scenario scenario = scenario_new(job->graph, UNCAPTURED_AS_MEASURED);
	bool applied = apply_all_changes(job, &scenario);
	if (applied)
		replay_run(replay, &scenario, REPLAY_PINNED);

	scenario_free(&scenario);
	return applied;
}

void caption_replay(const struct changed_job *job, bool names_changes)
{
	struct buffer changes = { 0 };
	EACH(change, job->changes) {
		buffer_separate(&changes, ", ");
		buffer_add(&changes, change->text);
	}

	struct buffer caption = { 0 };
	if (names_changes && changes.length)
		buffer_format(&caption, _("After %s."), buffer_text(&changes));
	add_replay_quality(&caption, job->graph);

	job->request->table->caption = table_take_text(job->request->table, &caption);
	buffer_free(&changes);
}
