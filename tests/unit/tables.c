/* Sorting, filtering and laying out a small table. */
#include <string.h>

#include "output/layout.h"
#include "tests/unit/unit.h"

static struct table *sample(void)
{
	static const struct column columns[] = {
		{ .id = "name", .title = "Name", .help = "", .unit = UNIT_TEXT },
		{ .id = "total_us", .title = "Total", .help = "", .unit = UNIT_TIME },
		{ .id = "ratio", .title = "Ratio", .help = "", .unit = UNIT_REAL },
	};
	static const char *const names[] = { "rank10", "rank2", NULL,
					     "a name that is long enough to need cutting somewhere" };
	static const int64_t totals[] = { 5000000, NONE, 700, 5000000 };
	static const double ratios[] = { -1.5, 0.25, -0.1, 3 };

	struct table *table = table_new(SHAPE_ROWS);
	table_add_columns(table, columns, COUNT_OF(columns));
	for (size_t i = 0; i < COUNT_OF(names); i++) {
		union cell *row = table_add_row(table);
		row[0].text = names[i];
		row[1].integer = totals[i];
		row[2].real = ratios[i];
	}
	return table;
}

/* `want` has a digit for each row. */
static void assert_arranged(const char *sort, const char *filter, const char *want)
{
	struct table *table = sample();
	struct text_pool *pool = text_pool_new();
	struct query query = { .view = &files_view, .sort = sort };
	query.filters.count = filter && condition_parse(query.filters.items, filter, pool);
	struct result result = query_arrange(&query, table);

	char got[8] = "";
	for (size_t i = 0; i < result.rows.count; i++)
		got[i] = (char)('0' + result.rows.items[i]);
	assert_string_equal(result.refusal ? "refused" : got, want);

	result_free(&result);
	table_release(table);
	text_pool_free(pool);
}

TEST(missing_values_sort_last_and_ties_keep_their_order)
{
	assert_arranged("total_us", NULL, "2031");
	assert_arranged("-total_us", NULL, "0321");
}

TEST(text_sorts_naturally_and_negative_reals_by_value)
{
	assert_arranged("name", NULL, "3102");
	assert_arranged("ratio", NULL, "0213");
}

TEST(filters_take_units_and_never_match_missing)
{
	assert_arranged(NULL, "total_us>=5ms", "03");
	assert_arranged(NULL, "total_us<1", "2");
	assert_arranged(NULL, "total_us=", "1");
	assert_arranged(NULL, "name~RANK", "");
	assert_arranged(NULL, "name~rank", "01");
}

TEST(a_filter_that_does_not_suit_is_refused)
{
	assert_arranged(NULL, "total_us>soon", "refused");
	assert_arranged(NULL, "other=1", "refused");
	assert_arranged("other", NULL, "refused");
}

TEST(columns_never_pass_the_width)
{
	struct table *table = sample();
	struct rows rows = rows_all(table);
	struct layout layout = layout_choose(table, NULL);
	layout_measure(&layout, table, rows.items, rows.count);

	for (int width = 1; width < 90; width++)
		for (size_t first = 1; first < 3; first++) {
			layout_fit(&layout, table, width, first);
			int used = -layout.gap;
			EACH(placed, layout.columns)
				used += placed->width ? placed->width + layout.gap : 0;
			assert_in_range(used, 1, width);
		}

	layout_free(&layout);
	free(rows.items);
	table_release(table);
}

TEST(views_and_their_columns_have_distinct_names_and_help)
{
	for (size_t i = 0; i < view_count; i++) {
		const struct view *view = views[i];
		struct dictionary ids = { 0 };
		assert_ptr_equal(view_named(view->name), view);
		for (const struct column *column = view->columns; column && column < view->columns + view->column_count;
		     column++)
			assert_true(!column->id ||
				    (*column->help && dictionary_add_new(&ids, column->id, strlen(column->id))));
		dictionary_free(&ids);
	}
}
