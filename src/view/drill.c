#include "view/drill.h"

#include <inttypes.h>

#include "base/number.h"
#include "base/text.h"
#include "model/calls/call_keys.h"

struct drill drill_start(const struct query *query, const struct table *table, size_t row, struct text_pool *pool)
{
	return (struct drill){
		.table = table,
		.row = row,
		.pool = pool,
		.next = { .scope = query->scope, .topic = query->topic, .accepts_provisional = true },
		.from = query,
	};
}

bool drill_has_row(const struct drill *drill)
{
	return drill->table && drill->row < drill->table->row_count;
}

/* NONE if there is no row, or no such column. */
static int64_t row_integer(const struct drill *drill, const char *id)
{
	return drill_has_row(drill) ? table_integer_at(drill->table, drill->row, id) : NONE;
}

/* NULL if there is no row, or no such column. */
static const char *row_text(const struct drill *drill, const char *id)
{
	return drill_has_row(drill) ? table_text_at(drill->table, drill->row, id) : NULL;
}

static const char *value_label(const struct column *column, const char *value, struct text_pool *pool)
{
	const char *key = language_is_english() ? column->id : _(column->title);
	if (!*value)
		return intern_format(pool, _("no %s"), key);

	const char *shown = column->term ? _(value) : value;
	if (column->unit == UNIT_ID)
		return intern_format(pool, "%s %s", key, shown);
	return shown;
}

void drill_into_as(struct drill *drill, const char *id, const char *next_id)
{
	size_t index = table_column(drill->table, id);
	const struct column *column = &drill->table->columns.items[index];

	struct buffer text = { 0 };
	add_cell_exact(&text, column->unit, table_cell(drill->table, drill->row, index));
	const char *value = intern(drill->pool, buffer_text(&text));
	buffer_free(&text);

	/* A condition that the query has already, or has no room for, adds nothing to the label. */
	struct conditions *filters = &drill->next.filters;
	size_t count_before = filters->count;
	conditions_add(filters, (struct condition){ .column = next_id, .relation = RELATION_EQUAL, .value = value });
	if (filters->count == count_before)
		return;

	const char *label = value_label(column, value, drill->pool);
	drill->label = drill->label ? intern_format(drill->pool, "%s, %s", drill->label, label) : label;
}

void drill_into(struct drill *drill, const char *id)
{
	const struct table *table = drill->table;
	drill_into_as(drill, id, table->columns.items[table_column(table, id)].id);
}

static void drill_into_key_columns(struct drill *drill)
{
	EACH(column, drill->table->columns)
		if (column->key)
			drill_into(drill, column->id);
}

void drill_keep_call_filters(struct drill *drill)
{
	const struct conditions *filters = &drill->from->filters;
	for (size_t i = 0; i < filters->count; i++)
		if (is_call_key(filters->items[i].column))
			conditions_add(&drill->next.filters, filters->items[i]);
}

void drill_into_group(struct drill *drill)
{
	drill_keep_call_filters(drill);
	drill_into_key_columns(drill);

	struct condition computes = { .column = "class",
				      .relation = RELATION_EQUAL,
				      .value = class_name(CLASS_COMPUTE) };
	conditions_add(&drill->next.filters, computes);
}

void drill_into_keys(struct drill *drill)
{
	const struct conditions *filters = &drill->from->filters;
	for (size_t i = 0; i < filters->count; i++)
		if (view_key(drill->from->view, filters->items[i].column))
			conditions_add(&drill->next.filters, filters->items[i]);

	drill_into_key_columns(drill);
}

void drill_to_rank(struct drill *drill)
{
	struct scope *scope = &drill->next.scope;
	scope->name = intern(drill->pool, table_text_at(drill->table, drill->row, "capture"));
	drill->label = scope->name;

	int64_t rank = table_integer_at(drill->table, drill->row, "rank");
	int64_t device = table_integer_at(drill->table, drill->row, "device");
	if (rank != NONE) {
		scope->ranks = intern_format(drill->pool, "%" PRId64, rank);
		drill->label = intern_format(drill->pool, _("rank %s"), scope->ranks);
	} else if (device != NONE) {
		scope->devices = intern_format(drill->pool, "%" PRId64, device);
		drill->label = intern_format(drill->pool, _("device %s"), scope->devices);
	}
}

void drill_to_call(struct drill *drill, int64_t call)
{
	drill->next.view = &call_view;
	drill->next.subject = (struct subject){ .kind = SUBJECT_CALL, .call = call };
	drill->label = intern_format(drill->pool, _("call %s"), subject_text(&drill->next.subject, drill->pool));
}

