#include "view/query.h"

#include <string.h>

#include "base/suggestion.h"
#include "base/text.h"
#include "model/calls/call_keys.h"

struct query sql_query(const char *statement, struct scope scope)
{
	return (struct query){ .view = &sql_view, .scope = scope, .statement = statement };
}

struct query comparison_query(struct scope scope, struct scope base)
{
	return (struct query){ .view = &diff_view, .scope = scope, .base = base };
}

const char *query_keys(const struct query *query)
{
	return query->group_by ? query->group_by : query->view->default_keys;
}

unsigned query_needs(const struct query *query)
{
	unsigned needs = conditions_need(&query->filters);
	for (enum call_key key = 0; key < KEY_COUNT; key++)
		if (query_keys(query) && list_has(query_keys(query), call_key_columns[key].id))
			needs |= call_key_needs(key);

	return needs;
}

void add_column_ids(struct buffer *out, const struct column *columns, size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (columns[i].id && columns[i].unit != UNIT_BAR)
			buffer_format(out, " %s", columns[i].id);
}

static void refuse_key(struct table *table, const struct view *view, const char *id)
{
	struct buffer known = { 0 };
	add_column_ids(&known, view->keys, view->key_count);
	char *suggestion = suggestion_for(id, strlen(id), known.bytes);

	table_fail(table, OUTCOME_USAGE, _("%s cannot be grouped by %s.%s Its keys are:%s"), view->name, id, suggestion,
		   known.length ? known.bytes : _(" none"));
	free(suggestion);
	buffer_free(&known);
}

/* False, having failed the table, if the query groups by something that is no key of its view. */
static bool add_key_columns(struct table *table, const struct query *query)
{
	const char *list = query_keys(query);
	for (;;) {
		const char *item;
		size_t length = next_item(&list, &item);
		if (!length)
			return true;

		const char *id = table_format(table, "%.*s", (int)length, item);
		const struct column *key = view_key(query->view, id);
		if (!key) {
			refuse_key(table, query->view, id);
			return false;
		}

		if (!query->view->keys_make_a_section && table_column(table, id) == NO_COLUMN)
			table_add_columns(table, key, 1);
	}
}

/* Captures have long names, which say nothing more where ranks tell them apart. */
static void hide_captures(struct table *table, const struct selection *selection)
{
	size_t column = table_column(table, "capture");
	if (column == NO_COLUMN)
		return;

	size_t count = selection->captures.count;
	if (count == 1 || ranks_tell_apart(selection->captures.items, count))
		table->columns.items[column].hidden = true;
}

static void fill_table(const struct request *request)
{
	const struct view *view = request->query->view;
	if (!add_key_columns(request->table, request->query))
		return;
	table_add_columns(request->table, view->columns, view->column_count);

	struct selection *selection = request->selection;
	bool opened = view->needs == RECORDS_NONE ? selection_open_all(selection) : selection_open(selection);
	if (opened)
		view->build(request);
}

struct result query_run(const struct query *query, const struct context *context, const struct job *job)
{
	enum language callers_language = language_use(query->language);
	const struct view *view = query->view;
	const struct record_kind_info *records = record_kind_info(view->needs);

	struct table *table = table_new(view->shape);
	table->root = context->dataset->survey.root;
	table->lead = view->lead;

	struct selection selection = {
		.dataset = context->dataset,
		.scope = &query->scope,
		.job = job,
		.table = table,
		.byte_budget = query->byte_budget,
		.family = records->family,
		.keeps_gpu_runs = view->lists_runs,
	};
	fill_table(&(struct request){ .context = context, .query = query, .selection = &selection, .table = table });

