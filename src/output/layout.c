#include "output/layout.h"

#include <math.h>

#include "base/text.h"
#include "output/cell_text.h"

enum {
	BAR_LEAST = 6,
	BAR_AMPLE = 28,
	BAR_MOST = 48,
	SINGLE_BAR_MOST = 24,
	TEXT_LEAST = 24,
	TEXT_AMPLE = 48,
	WIDE_GAP = 2
};

static void place(struct layout *layout, const struct table *table, size_t column, bool *taken)
{
	struct buffer title = { 0 };
	const struct column *spec = &table->columns.items[column];
	add_clean(&title, *spec->title ? _(spec->title) : "", CLEAN_LINE);
	if (!taken[column])
		VECTOR_PUSH(layout->columns, (struct placed){ column, text_width(buffer_text(&title)) });
	taken[column] = true;
	buffer_free(&title);
}

struct layout layout_choose(const struct table *table, const char *wanted)
{
	struct layout layout = { .gap = WIDE_GAP };
	bool all = text_equal(wanted, "all"), listed = wanted && !all;
	bool *taken = allocate(table->columns.count, sizeof(*taken));
	if (!listed && table_column(table, table->pinned) != NO_COLUMN)
		place(&layout, table, table_column(table, table->pinned), taken);
	const char *list = listed ? wanted : table->lead, *item;
	for (size_t length; (length = next_item(&list, &item));)
		for (size_t i = 0; i < table->columns.count; i++) {
			const struct column *column = &table->columns.items[i];
			bool optional = *item == '?';
			if (column->id && item_is(item + optional, length - optional, column->id) &&
			    ((wanted && !optional) || !column->hidden))
				place(&layout, table, i, taken);
		}
	for (size_t i = 0; !listed && i < table->columns.count; i++)
		if (table->columns.items[i].id && (all || !table->columns.items[i].hidden))
			place(&layout, table, i, taken);
	free(taken);
	return layout;
}

void layout_free(struct layout *layout)
{
	free(layout->columns.items);
	*layout = (struct layout){ 0 };
}

bool column_aligns_right(const struct column *column)
{
	return column->unit >= UNIT_NUMERAL && column->unit != UNIT_FLAG && column->unit != UNIT_BAR;
}

double bar_part(const struct table *table, size_t row, size_t column, size_t part)
{
	size_t source = table_column(table, table->columns.items[column].parts[part]);
	return source == NO_COLUMN ?
		       0 :
		       fmax(cell_number(table->columns.items[source].unit, table_cell(table, row, source)), 0);
}

static void measure_bar(struct placed *placed, const struct table *table, size_t row)
{
	double sum = 0;
	for (size_t part = 0; part < BAR_PARTS; part++)
		sum += bar_part(table, row, placed->column, part);
	placed->scale = MAX(placed->scale, sum);
	placed->filled |= sum > 0;
	placed->natural = table->columns.items[placed->column].parts[1] ? BAR_MOST : SINGLE_BAR_MOST;
}

void layout_measure(struct layout *layout, const struct table *table, const uint32_t *rows, size_t count)
{
	struct buffer text = { 0 };
	EACH(placed, layout->columns) {
		enum unit unit = table->columns.items[placed->column].unit;
		for (size_t i = 0; i < count; i++) {
			if (unit == UNIT_BAR) {
				measure_bar(placed, table, rows[i]);
				continue;
			}
			buffer_clear(&text);
			add_cell_text(&text, table, rows[i], placed->column);
			int width = text_width(buffer_text(&text));
			placed->natural = MAX(placed->natural, width);
			placed->filled |= width && !cell_is_missing(unit, table_cell(table, rows[i], placed->column));
		}
	}
	buffer_free(&text);
}

void layout_drop_empty(struct layout *layout)
{
	size_t kept = 0;
	EACH(placed, layout->columns)
		if (placed->filled)
			layout->columns.items[kept++] = *placed;
	layout->columns.count = kept ? kept : layout->columns.count;
}

static int least_width(const struct layout *layout, const struct placed *placed, const struct table *table, int width)
{
	enum unit unit = table->columns.items[placed->column].unit;
	if (layout->squeezed && (unit <= UNIT_PATH || unit == UNIT_BAR))
		return MIN(placed->natural, unit == UNIT_BAR ? BAR_LEAST : TEXT_LEAST / 2);
	if (unit == UNIT_BAR)
		return CLAMP(placed->natural == BAR_MOST ? MIN(width / 3, BAR_AMPLE) : width / 9, BAR_LEAST,
			     placed->natural);
	bool cuttable = unit <= UNIT_PATH && !placed->whole;
	return MIN(placed->natural, cuttable ? MAX(TEXT_LEAST, MIN(width / 3, TEXT_AMPLE)) : width);
}

/* Gives each column its least width while they fit, and sets `*room` to what is left. */
static size_t fit_least(struct layout *layout, const struct table *table, int width, size_t first, int *room)
{
	struct placed *columns = layout->columns.items;
	EACH(placed, layout->columns)
		placed->width = 0;
	columns[0].width = MIN(least_width(layout, columns, table, width),
			       layout->columns.count > 1 && !columns->whole ? MAX(width * 2 / 3, 1) : width);
	*room = width - columns[0].width;
	size_t end = first;
	for (; end < layout->columns.count; end++) {
		int wanted = least_width(layout, &columns[end], table, width);
		bool cuttable = end == first || (table->columns.items[columns[end].column].unit <= UNIT_PATH &&
						 *room >= TEXT_LEAST * 2 / 3);
		if (wanted + layout->gap > *room && (!cuttable || *room <= layout->gap))
			break;
		columns[end].width = MIN(wanted, *room - layout->gap);
		*room -= columns[end].width + layout->gap;
	}
	return end;
}

size_t layout_fit(struct layout *layout, const struct table *table, int width, size_t first)
{
	enum { ROOMY_WIDTH = 110 };
	if (!layout->columns.count || width < 1)
		return 0;
	int room;
	first = MAX(first, 1);
	layout->gap = WIDE_GAP;
	size_t end = fit_least(layout, table, width, first, &room);
	if (end < layout->columns.count && width < ROOMY_WIDTH) {
		layout->gap = 1;
		end = fit_least(layout, table, width, first, &room);
	}
	/* What is left goes to cut text, and then to bars. */
	for (int bars = 0; bars < 2; bars++)
		EACH(placed, layout->columns)
			if (placed->width && (table->columns.items[placed->column].unit == UNIT_BAR) == bars) {
				int extra = MIN(placed->natural - placed->width, room);
				placed->width += extra;
				room -= extra;
			}
	return end;
}

bool cell_keeps_end(const struct column *column, const char *text)
{
	return column->unit == UNIT_PATH || is_scoped_name(text);
}
