/* Which of an excerpt's columns an export or a document has. */
#include "base/text.h"
#include "output/output.h"
#include "output/shown_column.h"

static void keep_columns(struct layout *layout, const struct table *table, bool (*wanted)(const struct column *))
{
	size_t kept = 0;

	EACH(placed, layout->columns)
		if (wanted(placed_column(table, placed)))
			layout->columns.items[kept++] = *placed;

	layout->columns.count = kept;
}

static bool holds_data(const struct column *column)
{
	return column->id && column->unit != UNIT_BAR;
}

struct layout exported_columns(const struct excerpt *excerpt)
{
	const struct table *table = excerpt->table;
	struct layout layout = { 0 };

	if (excerpt->columns && !text_equal(excerpt->columns, "all")) {
		layout = layout_choose(table, excerpt->columns);
	} else {
		for (size_t i = 0; i < table->columns.count; i++)
			VECTOR_PUSH(layout.columns, (struct placed){ .column = i });
	}

	keep_columns(&layout, table, holds_data);
	return layout;
}

static bool is_not_prose(const struct column *column)
{
	return !column->prose;
}

struct layout document_columns(const struct excerpt *excerpt)
{
	struct layout layout = layout_choose(excerpt->table, excerpt->columns);

	layout_measure(&layout, excerpt->table, excerpt->rows.items, excerpt->rows.count);
	layout_drop_empty(&layout);
	keep_columns(&layout, excerpt->table, is_not_prose);
	return layout;
}
