/* The columns and folds that the user has chosen in a sheet. */
#include <string.h>

#include "ui/sheet.h"

struct column_choice *sheet_choice(struct sheet *sheet, size_t column)
{
	const char *id = sheet->result.table->columns.items[column].id;
	size_t number = NUMBER_FOR(&sheet->column_ids, id, strlen(id), sheet->choices, (struct column_choice){ 0 });
	return &sheet->choices.items[number];
}

static bool is_visible(const struct table *table, const struct placed *placed, enum visibility visibility)
{
	if (visibility != VISIBLE_BY_DEFAULT)
		return visibility == VISIBLE;
	if (table->columns.items[placed->column].hidden)
		return false;

	return placed->filled || !table->row_count;
}

struct layout sheet_columns(struct sheet *sheet)
{
	struct layout layout = { 0 };

	EACH(placed, sheet->measured.columns) {
		const struct column_choice *choice = sheet_choice(sheet, placed->column);
		placed->whole = choice->whole;
		if (is_visible(sheet->result.table, placed, choice->visibility))
			VECTOR_PUSH(layout.columns, *placed);
	}
	return layout;
}

/* Whether the user has turned the row's fold from how its table has it. Rows are known by their keys. */
static bool *fold_turned(struct sheet *sheet, size_t row)
{
	const struct table *table = sheet->result.table;
	struct buffer key = { 0 };
	buffer_add(&key, "");

	for (size_t i = 0; i < table->columns.count; i++) {
		if (table->columns.items[i].key) {
			add_cell_exact(&key, table->columns.items[i].unit, table_cell(table, row, i));
			buffer_add(&key, "\n");
		}
	}

	size_t number = NUMBER_FOR(&sheet->fold_keys, key.bytes, key.length, sheet->folds_turned, false);
	buffer_free(&key);
	return &sheet->folds_turned.items[number];
}

bool sheet_is_folded(struct sheet *sheet, size_t row)
{
	if (sheet->filter)
		return false;

	bool starts_folded = table_cell(sheet->result.table, row, TREE_FOLDED).integer != 0;
	return starts_folded != *fold_turned(sheet, row);
}

void sheet_turn_fold(struct sheet *sheet, size_t row)
{
	bool *turned = fold_turned(sheet, row);
	*turned = !*turned;
	sheet_lay_out_lines(sheet);
}
