/*
 * Usage: follow-findings PATH
 * Presses Enter and t, as the explorer would, from each finding down. Prints a line for each dead end, and then how
 * many tables it opened.
 */
#include <stdio.h>

#include "analysis/timeline/timeline.h"
#include "base/text.h"
#include "findings/rule_file.h"
#include "view/drill.h"
#include "view/query.h"

enum { DEEPEST_LEVEL = 6, ROWS_OF_EVIDENCE = 3 };

struct walk {
	struct context context;
	struct text_pool *pool;
	int opened, dead_ends;
};

/* Whether the column names the same thing in every view that has it. */
static bool is_shared_key(const char *id)
{
	return list_has("rank step type shapes cause op core pipe", id);
}

static bool has_value(const struct result *result, size_t column, union cell value)
{
	enum unit unit = result->table->columns.items[column].unit;
	for (size_t i = 0; i < result->rows.count; i++)
		if (cell_equal(unit, table_cell(result->table, result->rows.items[i], column), value))
			return true;

	return false;
}

/* As the waits for a rank are, which are calls of other ranks. Then the rows have the value there. */
static bool filters_another_column_by(const struct drill *drill, const char *id)
{
	for (size_t i = 0; i < drill->next.filters.count; i++) {
		const char *column = drill->next.filters.items[i].column;
		if ((text_equal(id, "rank") && text_equal(column, "last")) ||
		    (text_equal(id, "cause") && text_equal(column, "part_cause")))
			return true;
	}

	return false;
}

/* The id of a key of the drill's row that no row of the result has, or NULL. */
static const char *lost_key(const struct drill *drill, const struct result *result)
{
	for (size_t i = 0; i < drill->table->columns.count; i++) {
		const struct column *column = &drill->table->columns.items[i];
		if (!column->id || !column->key || !is_shared_key(column->id))
			continue;

		union cell value = table_cell(drill->table, drill->row, i);
		size_t same = table_column(result->table, column->id);
		if (filters_another_column_by(drill, column->id) || same == NO_COLUMN ||
		    cell_is_missing(column->unit, value))
			continue;

		bool has_no_values = has_value(result, same, cell_missing(column->unit));
		if (!has_value(result, same, value) && !has_no_values)
			return column->id;
	}

	return NULL;
}

/* NULL if the result is worth having opened. */
static const char *fault_of(const struct drill *drill, const struct result *result)
{
	if (result_problem(result))
		return result_problem(result);
	if (!result->rows.count)
		return "no rows";

	if (result->table->shape != SHAPE_SPANS)
		return lost_key(drill, result);

	const struct timeline *timeline = result->table->source.context;
	enum subject_kind subject = drill->next.subject.kind;
	bool names_event = subject != SUBJECT_NONE && subject != SUBJECT_CORE;

	/* A finding asks for the longest wait or gap, if the timeline has any. */
	if (list_has("communication free", drill->next.subject.name ? drill->next.subject.name : "-"))
		return NULL;
	return names_event && timeline->focus == NO_SLICE ? "the timeline lacks the row's event" : NULL;
}

/* The caller frees the result. */
static struct result open_drill(struct walk *walk, struct drill *drill, const char *trail, const char *key)
{
	drill->next.accepts_provisional = false;
	struct result result = query_run(&drill->next, &walk->context, NULL);
	walk->opened++;

	const char *fault = fault_of(drill, &result);
	if (fault) {
		printf("%s, %s to %s: %s\n", trail, key, drill->next.view->name, fault);
		walk->dead_ends++;
	}
	return result;
}

static void press_t(struct walk *walk, const struct drill *start, const char *trail)
{
	struct drill drill = *start;
	drill_to_timeline(&drill);

	/* The explorer does not offer t where there is no file for a timeline. */
	if (view_lack(&timeline_view, &walk->context.dataset->survey, &drill.next.scope) != RECORDS_NONE)
		return;

	struct result result = open_drill(walk, &drill, trail, "t");
	result_free(&result);
}

static void follow_row(struct walk *walk, const struct drill *start, const char *trail, int level)
{
	press_t(walk, start, trail);

	struct drill drill = *start;
	const struct view *view = start->from->view;
	if (level == DEEPEST_LEVEL || !view->open_row || !view->open_row(&drill) || drill.opens_topic)
		return;

	struct result result = open_drill(walk, &drill, trail, "Enter");
	size_t rows = MIN(result.rows.count, level ? 1 : ROWS_OF_EVIDENCE);
	for (size_t i = 0; i < rows; i++) {
		struct drill below = drill_start(&drill.next, result.table, result.rows.items[i], walk->pool);
		const char *longer = intern_format(walk->pool, "%s > %s row %zu", trail, drill.next.view->name, i + 1);
		follow_row(walk, &below, longer, level + 1);
	}
	result_free(&result);
}

static void follow_findings(struct walk *walk)
{
	struct query query = { .view = &findings_view, .unfolded = true };
	struct result findings = query_run(&query, &walk->context, NULL);

	for (size_t i = 0; i < findings.rows.count; i++) {
		size_t row = findings.rows.items[i];
		struct drill start = drill_start(&query, findings.table, row, walk->pool);
		follow_row(walk, &start, table_text_at(findings.table, row, "id"), 0);
	}
	result_free(&findings);
}

int main(int count, char **arguments)
{
	if (count != 2)
		return 2;

	struct dataset_options options = {
		.input.paths = (const char *const *)arguments + 1,
		.input.path_count = 1,
		.input.threads = default_thread_count(),
	};
	struct rules *rules = rules_load(NULL, &(struct notes){ 0 });
	struct walk walk = { .pool = text_pool_new() };
	walk.context = (struct context){
		.dataset = dataset_open(&options, walk.pool, NULL),
		.limits = default_limits,
		.speed_threshold = 0.2,
		.rules = rules,
	};

	follow_findings(&walk);
	printf("%d opened\n", walk.opened);

	dataset_close(walk.context.dataset);
	rules_free(rules);
	text_pool_free(walk.pool);
	return walk.dead_ends ? 1 : 0;
}
