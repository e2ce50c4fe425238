#include "table/table.h"

#include <string.h>

#include "base/number.h"
#include "base/text.h"

const struct column field_columns[FIELD_COLUMN_COUNT] = {
	[FIELD_LABEL] = { .id = "field",
			  .title = N_("Field"),
			  .help = N_("What the value is"),
			  .unit = UNIT_TEXT,
			  .key = true,
			  .term = true },
	[FIELD_VALUE] = { .id = "value", .title = N_("Value"), .help = N_("The value, as text"), .unit = UNIT_TEXT },
	[FIELD_TONE] = { .title = "", .help = "", .unit = UNIT_ID, .hidden = true },
};

struct table *table_new(enum shape shape)
{
	struct table *table = allocate(1, sizeof(*table));
	table->references = 1;
	table->shape = shape;
	return table;
}

struct table *table_retain(struct table *table)
{
	if (table)
		table->references++;
	return table;
}

void table_release(struct table *table)
{
	if (!table)
		return;

	int references_before = atomic_fetch_sub(&table->references, 1);
	if (references_before != 1)
		return;

	if (table->source.release)
		table->source.release(table->source.context);
	notes_free(&table->notes);
	dictionary_free(&table->texts);
	free(table->columns.items);
	free(table->cells);
	free(table);
}

void table_add_columns(struct table *table, const struct column *columns, size_t count)
{
	for (size_t i = 0; i < count; i++)
		VECTOR_PUSH(table->columns, columns[i]);
}

union cell *table_add_row(struct table *table)
{
	size_t width = table->columns.count;
	if (table->row_count == table->row_capacity)
		table->cells = vector_grow(table->cells, &table->row_capacity, width * sizeof(*table->cells));

	union cell *row = table_row(table, table->row_count);
	table->row_count++;

	for (size_t i = 0; i < width; i++)
		row[i] = cell_missing(table->columns.items[i].unit);
	return row;
}

union cell *table_row(struct table *table, size_t row)
{
	return table->cells + row * table->columns.count;
}

const char *table_text(struct table *table, const char *text)
{
	if (!text)
		return NULL;

	size_t number = dictionary_add(&table->texts, text, strlen(text));
	return dictionary_key(&table->texts, number);
}

const char *table_take_text(struct table *table, struct buffer *text)
{
	const char *kept = table_text(table, text->bytes);
	buffer_free(text);
	return kept;
}

const char *brief_name(struct table *table, const char *name)
{
	enum { MOST_WIDTH = 32 };
	struct buffer text = { 0 };

	add_fitted(&text, name, MOST_WIDTH, "...", name_keeps_end(name));
	return table_take_text(table, &text);
}

const char *duration_text(struct table *table, int64_t ns)
{
	struct buffer text = { 0 };
	add_duration(&text, ns);
	return table_take_text(table, &text);
}

PRINTF_LIKE(2, 0) static const char *keep_formatted(struct table *table, const char *format, va_list values)
{
	struct buffer buffer = { 0 };
	buffer_vformat(&buffer, format, values);
	return table_take_text(table, &buffer);
}

const char *table_format(struct table *table, const char *format, ...)
{
	va_list values;
	va_start(values, format);
	const char *text = keep_formatted(table, format, values);
	va_end(values);
	return text;
}

void table_fail(struct table *table, enum outcome outcome, const char *format, ...)
{
	table->outcome = outcome;

	va_list values;
	va_start(values, format);
	table->problem = keep_formatted(table, format, values);
	va_end(values);
}

struct table *table_new_fields(void)
{
	struct table *table = table_new(SHAPE_FIELDS);
	table_add_columns(table, field_columns, FIELD_COLUMN_COUNT);
	return table;
}

void table_add_field(struct table *table, const char *label, const char *value, enum tone tone)
{
	union cell *row = table_add_row(table);
	row[FIELD_LABEL].text = table_text(table, label);
	row[FIELD_VALUE].text = table_text(table, value);
	row[FIELD_TONE].integer = tone;
}

union cell table_cell(const struct table *table, size_t row, size_t column)
{
	if (table->source.cell)
		return table->source.cell(table->source.context, row, column);

	return table->cells[row * table->columns.count + column];
}

size_t table_column(const struct table *table, const char *id)
{
	if (!id)
		return NO_COLUMN;

	for (size_t i = 0; i < table->columns.count; i++)
		if (table->columns.items[i].id && strcmp(table->columns.items[i].id, id) == 0)
			return i;

	return NO_COLUMN;
}

/* The cell is missing unless the column exists, and is stored in the same way as `unit`. */
static union cell cell_at(const struct table *table, size_t row, const char *id, enum unit unit)
{
	size_t column = table_column(table, id);
	if (column == NO_COLUMN || unit_storage(table->columns.items[column].unit) != unit_storage(unit))
		return cell_missing(unit);

	return table_cell(table, row, column);
}

const char *table_text_at(const struct table *table, size_t row, const char *id)
{
	return cell_at(table, row, id, UNIT_TEXT).text;
}

int64_t table_integer_at(const struct table *table, size_t row, const char *id)
{
	return cell_at(table, row, id, UNIT_ID).integer;
}

double table_real_at(const struct table *table, size_t row, const char *id)
{
	return cell_at(table, row, id, UNIT_REAL).real;
}

enum colour bar_colour(const struct table *table, size_t row, const struct column *bar, size_t part)
{
	return table->colour_of_row ? table->colour_of_row(table, row) : bar->colours[part];
}
