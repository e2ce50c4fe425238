/* The step that each change would give. */
#include "analysis/replay/what_if.h"

#include <math.h>

#include "base/number.h"
#include "base/text.h"
#include "view/drill.h"
#include "view/replay/changed_job.h"
#include "view/row_change.h"
#include "wording/pipeline.h"

enum {
	CHANGE,
	STEP,
	NEW_STEP,
	SAVED,
	SAVED_SHARE,
	LIMIT,
	LIMIT_SHARE,
	LEAST,
	MOST,
	ON_TIME,
	ERROR,
	UNEXPLAINED,
	BAR,
	RESCHEDULES
};

static const struct column columns[] = {
	[CHANGE] = { .id = "change",
		     .title = N_("Change"),
		     .help = N_("As --change spells it; all is the changes together"),
		     .unit = UNIT_TEXT,
		     .key = true },
	[STEP] = { .id = "step_us",
		   .title = NC_("length", "Step"),
		   .help = N_("The mean step as measured: the host's where that is known, else the device's"),
		   .unit = UNIT_TIME },
	[NEW_STEP] = { .id = "new_step_us",
		       .title = N_("New step"),
		       .help = N_("The mean step with the change"),
		       .unit = UNIT_TIME },
	[SAVED] = { .id = "saved_us",
		    .title = N_("Saves"),
		    .help = N_("Per step; negative for a longer step, and missing where two replays disagree"),
		    .unit = UNIT_TIME,
		    .largest_first = true },
	[SAVED_SHARE] = { .id = "saved_pct",
			  .title = N_("Saves%"),
			  .help = N_("Of the step"),
			  .unit = UNIT_PERCENT,
			  .largest_first = true },
	[LIMIT] = { .id = "limit",
		    .title = N_("Then limited by"),
		    .help = N_("The largest cause on the new critical path"),
		    .unit = UNIT_TEXT,
		    .term = true },
	[LIMIT_SHARE] = { .id = "limit_pct",
			  .title = N_("Limit%"),
			  .help = N_("That cause's share of the new step"),
			  .unit = UNIT_PERCENT },
	[LEAST] = { .id = "least_saved_us",
		    .title = N_("At least"),
		    .help = N_(
			    "The smaller of two replays' answers: with the measured latencies, and with their medians"),
		    .unit = UNIT_TIME },
	[MOST] = { .id = "most_saved_us",
		   .title = N_("At most"),
		   .help = N_("The larger of the two replays' answers"),
		   .unit = UNIT_TIME },
	[ON_TIME] = { .id = "saved_on_time_us",
		      .title = N_("If all on time"),
		      .help = N_("What it saves once the late ranks that were not captured are on time"),
		      .unit = UNIT_TIME,
		      .largest_first = true },
	[ERROR] = REPLAY_ERROR_COLUMN,
	[UNEXPLAINED] = { .id = "unexplained_pct",
			  .title = N_("Unexplained%"),
			  .help = N_("The share of the unchanged critical path that no recorded call accounts for"),
			  .unit = UNIT_PERCENT,
			  .hidden = true },
	[BAR] = { .id = "bar", .title = "", .help = N_("What it saves"), .unit = UNIT_BAR, .parts = { "saved_pct" } },
	[RESCHEDULES] = { .id = NULL, .title = "", .help = "", .unit = UNIT_FLAG, .hidden = true },
};

static const char all_changes[] = "all";

static void add_row(struct table *table, struct baseline *baseline, const struct scenario *scenario, const char *change)
{
	struct prediction prediction = predict(baseline, scenario);
	double new_step = baseline->step - prediction.saved;
	union cell *row = table_add_row(table);

	row[CHANGE].text = change;
	row[RESCHEDULES].integer = changes_pipeline(&scenario->pipeline_change);
	row[STEP].integer = rounded(baseline->step);
	row[LEAST].integer = rounded(prediction.least_saved);
	row[MOST].integer = rounded(prediction.most_saved);
	row[ERROR].real = 100 * baseline->graph->quality.free_error;
	row[UNEXPLAINED].real = 100 * baseline->graph->quality.unexplained;

	if (!prediction.trusted) {
		notes_add(&table->notes, SEVERITY_WARNING, NULL,
			  _("%s has no answer, for it saves %s in one replay and %s in the other"), change,
			  duration_text(table, row[LEAST].integer), duration_text(table, row[MOST].integer));
		return;
	}

	row[NEW_STEP].integer = rounded(new_step);
	row[SAVED].integer = rounded(prediction.saved);
	row[SAVED_SHARE].real = 100 * prediction.saved / baseline->step;
	row[ON_TIME].integer = rounded(prediction.saved_on_time);
	if (new_step > 0 && !row[RESCHEDULES].integer) {
		row[LIMIT].text = path_cause_name(prediction.path.largest);
		row[LIMIT_SHARE].real = 100 * prediction.path.times[prediction.path.largest] / new_step;
	}
}

