#include "output/layout.h"

#include <math.h>

#include "base/text.h"
#include "output/cell_text.h"
#include "output/shown_column.h"

/* Widths in cells. A column grows beyond its ample width only with room that no other column needs. */
enum {
	BAR_LEAST = 6,
	STACKED_BAR_AMPLE = 28,
	STACKED_BAR_MOST = 48,
	SINGLE_BAR_MOST = 24,

	TEXT_SQUEEZED = 12,
	TEXT_WORTH_CUTTING = 16, /* with less room than this, a column of text is left out */
	TEXT_LEAST = 24,
	TEXT_AMPLE = 48,

	NARROW_GAP = 1,
	WIDE_GAP = 2,
	ALWAYS_WIDE_GAP_FROM = 110, /* a narrower layout gives up its wide gaps to show more columns */
};

/* A layout while its columns are being chosen. */
struct column_choice {
	const struct table *table;
	struct layout layout;
	bool *taken; /* for each of the table's columns */
};

static int title_width(const struct column *column)
{
	struct buffer title = { 0 };
	add_clean(&title, translated_label(column->title), CLEAN_LINE);
	int width = text_width(buffer_text(&title));

	buffer_free(&title);
	return width;
}

/* A column that has been placed already keeps its place. */
static void place(struct column_choice *choice, size_t column)
{
	if (choice->taken[column])
		return;
	choice->taken[column] = true;

	int width = title_width(&choice->table->columns.items[column]);
	VECTOR_PUSH(choice->layout.columns, (struct placed){ .column = column, .natural = width });
}

static void place_by_id(struct column_choice *choice, const char *id, size_t length, bool even_hidden)
{
	for (size_t i = 0; i < choice->table->columns.count; i++) {
		const struct column *column = &choice->table->columns.items[i];
		if (column->id && item_is(id, length, column->id) && (even_hidden || !column->hidden))
			place(choice, i);
	}
}

static void place_listed(struct column_choice *choice, const char *list, bool even_hidden)
{
	const char *item;
	size_t length;

	while ((length = next_item(&list, &item))) {
		if (*item == '?')
			place_by_id(choice, item + 1, length - 1, false);
		else
			place_by_id(choice, item, length, even_hidden);
	}
}

static void place_in_default_order(struct column_choice *choice, bool even_hidden)
{
	const struct table *table = choice->table;

	size_t pinned = table_column(table, table->pinned);
	if (pinned != NO_COLUMN)
		place(choice, pinned);

	place_listed(choice, table->lead, even_hidden);

	for (size_t i = 0; i < table->columns.count; i++) {
		const struct column *column = &table->columns.items[i];
		if (column->id && (even_hidden || !column->hidden))
			place(choice, i);
	}
}

struct layout layout_choose(const struct table *table, const char *wanted)
{
	struct column_choice choice = {
		.table = table,
		.layout = { .gap = WIDE_GAP },
		.taken = allocate(table->columns.count, sizeof(bool)),
	};

	bool all = text_equal(wanted, "all");
	if (wanted && !all)
		place_listed(&choice, wanted, true);
	else
		place_in_default_order(&choice, all);

	free(choice.taken);
	return choice.layout;
}

void layout_free(struct layout *layout)
{
	free(layout->columns.items);
	*layout = (struct layout){ 0 };
}

bool column_aligns_right(const struct column *column)
{
	return !holds_free_text(column) && column->unit != UNIT_FLAG && column->unit != UNIT_BAR;
}

bool cell_keeps_end(const struct column *column, const char *text)
{
	return column->unit == UNIT_PATH || name_keeps_end(text);
}

double bar_part(const struct table *table, size_t row, size_t column, size_t part)
{
	size_t source = table_column(table, table->columns.items[column].parts[part]);
	if (source == NO_COLUMN)
		return 0;

	double value = cell_number(table->columns.items[source].unit, table_cell(table, row, source));
	return fmax(value, 0);
}

static void measure_bar(struct placed *placed, const struct table *table, size_t row)
{
	double sum = 0;
	for (size_t part = 0; part < BAR_PARTS; part++)
		sum += bar_part(table, row, placed->column, part);

	placed->scale = MAX(placed->scale, sum);
	if (sum > 0)
		placed->filled = true;

	bool stacked = placed_column(table, placed)->parts[1] != NULL;
	placed->natural = stacked ? STACKED_BAR_MOST : SINGLE_BAR_MOST;
}

static void measure_cell(struct placed *placed, const struct table *table, size_t row, struct buffer *scratch)
{
	buffer_clear(scratch);
	add_cell_text(scratch, table, row, placed->column);
	int width = text_width(buffer_text(scratch));
	placed->natural = MAX(placed->natural, width);

	enum unit unit = placed_column(table, placed)->unit;
	if (width && !cell_is_missing(unit, table_cell(table, row, placed->column)))
		placed->filled = true;
}

