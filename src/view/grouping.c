#include "view/grouping.h"

#include <string.h>

#include "base/text.h"
#include "view/query.h"

/* Does nothing for a condition that is not on a key. */
static void add_test(struct grouping *grouping, const struct view *view, const struct condition *condition)
{
	const struct column *key = view_key(view, condition->column);
	if (!key)
		return;

	struct key_test *next = &grouping->tests[grouping->test_count];
	next->key = (size_t)(key - view->keys);
	if (test_prepare(&next->test, condition, key->unit))
		grouping->test_count++;
	else
		table_fail(grouping->table, OUTCOME_USAGE, _("\"%s\" is not a value of %s."), condition->value,
			   condition->column);
}

static void lead_with_keys(struct table *table, const char *keys)
{
	const char *columns = table->lead ? table->lead : "";
	table->lead = table_format(table, "%s %s", keys ? keys : "", columns);
}

struct grouping grouping_start(const struct request *request)
{
	const struct query *query = request->query;
	const struct view *view = query->view;
	struct table *table = request->table;
	struct grouping grouping = {
		.table = table,
		.key_count = view->key_count,
		.chosen = table->columns.count - view->column_count,
	};

	for (size_t key = 0; key < view->key_count; key++)
		grouping.places[key] = table_column(table, view->keys[key].id);

	if (view->filters_before_grouping)
		for (size_t i = 0; i < query->filters.count; i++)
			add_test(&grouping, view, &query->filters.items[i]);

	lead_with_keys(table, query_keys(query));
	return grouping;
}

bool grouping_has_key(const struct grouping *grouping, size_t key)
{
	return grouping->places[key] != NO_COLUMN;
}

size_t grouping_row(struct grouping *grouping, const union cell *keys)
{
	union cell chosen[GROUPING_KEY_LIMIT];
	for (size_t key = 0; key < grouping->key_count; key++)
		if (grouping_has_key(grouping, key))
			chosen[grouping->places[key]] = keys[key];

	size_t size = grouping->chosen * sizeof(*chosen);
	size_t row = dictionary_add(&grouping->known, chosen, size);
	if (row == grouping->table->row_count)
		memcpy(table_add_row(grouping->table), chosen, size);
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