/* The change's text, with the layers of each stage in place of the word "best". */
static const char *spelt_out(const struct changed_job *job, struct baseline *baseline, const struct scenario *scenario,
			     const struct change *change)
{
	struct rescheduling best;
	if (!change->pipeline.best_split)
		return change->text;

	replay_run(&baseline->replay, scenario, REPLAY_PINNED);
	if (!reschedule(&best, &baseline->replay, baseline->scope))
		return change->text;

	struct buffer text = { 0 };
	buffer_add(&text, "layers:");
	add_layer_list(&text, &best.after.shape);
	return table_take_text(job->request->table, &text);
}

static void add_usual_rows(const struct changed_job *job, struct baseline *baseline)
{
	struct text_pool *pool = job->request->context->dataset->pool;
	struct table *table = job->request->table;
	change_texts texts = usual_changes(baseline, pool);

	for (size_t i = 0; i < texts.count && !job_unwanted(job->request->selection->job); i++) {
		struct change change;
		struct scenario scenario = scenario_new(job->graph, UNCAPTURED_AS_MEASURED);
		bool valid = change_parse(&change, texts.items[i], pool) == CHANGE_IS_VALID;
		bool offered = valid && apply_change(&scenario, &change) == CHANGE_APPLIED;

		/* The rank with most of the path need not be slower than its peers, and the split may be the best
		 * already. */
		if (offered && (change.kind == CHANGE_ON_TIME || change.kind == CHANGE_PIPELINE))
			offered = saved_by(baseline, &scenario) > 0;

		if (offered)
			add_row(table, baseline, &scenario, spelt_out(job, baseline, &scenario, &change));
		scenario_free(&scenario);
	}

	free(texts.items);

	/* A change without an answer still has a range. */
	table_sort(table, "-least_saved_us");
}

static void add_asked_rows(struct changed_job *job, struct baseline *baseline)
{
	struct table *table = job->request->table;
	for (size_t i = 0; i < job->changes.count && table->outcome == OUTCOME_DONE; i++) {
		struct scenario alone = scenario_new(job->graph, UNCAPTURED_AS_MEASURED);
		const struct change *change = &job->changes.items[i];
		if (apply_or_refuse(job, &alone, change))
			add_row(table, baseline, &alone, spelt_out(job, baseline, &alone, change));
		scenario_free(&alone);
	}
	if (job->changes.count < 2 || table->outcome != OUTCOME_DONE)
		return;

	struct scenario together = scenario_new(job->graph, UNCAPTURED_AS_MEASURED);
	if (apply_all_changes(job, &together))
		add_row(table, baseline, &together, all_changes);
	scenario_free(&together);
	table->first_row = table->row_count - 1;
}

static void build(const struct request *request)
{
	struct changed_job job;
	if (changed_job_open(&job, request, 0)) {
		struct baseline baseline = baseline_of(job.graph, &request->query->scope);
		if (job.changes.count)
			add_asked_rows(&job, &baseline);
		else
			add_usual_rows(&job, &baseline);

		struct column *shown = request->table->columns.items;
		shown[LEAST].hidden = shown[MOST].hidden = isnan(baseline.free_step);
		shown[ON_TIME].hidden = isnan(baseline.on_time_step);
		caption_replay(&job, false);
		baseline_free(&baseline);
	}

	changed_job_close(&job);
}

/* A row leads to the critical path of the step that it gives, or to its schedule. */
static bool open_row(struct drill *drill)
{
	const char *change = intern(drill->pool, table_text_at(drill->table, drill->row, "change"));
	bool reschedules = table_cell(drill->table, drill->row, RESCHEDULES).integer;
	drill->next.view = reschedules ? &schedule_view : &critical_path_view;
	drill->label = change;

	if (text_equal(change, all_changes))
		drill->next.changes = drill->from->changes;
	else
		change_list_add(&drill->next.changes, change);
	return true;
}

const struct view what_if_view = {
	.name = "what-if",
	.title = N_("What if"),
	.help = N_("The step that each change would give, by a replay; without changes, the usual ones, best first"),
	.needs = RECORDS_KERNELS,
	.columns = columns,
	.column_count = COUNT_OF(columns),
	.lead = "change step_us new_step_us saved_us saved_pct limit saved_on_time_us bar",
	.takes_changes = true,
	.build = build,
	.open_row = open_row,
	.change_of_row = change_as_listed,
};
