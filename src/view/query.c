#include "view/query.h"

#include <string.h>

#include "analysis/calls/call_keys.h"
#include "base/suggestion.h"
#include "base/text.h"

const char *query_keys(const struct query *query)
{
	return query->group_by ? query->group_by : query->view->default_keys;
}

void add_column_ids(struct buffer *out, const struct column *columns, size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (columns[i].id && columns[i].unit != UNIT_BAR)
			buffer_format(out, " %s", columns[i].id);
}

static bool add_key_columns(struct table *table, const struct query *query)
{
	const struct view *view = query->view;
	const char *list = query_keys(query), *item;
	for (size_t length; (length = next_item(&list, &item));) {
		size_t key = 0;
		while (key < view->key_count && !item_is(item, length, view->keys[key].id))
			key++;
		if (key == view->key_count) {
			struct buffer known = { 0 };
			add_column_ids(&known, view->keys, view->key_count);
			char *suggestion = suggestion_for(item, length, known.bytes);
			table_fail(table, OUTCOME_USAGE, _("%s cannot be grouped by %s.%s Its keys are:%s"), view->name,
				   table_format(table, "%.*s", (int)length, item), suggestion,
				   known.length ? known.bytes : _(" none"));
			free(suggestion);
			buffer_free(&known);
			return false;
		}
		if (table_column(table, view->keys[key].id) == NO_COLUMN)
			table_add_columns(table, &view->keys[key], 1);
	}
	return true;
}

/* Captures have long names, which say nothing more where ranks tell them apart. */
static void hide_captures(struct table *table, const struct selection *selection)
{
	size_t column = table_column(table, "capture"), count = selection->captures.count;
	if (column != NO_COLUMN && (count == 1 || ranks_tell_apart(selection->captures.items, count)))
		table->columns.items[column].hidden = true;
}

struct result query_run(const struct query *query, const struct context *context, const struct job *job)
{
	const struct view *view = query->view;
	struct table *table = table_new(view->shape);
	struct selection selection = { context->dataset, &query->scope, job, table, query->byte_budget };
	selection.family = record_kind_info(view->needs)->family;
	table->root = context->dataset->survey.root;
	table->lead = view->lead;
	if (add_key_columns(table, query)) {
		table_add_columns(table, view->columns, view->column_count);
		if (view->needs == RECORDS_NONE ? selection_open_all(&selection) : selection_open(&selection))
			view->build(&(struct request){ context, query, &selection, table });
	}
	if (query->scope.phase && !record_kind_info(view->needs)->has_phases)
		notes_add(&table->notes, SEVERITY_WARNING, NULL, _("%s has no iterations, and covers all phases"),
			  view->name);
	if (view->needs != RECORDS_NONE && !view->keys)
		hide_captures(table, &selection);
	if (job_unwanted(job))
		table_fail(table, OUTCOME_CANCELLED, _("Cancelled."));
	selection_close(&selection);
	notes_drop_repeats(&table->notes);
	struct result result = query_arrange(query, table);
	table_release(table);
	return result;
}

char *column_refusal(const struct view *view, const struct table *table, const char *id)
{
	struct buffer known = { 0 };
	add_column_ids(&known, table->columns.items, table->columns.count);
	char *suggestion = suggestion_for(id, strlen(id), known.bytes);
	char *refusal = format_text(_("%s has no column %s.%s Its columns are:%s"), view->name, id, suggestion,
				    buffer_text(&known));
	free(suggestion);
	buffer_free(&known);
	return refusal;
}

static size_t require_column(struct result *result, const struct query *query, const char *id)
{
	const struct table *table = result->table;
	size_t column = table_column(table, id);
	if (column != NO_COLUMN && table->columns.items[column].unit != UNIT_BAR)
		return column;
	result->refusal = column_refusal(query->view, table, id);
	return NO_COLUMN;
}

static bool view_picks(const struct view *view, const char *column)
{
	for (size_t key = 0; view->picks_keys && key < view->key_count; key++)
		if (text_equal(view->keys[key].id, column))
			return true;
	return view->picks_calls && is_call_key(column);
}

static void apply_filter(struct result *result, const struct query *query, const struct condition *condition)
{
	if (view_picks(query->view, condition->column))
		return;
	size_t column = require_column(result, query, condition->column);
	struct test test;
	if (column == NO_COLUMN)
		return;
	if (test_prepare(&test, condition, result->table->columns.items[column].unit))
		rows_filter(&result->rows, result->table, column, &test);
	else
		result->refusal = format_text(_("\"%s\" is not a value of %s."), condition->value, condition->column);
}

size_t query_sort_column(const struct query *query, const struct table *table, bool *descending)
{
	const char *sort = query->sort ? query->sort : table->order;
	*descending = sort && *sort == '-';
	return sort ? table_column(table, sort + *descending) : NO_COLUMN;
}

static void fold_rows(struct result *result)
{
	size_t before = result->rows.count;
	for (size_t i = 0; i < result->table->columns.count; i++)
		if (result->table->columns.items[i].folds)
			rows_filter(&result->rows, result->table, i,
				    &(struct test){ RELATION_UNEQUAL, UNIT_FLAG, "true", { .integer = 1 } });
	result->folded = before - result->rows.count;
}

struct result query_arrange(const struct query *query, struct table *table)
{
	struct result result = { table_retain(table) };
	if (table->outcome != OUTCOME_DONE)
		return result;
	result.rows = rows_all(table);
	for (size_t i = 0; i < query->filters.count && !result.refusal; i++)
		apply_filter(&result, query, &query->filters.items[i]);
	if (query->search)
		rows_filter_text(&result.rows, table, query->search);
	if (!query->unfolded)
		fold_rows(&result);
	if (query->sort && !result.refusal && !text_equal(query->sort, table->order)) {
		bool descending = *query->sort == '-';
		size_t column = require_column(&result, query, query->sort + descending);
		if (column != NO_COLUMN)
			rows_sort(&result.rows, table, column, descending);
	}
	if (query->top || result.refusal)
		result.rows.count = result.refusal ? 0 : MIN(result.rows.count, query->top);
	return result;
}

static bool pick_same_calls(const struct query *a, const struct query *b)
{
	struct conditions on_keys[2] = { 0 };
	for (size_t side = 0; side < 2; side++) {
		const struct conditions *all = side ? &b->filters : &a->filters;
		for (size_t i = 0; i < all->count; i++)
			if (view_picks(a->view, all->items[i].column))
				conditions_add(&on_keys[side], all->items[i]);
	}
	return conditions_equal(&on_keys[0], &on_keys[1]);
}

bool queries_share_table(const struct query *a, const struct query *b)
{
	return a->view == b->view && scope_equal(&a->scope, &b->scope) && scope_equal(&a->base, &b->base) &&
	       a->within == b->within && text_equal(query_keys(a), query_keys(b)) && text_equal(a->path, b->path) &&
	       text_equal(a->item, b->item) && a->byte_budget == b->byte_budget && pick_same_calls(a, b);
}

void result_free(struct result *result)
{
	table_release(result->table);
	free(result->rows.items);
	free(result->refusal);
	*result = (struct result){ 0 };
}

enum outcome result_outcome(const struct result *result)
{
	return result->refusal ? OUTCOME_USAGE : result->table->outcome;
}

const char *result_problem(const struct result *result)
{
	return result->refusal ? result->refusal : result->table->problem;
}
