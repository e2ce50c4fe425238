#include "view/drill.h"

#include <inttypes.h>
#include <string.h>

#include "analysis/calls/call_keys.h"
#include "base/number.h"
#include "base/text.h"

struct drill drill_start(const struct query *query, const struct table *table, size_t row, struct text_pool *pool)
{
	return (struct drill){ table, row, pool, { .scope = query->scope, .topic = query->topic }, query };
}

void drill_into(struct drill *drill, const char *id)
{
	size_t index = table_column(drill->table, id);
	const struct column *column = &drill->table->columns.items[index];
	struct buffer value = { 0 };
	add_cell_exact(&value, column->unit, table_cell(drill->table, drill->row, index));
	struct condition condition = { column->id, RELATION_EQUAL, intern(drill->pool, buffer_text(&value)) };
	size_t known = drill->next.filters.count;
	if (conditions_add(&drill->next.filters, condition) && drill->next.filters.count > known) {
		const char *text = column->term ? _(condition.value) : condition.value;
		if (!value.length)
			text = intern_format(drill->pool, _("no %s"), id);
		else if (column->unit == UNIT_ID)
			text = intern_format(drill->pool, "%s %s", id, text);
		drill->label = drill->label ? intern_format(drill->pool, "%s, %s", drill->label, text) : text;
	}
	buffer_free(&value);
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
	EACH(column, drill->table->columns)
		if (column->key)
			drill_into(drill, column->id);
	conditions_add(&drill->next.filters, (struct condition){ "class", RELATION_EQUAL, class_name(CLASS_COMPUTE) });
}

void drill_to_rank(struct drill *drill)
{
	struct scope *scope = &drill->next.scope;
	int64_t rank = table_integer_at(drill->table, drill->row, "rank");
	int64_t device = table_integer_at(drill->table, drill->row, "device");
	drill->label = scope->name = intern(drill->pool, table_text_at(drill->table, drill->row, "capture"));
	if (rank != NONE) {
		scope->ranks = intern_format(drill->pool, "%" PRId64, rank);
		drill->label = intern_format(drill->pool, _("rank %s"), scope->ranks);
	} else if (device != NONE) {
		scope->devices = intern_format(drill->pool, "%" PRId64, device);
		drill->label = intern_format(drill->pool, _("device %s"), scope->devices);
	}
}

void drill_into_keys(struct drill *drill)
{
	const struct query *from = drill->from;
	for (size_t i = 0; i < from->filters.count; i++)
		for (size_t key = 0; key < from->view->key_count; key++)
			if (text_equal(from->view->keys[key].id, from->filters.items[i].column))
				conditions_add(&drill->next.filters, from->filters.items[i]);
	EACH(column, drill->table->columns)
		if (column->key)
			drill_into(drill, column->id);
}

void drill_to_timeline(struct drill *drill)
{
	const struct table *table = drill->table;
	const struct view *view = drill->from->view;
	struct scope *scope = &drill->next.scope;
	bool has_row = table && drill->row < table->row_count,
	     calls = view == &collective_calls_view || view == &arrivals_view;
	int64_t rank = has_row ? table_integer_at(table, drill->row, "rank") : NONE,
		step = has_row ? table_integer_at(table, drill->row, "step") : NONE;
	int64_t start =
		has_row && view->needs == RECORDS_KERNELS ? table_integer_at(table, drill->row, "start_us") : NONE;
	struct buffer item = { 0 };
	if (has_row && table_text_at(table, drill->row, "capture"))
		drill_to_rank(drill);
	else if (rank != NONE && view != &stragglers_view && !calls)
		scope->ranks = intern_format(drill->pool, "%" PRId64, rank);
	if (has_row && record_kind_info(view->needs)->family == FAMILY_KERNEL &&
	    table_text_at(table, drill->row, "core")) {
		const char *kernel = table_text_at(table, drill->row, "kernel");
		buffer_format(&item, "%s%s%s", kernel ? kernel : "", kernel ? "/" : "",
			      table_text_at(table, drill->row, "core"));
	} else if (has_row && calls) {
		const char *name = table_text_at(table, drill->row, "name");
		int64_t last = table_integer_at(table, drill->row, "last");
		buffer_add_bytes(&item, name, strcspn(name, "#"));
		scope->name = NULL;
		if (rank != NONE && last != NONE && last != rank)
			scope->ranks = intern_format(drill->pool, "%" PRId64 ",%" PRId64, rank, last);
	} else if (view == &iterations_view && has_row) {
		buffer_format(&item, "step %" PRId64, table_integer_at(table, drill->row, "index"));
	} else if (start != NONE) {
		add_fixed(&item, start, 3);
	} else if (step != NONE || scope->steps) {
		buffer_format(&item, "step %" PRId64, step == NONE ? (int64_t)strtoll(scope->steps, NULL, 10) : step);
	}
	scope->steps = scope->window = scope->phase = NULL;
	drill->next.view = &timeline_view;
	drill->next.item = view == &gap_view ? drill->from->item : intern(drill->pool, item.bytes);
	drill->label = NULL;
	buffer_free(&item);
}
