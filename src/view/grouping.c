#include "view/grouping.h"

#include <string.h>

#include "base/text.h"
#include "view/query.h"

struct grouping grouping_start(const struct request *request)
{
	const struct view *view = request->query->view;
	struct table *table = request->table;
	struct grouping grouping = { table, .key_count = view->key_count,
				     .chosen = table->columns.count - view->column_count };
	for (size_t key = 0; key < view->key_count; key++)
		grouping.places[key] = table_column(table, view->keys[key].id);
	for (size_t i = 0; view->filters_before_grouping && i < request->query->filters.count; i++)
		for (size_t key = 0; key < view->key_count; key++) {
			const struct condition *condition = &request->query->filters.items[i];
			if (!text_equal(view->keys[key].id, condition->column))
				continue;
			grouping.tests[grouping.test_count].key = key;
			if (test_prepare(&grouping.tests[grouping.test_count].test, condition, view->keys[key].unit))
				grouping.test_count++;
			else
				table_fail(table, OUTCOME_USAGE, _("\"%s\" is not a value of %s."), condition->value,
					   condition->column);
		}
	table->lead = table_format(table, "%s %s", query_keys(request->query) ? query_keys(request->query) : "",
				   table->lead ? table->lead : "");
	return grouping;
}

size_t grouping_row(struct grouping *grouping, const union cell *keys)
{
	union cell chosen[GROUPING_KEY_LIMIT];
	for (size_t key = 0; key < grouping->key_count; key++)
		if (grouping->places[key] != NO_COLUMN)
			chosen[grouping->places[key]] = keys[key];
	size_t row = dictionary_add(&grouping->known, chosen, grouping->chosen * sizeof(*chosen));
	if (row == grouping->table->row_count)
		memcpy(table_add_row(grouping->table), chosen, grouping->chosen * sizeof(*chosen));
	return row;
}

bool grouping_admits(const struct grouping *grouping, const union cell *keys)
{
	for (size_t i = 0; i < grouping->test_count; i++)
		if (!test_holds(&grouping->tests[i].test, keys[grouping->tests[i].key]))
			return false;
	return true;
}

union cell *grouping_cells(const struct grouping *grouping, size_t row)
{
	return table_row(grouping->table, row) + grouping->chosen;
}

void grouping_finish(struct grouping *grouping, const char *order)
{
	table_sort(grouping->table, order);
	dictionary_free(&grouping->known);
}