	if (query->scope.phase && !records->has_phases)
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
	language_use(callers_language);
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

/* NO_COLUMN, having set the refusal, if the table has no such column with values. */
static size_t require_column(struct result *result, const struct query *query, const char *id)
{
	const struct table *table = result->table;
	size_t column = table_column(table, id);
	if (column != NO_COLUMN && table->columns.items[column].unit != UNIT_BAR)
		return column;

	result->refusal = column_refusal(query->view, table, id);
	return NO_COLUMN;
}

static bool builder_applies(const struct view *view, const struct condition *filter)
{
	if (view->filters_before_grouping && view_key(view, filter->column))
		return true;
	return view->filters_calls && is_call_key(filter->column);
}

static void apply_filter(struct result *result, const struct query *query, const struct condition *filter)
{
	if (builder_applies(query->view, filter))
		return;

	size_t column = require_column(result, query, filter->column);
	if (column == NO_COLUMN)
		return;

	struct test test;
	if (test_prepare(&test, filter, result->table->columns.items[column].unit))
		rows_filter(&result->rows, result->table, column, &test);
	else
		result->refusal = format_text(_("\"%s\" is not a value of %s."), filter->value, filter->column);
}

/* The column's id in a sort such as "-total_us", whose minus sign puts the largest first. */
static const char *sorted_id(const char *sort, bool *descending)
{
	*descending = *sort == '-';
	return *descending ? sort + 1 : sort;
}

size_t query_sort_column(const struct query *query, const struct table *table, bool *descending)
{
	const char *sort = query->sort ? query->sort : table->order;
	if (!sort) {
		*descending = false;
		return NO_COLUMN;
	}
	return table_column(table, sorted_id(sort, descending));
}

static void apply_sort(struct result *result, const struct query *query)
{
	if (!query->sort || text_equal(query->sort, result->table->order))
		return;

	bool descending;
	size_t column = require_column(result, query, sorted_id(query->sort, &descending));
	if (column != NO_COLUMN)
		rows_sort(&result->rows, result->table, column, descending);
}

static void fold_rows(struct result *result)
{
	static const struct condition not_set = { .relation = RELATION_UNEQUAL, .value = "true" };
	struct test is_unfolded;
	test_prepare(&is_unfolded, &not_set, UNIT_FLAG);

	size_t count_before = result->rows.count;
	for (size_t i = 0; i < result->table->columns.count; i++)
		if (result->table->columns.items[i].folds)
			rows_filter(&result->rows, result->table, i, &is_unfolded);
	result->folded = count_before - result->rows.count;
}

struct result query_arrange(const struct query *query, struct table *table)
{
	struct result result = { .table = table_retain(table) };
	if (table->outcome != OUTCOME_DONE)
		return result;

	enum language callers_language = language_use(query->language);
	result.rows = rows_all(table);
	for (size_t i = 0; i < query->filters.count && !result.refusal; i++)
		apply_filter(&result, query, &query->filters.items[i]);
	if (query->search)
		rows_filter_text(&result.rows, table, query->search);
	if (!query->unfolded)
		fold_rows(&result);
	if (!result.refusal)
		apply_sort(&result, query);
	language_use(callers_language);

	if (result.refusal)
		result.rows.count = 0;
	else if (query->top)
		result.rows.count = MIN(result.rows.count, query->top);
	return result;
}

/* The filters that shape the table itself, because the view's builder applies them. */
static bool reshapes_table(const struct view *view, const struct condition *filter)
{
	return view->reshaping_filters && starts_with(filter->column, view->reshaping_filters);
}

static struct conditions builder_filters(const struct query *query)
{
	struct conditions applied = { 0 };
	for (size_t i = 0; i < query->filters.count; i++)
		if (builder_applies(query->view, &query->filters.items[i]) ||
		    reshapes_table(query->view, &query->filters.items[i]))
			conditions_add(&applied, query->filters.items[i]);
	return applied;
}

bool change_list_add(struct change_list *changes, const char *change)
{
	if (changes->count == CHANGE_LIMIT)
		return false;

	changes->items[changes->count++] = change;
	return true;
}

static bool same_changes(const struct change_list *a, const struct change_list *b)
{
	if (a->count != b->count)
		return false;

	for (size_t i = 0; i < a->count; i++)
		if (!text_equal(a->items[i], b->items[i]))
			return false;

	return true;
}

bool queries_share_table(const struct query *a, const struct query *b)
{
	if (a->view != b->view || a->language != b->language || !text_equal(query_keys(a), query_keys(b)))
		return false;
	if (!scope_equal(&a->scope, &b->scope) || a->byte_budget != b->byte_budget)
		return false;
	if (!scope_equal(&a->base, &b->base) || a->within != b->within || !same_changes(&a->changes, &b->changes))
		return false;
	if (!conditions_equal(&a->side_filters, &b->side_filters))
		return false;
	if (!subject_equal(&a->subject, &b->subject) || !text_equal(a->path, b->path) ||
	    !text_equal(a->statement, b->statement))
		return false;

	struct conditions filters_of_a = builder_filters(a);
	struct conditions filters_of_b = builder_filters(b);
	return conditions_equal(&filters_of_a, &filters_of_b);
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