void layout_measure(struct layout *layout, const struct table *table, const uint32_t *rows, size_t count)
{
	struct buffer scratch = { 0 };

	EACH(placed, layout->columns) {
		bool is_bar = placed_column(table, placed)->unit == UNIT_BAR;
		for (size_t i = 0; i < count; i++) {
			if (is_bar)
				measure_bar(placed, table, rows[i]);
			else
				measure_cell(placed, table, rows[i], &scratch);
		}
	}

	buffer_free(&scratch);
}

void layout_drop_empty(struct layout *layout)
{
	size_t kept = 0;

	EACH(placed, layout->columns)
		if (placed->filled)
			layout->columns.items[kept++] = *placed;

	if (kept)
		layout->columns.count = kept;
}

static int least_bar_width(const struct layout *layout, const struct placed *placed, int width)
{
	if (layout->squeezed)
		return MIN(placed->natural, BAR_LEAST);

	bool stacked = placed->natural == STACKED_BAR_MOST;
	int share = stacked ? MIN(width / 3, STACKED_BAR_AMPLE) : width / 9;
	return CLAMP(share, BAR_LEAST, placed->natural);
}

/* What a column needs in order to be shown at all, in a layout that is `width` wide. */
static int least_width(const struct layout *layout, const struct placed *placed, const struct table *table, int width)
{
	const struct column *column = placed_column(table, placed);
	if (column->unit == UNIT_BAR)
		return least_bar_width(layout, placed, width);

	if (holds_free_text(column) && layout->squeezed)
		return MIN(placed->natural, TEXT_SQUEEZED);
	if (holds_free_text(column) && !placed->whole)
		return MIN(placed->natural, CLAMP(width / 3, TEXT_LEAST, TEXT_AMPLE));

	return MIN(placed->natural, width);
}

/* The first column leaves a third of the width to any others, unless the user wants it whole. */
static int first_column_width(const struct layout *layout, const struct table *table, int width)
{
	const struct placed *placed = &layout->columns.items[0];
	int least = least_width(layout, placed, table, width);

	bool shares_width = layout->columns.count > 1 && !placed->whole;
	int most = shares_width ? MAX(width * 2 / 3, 1) : width;
	return MIN(least, most);
}

struct fit {
	size_t end; /* the index after the last column that found room */
	int room; /* the width that is left */
};

/* Gives each column its least width, for as long as they fit. */
static struct fit fit_least(struct layout *layout, const struct table *table, int width, size_t first)
{
	struct placed *columns = layout->columns.items;

	EACH(placed, layout->columns)
		placed->width = 0;
	columns[0].width = first_column_width(layout, table, width);

	struct fit fit = { .end = first, .room = width - columns[0].width };
	for (; fit.end < layout->columns.count; fit.end++) {
		struct placed *placed = &columns[fit.end];
		int wanted = least_width(layout, placed, table, width);
		int available = fit.room - layout->gap;

		bool text_worth_cutting =
			holds_free_text(placed_column(table, placed)) && fit.room >= TEXT_WORTH_CUTTING;
		bool may_be_cut = available > 0 && (fit.end == first || text_worth_cutting);
		if (wanted > available && !may_be_cut)
			break;

		placed->width = MIN(wanted, available);
		fit.room = available - placed->width;
	}

	return fit;
}

/* Widens either the bars or all the other columns, from the left. Returns the room that is still left. */
static int share_out(struct layout *layout, const struct table *table, int room, bool to_bars)
{
	EACH(placed, layout->columns) {
		bool is_bar = placed_column(table, placed)->unit == UNIT_BAR;
		if (!placed->width || is_bar != to_bars)
			continue;

		int extra = MIN(placed->natural - placed->width, room);
		placed->width += extra;
		room -= extra;
	}

	return room;
}

size_t layout_fit(struct layout *layout, const struct table *table, int width, size_t first)
{
	if (!layout->columns.count || width < 1)
		return 0;

	first = MAX(first, 1);
	layout->gap = WIDE_GAP;
	struct fit fit = fit_least(layout, table, width, first);
	if (fit.end < layout->columns.count && width < ALWAYS_WIDE_GAP_FROM) {
		layout->gap = NARROW_GAP;
		fit = fit_least(layout, table, width, first);
	}

	/* What is left goes to cut text, and then to bars. */
	int room_for_bars = share_out(layout, table, fit.room, false);
	share_out(layout, table, room_for_bars, true);
	return fit.end;
}
