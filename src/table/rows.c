#include "table/rows.h"

#include <string.h>

#include "base/number.h"
#include "base/sort.h"
#include "base/text.h"

struct rows rows_all(const struct table *table)
{
	struct rows rows = { .items = allocate(table->row_count, sizeof(*rows.items)), .count = table->row_count };

	for (size_t i = 0; i < rows.count; i++)
		rows.items[i] = (uint32_t)i;
	return rows;
}

/* Going backwards, a row that is shallower than the last one kept is its parent. */
static void mark_parents(const struct rows *rows, const struct table *table, bool *kept)
{
	int64_t kept_depth = 0;

	for (size_t after = rows->count; after > 0; after--) {
		size_t i = after - 1;
		int64_t depth = table_cell(table, rows->items[i], TREE_DEPTH).integer;

		if (kept[i] || depth < kept_depth) {
			kept[i] = true;
			kept_depth = depth;
		}
	}
}

static void keep_marked(struct rows *rows, const struct table *table, bool *kept)
{
	if (table->shape == SHAPE_TREE)
		mark_parents(rows, table, kept);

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

/* Texts are interned, so a million rows have few addresses between them, and most answers are remembered. */
static bool text_matches(struct finder *finder, const char *cell)
{
	size_t slot = (uintptr_t)cell / sizeof(int64_t) % COUNT_OF(finder->recent);

	if (finder->recent[slot].cell != cell) {
		finder->recent[slot].cell = cell;
		finder->recent[slot].found = contains_smart_case(cell, finder->text);
	}
	return finder->recent[slot].found;
}

/* `number` is the finder's text as an integer, or NONE. */
static bool cell_matches(struct finder *finder, size_t row, size_t column_number, int64_t number)
{
	const struct table *table = finder->table;
	const struct column *column = &table->columns.items[column_number];

	if (column->unit == UNIT_ID)
		return column->key && number != NONE && table_cell(table, row, column_number).integer == number;
	if (unit_storage(column->unit) != STORED_TEXT)
		return false;

	/* Paths and capture names are full of digits, which would drown a search for a rank. */
	if (column->unit == UNIT_PATH && number != NONE)
		return false;

	const char *text = table_cell(table, row, column_number).text;
	if (!text)
		return false;
	return text_matches(finder, text) || (column->term && text_matches(finder, _(text)));
}

bool finder_matches(struct finder *finder, size_t row)
{
	const struct table *table = finder->table;
	int64_t number = NONE;
	parse_integer(finder->text, &number);

	for (size_t column = 0; column < table->columns.count; column++)
		if (!table->columns.items[column].hidden && cell_matches(finder, row, column, number))
			return true;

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
	size_t number; /* in order of first appearance */
};

static int by_text(const void *left, const void *right)
{
	const struct distinct_text *a = left;
	const struct distinct_text *b = right;

	if (a->value < b->value)
		return -1;
	if (a->value > b->value)
		return 1;
	return strverscmp(a->text, b->text);
}

/*
 * Replaces each key, which holds a text's address, by that text's place in order. Only the distinct texts are
 * compared, and the rows are then sorted as integers.
 */
static void replace_texts_by_places(struct keyed *items, size_t count, bool numerals)
{
	struct dictionary addresses = { 0 };
	VECTOR(struct distinct_text) texts = { 0 };

	for (size_t i = 0; i < count; i++) {
		union cell cell = { .integer = items[i].key };
		size_t number = dictionary_add(&addresses, &cell, sizeof(cell));
		if (number == texts.count) {
			long double value = numerals ? strtold(cell.text, NULL) : 0;
			VECTOR_PUSH(texts,
				    (struct distinct_text){ .text = cell.text, .value = value, .number = number });
		}
		items[i].key = (int64_t)number;
	}

	/* Equal texts at different addresses share a place. */
	VECTOR_SORT(texts, by_text);
	int64_t *places = allocate(texts.count, sizeof(*places));
	int64_t place = 0;
	for (size_t i = 0; i < texts.count; i++) {
		if (i > 0 && by_text(&texts.items[i - 1], &texts.items[i]) != 0)
			place++;
		places[texts.items[i].number] = place;
	}

	for (size_t i = 0; i < count; i++)
		items[i].key = places[items[i].key];

	free(places);
	free(texts.items);
	dictionary_free(&addresses);
}

/* The cell's bits, as the integer that sort_keyed needs. For a text that is its address. */
static int64_t sort_key(enum storage storage, union cell cell)
{
	/* The bits of a double order like an integer's, once those of a negative one are turned round. */
	if (storage == STORED_REAL && cell.integer < 0)
		return cell.integer ^ INT64_MAX;

	return cell.integer;
}

void rows_sort(struct rows *rows, const struct table *table, size_t column, bool descending)
{
	enum unit unit = table->columns.items[column].unit;
	enum storage storage = unit_storage(unit);
	struct keyed *items = allocate(rows->count, sizeof(*items));
	size_t present = 0;
	size_t missing = 0;

	/* The rows without a value wait at the front. */
	for (size_t i = 0; i < rows->count; i++) {
		uint32_t row = rows->items[i];
		union cell cell = table_cell(table, row, column);
		if (cell_is_missing(unit, cell))
			rows->items[missing++] = row;
		else
			items[present++] = (struct keyed){ .key = sort_key(storage, cell), .index = row };
	}

	if (storage == STORED_TEXT)
		replace_texts_by_places(items, present, unit == UNIT_NUMERAL);

	/* The complement reverses the order, and unlike negation cannot overflow. */
	if (descending)
		for (size_t i = 0; i < present; i++)
			items[i].key = ~items[i].key;
	sort_keyed(items, present);

	rows->sorted_by = table->columns.items[column].id;
	memmove(rows->items + present, rows->items, missing * sizeof(*rows->items));
	for (size_t i = 0; i < present; i++)
		rows->items[i] = (uint32_t)items[i].index;
	free(items);
}

void table_sort(struct table *table, const char *order)
{
	bool descending = *order == '-';
	const char *column_id = descending ? order + 1 : order;
	struct rows rows = rows_all(table);
	rows_sort(&rows, table, table_column(table, column_id), descending);

	size_t width = table->columns.count;
	union cell *sorted = allocate(rows.count * width, sizeof(*sorted));
	for (size_t i = 0; i < rows.count; i++)
		memcpy(sorted + i * width, table->cells + rows.items[i] * width, width * sizeof(*sorted));
	free(rows.items);

	free(table->cells);
	table->cells = sorted;
	table->row_capacity = table->row_count;
	table->order = order;
}
