#include "table/rows.h"

#include <string.h>

#include "base/number.h"
#include "base/sort.h"
#include "base/text.h"

struct rows rows_all(const struct table *table)
{
	struct rows rows = { allocate(table->row_count, sizeof(*rows.items)), table->row_count };
	for (size_t i = 0; i < rows.count; i++)
		rows.items[i] = (uint32_t)i;
	return rows;
}

static void keep_marked(struct rows *rows, const struct table *table, bool *kept)
{
	int64_t child_depth = 0;
	for (size_t i = rows->count; table->shape == SHAPE_TREE && i--;) {
		int64_t depth = table_cell(table, rows->items[i], TREE_DEPTH).integer;
		kept[i] |= depth < child_depth;
		child_depth = kept[i] ? depth : child_depth;
	}
	size_t count = 0;
	for (size_t i = 0; i < rows->count; i++)
		if (kept[i])
			rows->items[count++] = rows->items[i];
	rows->count = count;
}

void rows_filter(struct rows *rows, const struct table *table, size_t column, const struct test *test)
{
	bool *kept = allocate(rows->count, sizeof(*kept));
	for (size_t i = 0; i < rows->count; i++)
		kept[i] = test_holds(test, table_cell(table, rows->items[i], column));
	keep_marked(rows, table, kept);
	free(kept);
}

static bool text_matches(struct finder *finder, const char *cell)
{
	size_t slot = (uintptr_t)cell / sizeof(int64_t) % COUNT_OF(finder->recent);
	if (finder->recent[slot].cell != cell) {
		finder->recent[slot].cell = cell;
		finder->recent[slot].found = contains_smart_case(cell, finder->text);
	}
	return finder->recent[slot].found;
}

bool finder_matches(struct finder *finder, size_t row)
{
	const struct table *table = finder->table;
	int64_t number = NONE;
	parse_integer(finder->text, &number);
	for (size_t i = 0; i < table->columns.count; i++) {
		const struct column *column = &table->columns.items[i];
		if (column->hidden)
			continue;
		if (unit_storage(column->unit) == STORED_TEXT) {
			const char *cell = table_cell(table, row, i).text;
			/* Paths and capture names are full of digits, which would drown a search for a rank. */
			if (cell && !(number != NONE && column->unit == UNIT_PATH) &&
			    (text_matches(finder, cell) || (column->term && text_matches(finder, _(cell)))))
				return true;
		} else if (column->unit == UNIT_ID && column->key && number != NONE &&
			   table_cell(table, row, i).integer == number) {
			return true;
		}
	}
	return false;
}

void rows_filter_text(struct rows *rows, const struct table *table, const char *text)
{
	struct finder finder = { .table = table, .text = text };
	bool *kept = allocate(rows->count, sizeof(*kept));
	for (size_t i = 0; i < rows->count; i++)
		kept[i] = finder_matches(&finder, rows->items[i]);
	keep_marked(rows, table, kept);
	free(kept);
}

struct distinct_text {
	const char *text;
	long double value; /* of a numeral; 64 bits of mantissa hold a 19-digit timestamp */
	size_t number;
};

static int by_text(const void *left, const void *right)
{
	const struct distinct_text *a = left, *b = right;
	return a->value < b->value ? -1 : a->value > b->value ? 1 : strverscmp(a->text, b->text);
}

/* Replaces each key, which holds a text's address, by that text's place in order. */
static void rank_texts(struct keyed *items, size_t count, bool numerals)
{
	struct dictionary addresses = { 0 };
	VECTOR(struct distinct_text) texts = { 0 };
	for (size_t i = 0; i < count; i++) {
		union cell cell = { .integer = items[i].key };
		size_t number = dictionary_add(&addresses, &cell, sizeof(cell));
		if (number == texts.count)
			VECTOR_PUSH(texts, (struct distinct_text){ cell.text, numerals ? strtold(cell.text, NULL) : 0,
								   number });
		items[i].key = (int64_t)number;
	}
	VECTOR_SORT(texts, by_text);
	int64_t *places = allocate(texts.count, sizeof(*places)), place = 0;
	for (size_t i = 0; i < texts.count; i++) {
		place += i && by_text(&texts.items[i - 1], &texts.items[i]) != 0;
		places[texts.items[i].number] = place;
	}
	for (size_t i = 0; i < count; i++)
		items[i].key = places[items[i].key];
	free(places);
	free(texts.items);
	dictionary_free(&addresses);
}

void rows_sort(struct rows *rows, const struct table *table, size_t column, bool descending)
{
	enum unit unit = table->columns.items[column].unit;
	struct keyed *items = allocate(rows->count, sizeof(*items));
	size_t present = 0, missing = 0;
	for (size_t i = 0; i < rows->count; i++) {
		union cell cell = table_cell(table, rows->items[i], column);
		/* The bits of a double order like an integer's, once those of a negative one are turned round. */
		bool turned = unit_storage(unit) == STORED_REAL && cell.integer < 0;
		if (cell_is_missing(unit, cell))
			rows->items[missing++] = rows->items[i];
		else
			items[present++] =
				(struct keyed){ turned ? cell.integer ^ INT64_MAX : cell.integer, rows->items[i] };
	}
	if (unit_storage(unit) == STORED_TEXT)
		rank_texts(items, present, unit == UNIT_NUMERAL);
	for (size_t i = 0; descending && i < present; i++)
		items[i].key = ~items[i].key;
	sort_keyed(items, present);
	memmove(rows->items + present, rows->items, missing * sizeof(*rows->items));
	for (size_t i = 0; i < present; i++)
		rows->items[i] = (uint32_t)items[i].index;
	free(items);
}

void table_sort(struct table *table, const char *order)
{
	size_t width = table->columns.count;
	struct rows rows = rows_all(table);
	rows_sort(&rows, table, table_column(table, order + (*order == '-')), *order == '-');
	union cell *sorted = allocate(rows.count * width, sizeof(*sorted));
	for (size_t i = 0; i < rows.count; i++)
		memcpy(sorted + i * width, table->cells + rows.items[i] * width, width * sizeof(*sorted));
	free(table->cells);
	free(rows.items);
	table->cells = sorted;
	table->row_capacity = table->row_count;
	table->order = order;
}
