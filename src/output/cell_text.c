#include "output/cell_text.h"

#include <inttypes.h>
#include <math.h>

#include "base/number.h"
#include "base/path.h"
#include "base/text.h"
#include "output/layout.h"

static void add_real(struct buffer *out, double value)
{
	double size = fabs(value);
	if (size >= 999.95 && size < 1e15)
		add_grouped(out, llround(value));
	else if (value > 0 && value < 0.005)
		buffer_add(out, "<0.01");
	else
		buffer_format(out, size < 1e15 ? "%.*f" : "%.*e", size < 99.995 || size >= 1e15 ? 2 : 1, value);
}

static void add_instant(struct buffer *out, int64_t ns)
{
	buffer_add(out, ns < 0 ? "-" : "");
	add_grouped(out, llabs(ns) / 1000);
	buffer_format(out, ".%03lld", llabs(ns) % 1000);
}

void add_cell_text(struct buffer *out, const struct table *table, size_t row, size_t column)
{
	enum unit unit = table->columns.items[column].unit;
	if (unit == UNIT_BAR)
		return;
	union cell cell = table_cell(table, row, column);
	if (cell_is_missing(unit, cell)) {
		buffer_add(out, table->columns.items[column].alerts ? "" : "-");
		return;
	}
	switch (unit) {
	case UNIT_PATH:
		add_clean(out, path_below(cell.text, table->root), CLEAN_LINE);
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
		if (table->columns.items[column].mixed && cell.real == floor(cell.real) && fabs(cell.real) < 1e15)
			add_grouped(out, llround(cell.real));
		else
			add_real(out, cell.real);
		break;
	default:
		add_clean(out, table->columns.items[column].term ? _(cell.text) : cell.text, CLEAN_LINE);
	}
}

size_t winning_column(const struct table *table, size_t row)
{
	size_t winner = NO_COLUMN;
	double largest = 0;
	for (size_t i = 0; i < table->columns.count; i++)
		if (table->columns.items[i].competes && table_cell(table, row, i).real > largest) {
			largest = table_cell(table, row, i).real;
			winner = i;
		}
	return winner;
}

bool row_alerts(const struct table *table, size_t row)
{
	for (size_t i = 0; i < table->columns.count; i++)
		if (table->columns.items[i].alerts &&
		    !cell_is_missing(table->columns.items[i].unit, table_cell(table, row, i)))
			return true;
	return false;
}

void bar_ends(const struct table *table, size_t row, size_t column, double scale, int steps, int ends[BAR_PARTS])
{
	double sum = 0;
	for (size_t part = 0; part < BAR_PARTS; part++) {
		sum += bar_part(table, row, column, part);
		ends[part] = scale > 0 ? (int)lround(MIN(sum / scale, 1) * steps) : 0;
	}
}

struct table *row_as_fields(const struct table *table, size_t row, bool all)
{
	struct table *fields = table_new_fields();
	struct layout layout = layout_choose(table, all ? "all" : NULL);
	struct buffer text = { 0 };
	EACH(placed, layout.columns) {
		const struct column *column = &table->columns.items[placed->column];
		if (column->unit == UNIT_BAR)
			continue;
		union cell cell = table_cell(table, row, placed->column);
		buffer_clear(&text);
		if (all && unit_storage(column->unit) == STORED_TEXT)
			add_cell_exact(&text, column->unit, cell);
		else if (!cell_is_missing(column->unit, cell))
			add_cell_text(&text, table, row, placed->column);
		if (text.length || all)
			table_add_field(fields, column->title, text.length ? text.bytes : NULL,
					column->command ? TONE_COMMAND : TONE_PLAIN);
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
		const struct column *column = &table->columns.items[placed->column];
		if (column->prose && table_cell(table, row, placed->column).text)
			table_add_field(fields, column->title, table_cell(table, row, placed->column).text, TONE_PLAIN);
	}
	layout_free(&layout);
	return fields;
}
