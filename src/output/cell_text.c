#include "output/cell_text.h"

#include <inttypes.h>
#include <math.h>

#include "base/number.h"
#include "base/path.h"
#include "base/text.h"
#include "output/shown_column.h"

/* From here on, a double no longer holds every digit of a whole number for certain. */
#define EXPONENT_FROM 1e15

/* The limits lie just below 1,000 and 100, where rounding would add a digit. */
static void add_real(struct buffer *out, double value)
{
	double size = fabs(value);

	if (size >= EXPONENT_FROM)
		buffer_format(out, "%.2e", value);
	else if (size >= 999.95)
		add_grouped(out, llround(value));
	else if (size >= 99.995)
		buffer_format(out, "%.1f", value);
	else if (value > 0 && value < 0.005)
		buffer_add(out, "<0.01");
	else
		buffer_format(out, "%.2f", value);
}

static bool is_whole(double value)
{
	return value == floor(value) && fabs(value) < EXPONENT_FROM;
}

/* Adds it in microseconds, with all three decimals. */
static void add_instant(struct buffer *out, int64_t ns)
{
	if (ns < 0)
		buffer_add(out, "-");

	add_grouped(out, llabs(ns) / 1000);
	buffer_format(out, ".%03lld", llabs(ns) % 1000);
}

static void add_value(struct buffer *out, const struct column *column, union cell cell, const char *root)
{
	switch (column->unit) {
	case UNIT_PATH:
		add_clean(out, path_below(cell.text, root), CLEAN_LINE);
		break;

	case UNIT_ID:
		buffer_format(out, "%" PRId64, cell.integer);
		break;

	case UNIT_COUNT:
		add_grouped(out, cell.integer);
		break;

	case UNIT_TIME:
		add_duration(out, cell.integer);
		break;

	case UNIT_INSTANT:
		add_instant(out, cell.integer);
		break;

	case UNIT_BYTES:
		add_size(out, cell.integer);
		break;

	case UNIT_FLAG:
		buffer_add(out, cell.integer ? _("yes") : _("no"));
		break;

	case UNIT_PERCENT:
	case UNIT_RATIO:
		buffer_format(out, "%.2f", cell.real);
		break;

	case UNIT_REAL:
		if (column->mixed && is_whole(cell.real))
			add_grouped(out, llround(cell.real));
		else
			add_real(out, cell.real);
		break;

	default:
		add_clean(out, column->term ? _(cell.text) : cell.text, CLEAN_LINE);
	}
}

void add_cell_text(struct buffer *out, const struct table *table, size_t row, size_t column)
{
	const struct column *spec = &table->columns.items[column];
	if (spec->unit == UNIT_BAR)
		return;

	union cell cell = table_cell(table, row, column);
	if (cell_is_missing(spec->unit, cell))
		buffer_add(out, spec->alerts ? "" : "-");
	else
		add_value(out, spec, cell, table->root);
}

size_t winning_column(const struct table *table, size_t row)
{
	size_t winner = NO_COLUMN;
	double largest = 0;

	for (size_t i = 0; i < table->columns.count; i++) {
		if (!table->columns.items[i].competes)
			continue;

		double value = table_cell(table, row, i).real;
		if (value > largest) {
			largest = value;
			winner = i;
		}
	}

	return winner;
}

bool row_alerts(const struct table *table, size_t row)
{
	for (size_t i = 0; i < table->columns.count; i++) {
		const struct column *column = &table->columns.items[i];
		if (column->alerts && !cell_is_missing(column->unit, table_cell(table, row, i)))
			return true;
	}

	return false;
}

void bar_ends(const struct table *table, size_t row, size_t column, double scale, int steps, int ends[BAR_PARTS])
{
	double sum = 0;

	for (size_t part = 0; part < BAR_PARTS; part++) {
		sum += bar_part(table, row, column, part);
		double share = scale > 0 ? MIN(sum / scale, 1) : 0;
		ends[part] = (int)lround(share * steps);
	}
}

/* With `exact`, a text is left as it is stored. Nothing is added for a missing value. */
static void add_field_value(struct buffer *out, const struct table *table, size_t row, size_t column, bool exact)
{
	enum unit unit = table->columns.items[column].unit;
	union cell cell = table_cell(table, row, column);

	if (exact && unit_storage(unit) == STORED_TEXT)
		add_cell_exact(out, unit, cell);
	else if (!cell_is_missing(unit, cell))
		add_cell_text(out, table, row, column);
}

struct table *row_as_fields(const struct table *table, size_t row, bool all)
{
	struct table *fields = table_new_fields();
	struct layout layout = layout_choose(table, all ? "all" : NULL);
	struct buffer text = { 0 };

	EACH(placed, layout.columns) {
		const struct column *column = placed_column(table, placed);
		if (column->unit == UNIT_BAR)
			continue;

		buffer_clear(&text);
		add_field_value(&text, table, row, placed->column, all);

		const char *value = text.length ? text.bytes : NULL;
		if (value || all)
			table_add_field(fields, column->title, value, column->command ? TONE_COMMAND : TONE_PLAIN);
	}

	buffer_free(&text);
	layout_free(&layout);
	return fields;
}

bool has_prose(const struct table *table)
{
	EACH(column, table->columns)
		if (column->prose)
			return true;

	return false;
}

struct table *row_prose(const struct table *table, size_t row)
{
	struct table *fields = table_new_fields();
	struct layout layout = layout_choose(table, "all");

	EACH(placed, layout.columns) {
		const struct column *column = placed_column(table, placed);
		if (!column->prose)
			continue;

		const char *text = table_cell(table, row, placed->column).text;
		if (text)
			table_add_field(fields, column->title, text, TONE_PLAIN);
	}

	layout_free(&layout);
	return fields;
}
