#include "ui/hints.h"

#include "action/parse.h"
#include "findings/findings.h"
#include "ui/actions.h"
#include "ui/runs_screen.h"
#include "ui/timeline_lines.h"
#include "ui/widgets.h"

static const struct table *table_in_use(const struct explorer *explorer)
{
	return explorer_sheet(explorer)->result.table;
}

static const struct view_suggestions *suggestions(const struct explorer *explorer)
{
	return &explorer_sheet(explorer)->query.view->suggests;
}

bool on_first_screen(const struct explorer *explorer)
{
	return explorer->levels.count == 0;
}

static bool in_drill_down(const struct explorer *explorer)
{
	return explorer->levels.count > 0;
}

bool on_top_screen(const struct explorer *explorer)
{
	return on_first_screen(explorer) || on_runs_screen(explorer);
}

bool below_top_screen(const struct explorer *explorer)
{
	return !on_top_screen(explorer);
}

static bool on_verdict(const struct explorer *explorer)
{
	return on_first_screen(explorer) && explorer->wishes.focus == PANE_VERDICT;
}

bool on_any_row(const struct explorer *explorer)
{
	return sheet_row(explorer_sheet(explorer)) != NO_ROW;
}

bool on_table_row(const struct explorer *explorer)
{
	return on_any_row(explorer) && !on_verdict(explorer);
}

bool on_verdict_of_job(const struct explorer *explorer)
{
	const struct dataset *dataset = explorer->context.dataset;
	return on_verdict(explorer) && dataset && dataset->survey.family == FAMILY_JOB;
}

bool on_verdict_of_cluster(const struct explorer *explorer)
{
	enum { MOST_RANKS_IN_SIGHT = 8 };

	return on_verdict_of_job(explorer) && explorer->panes[PANE_RANKS]->result.rows.count > MOST_RANKS_IN_SIGHT;
}

bool on_run(const struct explorer *explorer)
{
	return on_any_row(explorer) && explorer_sheet(explorer)->query.view->lists_runs;
}

bool on_verdict_with_path(const struct explorer *explorer)
{
	return on_verdict(explorer) && sheet_ready(explorer->panes[PANE_PATH]);
}

bool may_have_path(const struct explorer *explorer)
{
	return explorer_wants_path(explorer);
}

bool on_changeable_row(const struct explorer *explorer)
{
	const struct sheet *sheet = sheet_under_cursor(explorer);
	return sheet_row(sheet) != NO_ROW && sheet->query.view->change_of_row;
}

bool on_communication(const struct explorer *explorer)
{
	const struct sheet *sheet = explorer_sheet(explorer);
	const struct timeline *timeline = timeline_of(sheet);
	bool is_of_rank = timeline->owners.items[lane_of_row(timeline, sheet->cursor)->owner].rank != NONE;

	return is_of_rank && slice_of_row(timeline, sheet->cursor)->part == PART_COMMUNICATION;
}

bool has_changes(const struct explorer *explorer)
{
	return explorer->what_if.changes.count > 0;
}

bool on_verdict_with_iterations(const struct explorer *explorer)
{
	const struct table *table = explorer->panes[PANE_FINDINGS]->result.table;
	if (!on_verdict(explorer) || !table)
		return false;

	const struct findings *findings = table->source.context;
	return findings && findings->inferred;
}

bool has_unparsed_captures(const struct explorer *explorer)
{
	struct dataset *dataset = explorer->context.dataset;
	return dataset && count_unparsed(dataset, &explorer->options->scope);
}

bool can_sort(const struct explorer *explorer)
{
	return on_table_row(explorer) && table_in_use(explorer)->shape == SHAPE_ROWS;
}

bool can_group(const struct explorer *explorer)
{
	return query_keys(&explorer_sheet(explorer)->query) != NULL;
}

bool can_filter(const struct explorer *explorer)
{
	return on_table_row(explorer) && !table_in_use(explorer)->flame;
}

bool suggests_next_hot_row(const struct explorer *explorer)
{
	return suggestions(explorer)->next_hot_row;
}

bool suggests_unfolding(const struct explorer *explorer)
{
	return suggestions(explorer)->unfolding && explorer_sheet(explorer)->result.folded;
}

/* Once one row is marked, any view may have the other. */
bool suggests_comparing(const struct explorer *explorer)
{
	return on_any_row(explorer) && (suggestions(explorer)->comparing || explorer->marked.label);
}

bool suggests_flame_graph(const struct explorer *explorer)
{
	return suggestions(explorer)->flame_graph;
}

bool suggests_histogram(const struct explorer *explorer)
{
	return on_any_row(explorer) && suggestions(explorer)->histogram;
}

bool suggests_outliers(const struct explorer *explorer)
{
	return on_any_row(explorer) && suggestions(explorer)->outliers;
}

bool suggests_choosing_phase(const struct explorer *explorer)
{
	return suggestions(explorer)->choosing_phase;
}

bool suggests_what_if(const struct explorer *explorer)
{
	return suggestions(explorer)->what_if || on_verdict_with_path(explorer);
}

bool suggests_timeline(const struct explorer *explorer)
{
	const struct dataset *dataset = explorer->context.dataset;
	if (!on_table_row(explorer) || !dataset)
		return false;
	if (view_lack(&timeline_view, &dataset->survey, &explorer_sheet(explorer)->query.scope) != RECORDS_NONE)
		return false;

	return suggestions(explorer)->timeline || table_column(table_in_use(explorer), "rank") != NO_COLUMN;
}

/* Whether Enter would only narrow the other panes to the row. On a file, it opens the file too. */
static bool enter_chooses_row(const struct explorer *explorer)
{
	if (in_drill_down(explorer))
		return false;

	const struct table *table = table_in_use(explorer);
	size_t row = sheet_row(explorer_sheet(explorer));
	if (table->shape == SHAPE_TREE && !tree_has_children(table, row))
		return false;

	struct narrowing narrowing = narrowing_of(explorer, explorer->wishes.focus, row);
	return narrowing.label && !explorer_is_narrowed_by(explorer, &narrowing);
}

const char *enter_hint(const struct explorer *explorer)
{
	if (!on_any_row(explorer))
		return NULL;
	if (enter_chooses_row(explorer))
		return N_("choose");

	const struct sheet *sheet = explorer_sheet(explorer);
	if (sheet->result.table->flame)
		return N_("zoom");
	if (sheet->query.view->open_row || sheet->result.table->shape == SHAPE_ROWS)
		return N_("open");
	return NULL;
}

const char *escape_hint(const struct explorer *explorer)
{
	if (explorer_sheet(explorer)->filter)
		return N_("clear");
	if (in_drill_down(explorer))
		return on_runs_screen(explorer) ? NULL : N_("back");

	for (size_t i = NARROW_WHO; i < NARROWING_COUNT; i++)
		if (explorer->narrowings[i].label)
			return N_("show all");
	return explorer->narrowings[NARROW_RUN].label ? N_("runs") : NULL;
}

const char *tab_hint(const struct explorer *explorer)
{
	if (explorer_sheet(explorer)->chapter)
		return N_("next");
	return on_first_screen(explorer) ? N_("pane") : NULL;
}