static bool drill_to_row_calls(struct drill *drill, const struct view *destination)
{
	const struct view *view = drill->from->view;
	if (!drill_has_row(drill) || !view->filter_to_row_calls)
		return false;

	view->filter_to_row_calls(drill);
	drill->next.view = destination;
	if (drill->label)
		drill->label = intern_format(drill->pool, _("%s of %s"), _(destination->title), drill->label);
	return true;
}

bool drill_to_histogram(struct drill *drill)
{
	return drill_to_row_calls(drill, &durations_view);
}

bool drill_to_outliers(struct drill *drill)
{
	return drill_to_row_calls(drill, &outliers_view);
}

void drill_to_window(struct drill *drill, struct interval window)
{
	struct buffer text = { 0 };
	add_fixed(&text, window.start, 3);
	buffer_add(&text, "-");
	add_fixed(&text, window.end, 3);

	drill_to_rank(drill);
	drill->next.view = &operators_view;
	if (row_text(drill, "core")) {
		drill->next.view = &pipes_view;
		drill_into(drill, "core");
	}

	drill->next.scope.window = intern(drill->pool, text.bytes);
	drill->label = intern_format(drill->pool, _("%s us"), text.bytes);
	buffer_free(&text);
}

/* The value that a column is narrowed to, or NULL. */
static const char *filtered_value(const struct conditions *filters, const char *column)
{
	for (size_t i = 0; i < filters->count; i++)
		if (filters->items[i].relation == RELATION_EQUAL && text_equal(filters->items[i].column, column))
			return filters->items[i].value;

	return NULL;
}

struct subject drill_timeline_subject(const struct drill *drill)
{
	enum record_kind needs = drill->from->view->needs;
	const char *core = row_text(drill, "core");
	bool of_kernel = record_kind_info(needs)->family == FAMILY_KERNEL || drill->from->view->shape == SHAPE_SPANS;
	if (!core && of_kernel)
		core = filtered_value(&drill->from->filters, "core");

	if (core && of_kernel) {
		return (struct subject){
			.kind = SUBJECT_CORE,
			.name = intern(drill->pool, core),
			.launch = intern(drill->pool, row_text(drill, "kernel")),
		};
	}

	/* Only the starts of kernels count from the rank's first task, as the timeline does. */
	int64_t start = row_integer(drill, "start_us");
	if (start != NONE && needs == RECORDS_KERNELS)
		return (struct subject){ .kind = SUBJECT_MOMENT, .time = start };

	int64_t step = row_integer(drill, "step");
	if (step != NONE)
		return (struct subject){ .kind = SUBJECT_STEP, .step = step };

	const char *steps_in_scope = drill->next.scope.steps;
	if (steps_in_scope)
		return (struct subject){ .kind = SUBJECT_STEP, .step = strtoll(steps_in_scope, NULL, 10) };

	/* A row of operators leads to its longest call. */
	bool is_of_calls = drill->from->view->filter_to_row_calls != NULL;
	return subject_named(is_of_calls ? intern(drill->pool, row_text(drill, "type")) : NULL);
}

void drill_aim_timeline(struct drill *drill)
{
	int64_t rank = row_integer(drill, "rank");
	if (row_text(drill, "capture"))
		drill_to_rank(drill);
	else if (rank != NONE)
		drill->next.scope.ranks = intern_format(drill->pool, "%" PRId64, rank);

	drill->next.subject = drill_timeline_subject(drill);
}

void drill_to_timeline(struct drill *drill)
{
	const struct view *view = drill->from->view;
	if (view->aim_timeline)
		view->aim_timeline(drill);
	else
		drill_aim_timeline(drill);

	/* The timeline covers the whole capture, and only opens at its subject. */
	struct scope *scope = &drill->next.scope;
	scope->steps = NULL;
	scope->window = NULL;
	scope->phase = NULL;

	drill->next.view = &timeline_view;
	drill->label = NULL;
}

void drill_to_wait(struct drill *drill, int64_t time)
{
	int64_t rank = row_integer(drill, "rank");
	drill->next.view = &timeline_view;
	drill->next.subject = (struct subject){ .kind = SUBJECT_WAIT, .rank = rank, .time = time };
	drill->label = intern_format(drill->pool, _("wait of rank %" PRId64), rank);
	widen_to_all_ranks(&drill->next.scope);
}
