/* The widget for a plain table: a line of titles, then a line for each row. */
#include <string.h>

#include "base/text.h"
#include "output/cell_text.h"
#include "ui/widgets.h"

/* The cursor column's place among those shown; if it is not among them, the cursor goes to the first. */
static size_t cursor_place(struct sheet *sheet, const struct layout *layout)
{
	for (size_t i = 0; i < layout->columns.count; i++)
		if (layout->columns.items[i].column == sheet->column)
			return i;

	sheet->column = layout->columns.count ? layout->columns.items[0].column : NO_COLUMN;
	return 0;
}

/* The cursor passes over bars, and stays where it is if no other column lies that way. */
static void move_column(struct sheet *sheet, int direction)
{
	struct layout layout = sheet_columns(sheet);
	int64_t count = (int64_t)layout.columns.count;
	int64_t start = (int64_t)cursor_place(sheet, &layout);

	for (int64_t place = start + direction; place >= 0 && place < count; place += direction) {
		size_t column = layout.columns.items[place].column;
		if (sheet->result.table->columns.items[column].unit != UNIT_BAR) {
			sheet->column = column;
			break;
		}
	}
	layout_free(&layout);
}

/* Scrolls sideways until the cursor column fits. Returns the place after the last column that does. */
static size_t fit_columns(struct sheet *sheet, size_t sorted)
{
	const struct table *table = sheet->result.table;
	struct layout *layout = &sheet->drawn;
	size_t in_view = MIN(sheet->result.rows.count - sheet->scroll, (size_t)sheet_page_height(sheet));
	layout_measure(&sheet->measured, table, sheet->result.rows.items + sheet->scroll, in_view);
	layout_free(layout);
	*layout = sheet_columns(sheet);

	/* The sorted column's title needs room for its arrow. */
	EACH(placed, layout->columns)
		if (placed->column == sorted)
			placed->natural = MAX(placed->natural, text_width(_(table->columns.items[sorted].title)) + 1);

	size_t place = cursor_place(sheet, layout);
	int width = inside_margins(sheet->area).width;
	sheet->first_column = CLAMP(sheet->first_column, 1, place);

	size_t end = layout_fit(layout, table, width, sheet->first_column);
	while (end <= place && sheet->first_column < place) {
		sheet->first_column++;
		end = layout_fit(layout, table, width, sheet->first_column);
	}
	return end;
}

static enum alignment alignment_of(const struct column *column, const char *text)
{
	if (column_aligns_right(column))
		return ALIGN_RIGHT;
	return cell_keeps_end(column, text) ? ALIGN_KEEP_END : ALIGN_LEFT;
}

/* Over a stacked bar, draws each part's colour and the start of its title. */
static void draw_legend(struct pen *pen, const struct table *table, const struct placed *placed)
{
	enum { LEAST_TITLED_WIDTH = 6 * BAR_PARTS - 1 };
	const struct column *column = &table->columns.items[placed->column];
	bool stacked = column->parts[1] != NULL;
	struct pen legend = *pen;
	legend.end = MIN(pen->x + placed->width, pen->end);

	for (size_t part = 0; stacked && part < BAR_PARTS && column->parts[part]; part++) {
		pen_swatch(&legend, part, column->colours[part]);
		if (placed->width >= LEAST_TITLED_WIDTH) {
			size_t index = table_column(table, column->parts[part]);
			const char *title = _(table->columns.items[index].title);
			size_t length = MIN(text_prefix(title, placed->width / BAR_PARTS), strcspn(title, "%"));
			pen_format(&legend, STYLE_QUIET, "%.*s", (int)length, title);
		}
		pen_repeat(&legend, STYLE_PLAIN, " ", 1);
	}
	pen->x = legend.end;
}

static void draw_gap_before(struct pen *pen, enum style style, const struct layout *layout, const struct placed *placed)
{
	if (placed != layout->columns.items)
		pen_repeat(pen, style, " ", layout->gap);
}

static void draw_title(struct pen *pen, enum style style, const struct column *column, const char *arrow, int width)
{
	char *title = format_text("%s%s", _(column->title), arrow);
	pen_cell(pen, style, title, width, column_aligns_right(column) ? ALIGN_RIGHT : ALIGN_LEFT);
	free(title);
}

static void draw_header(const struct sheet *sheet, const struct showing *showing, size_t sorted, bool descending,
			bool more)
{
	const struct table *table = sheet->result.table;
	const struct glyphs *glyphs = showing->theme->glyphs;
	const char *sort_arrow = descending ? glyphs->descending : glyphs->ascending;

	struct pen pen = pen_at(showing->theme, sheet->area, 0);
	struct pen margin = pen_split_end(&pen, 1);
	pen_repeat(&pen, STYLE_ACCENT, sheet->first_column > 1 ? glyphs->more_left : " ", 1);
	pen_repeat(&margin, STYLE_ACCENT, more ? glyphs->more_right : " ", 1);

	EACH(placed, sheet->drawn.columns) {
		const struct column *column = &table->columns.items[placed->column];
		if (!placed->width)
			continue;

		draw_gap_before(&pen, STYLE_PLAIN, &sheet->drawn, placed);
		if (column->unit == UNIT_BAR) {
			draw_legend(&pen, table, placed);
			continue;
		}

		bool selected = showing->focused && placed->column == sheet->column;
		const char *arrow = placed->column == sorted ? sort_arrow : "";
		draw_title(&pen, selected ? STYLE_HEADER_CURSOR : STYLE_HEADER, column, arrow, placed->width);
	}
}

static enum style cell_style(const struct sheet *sheet, const struct showing *showing, size_t row, size_t index,
			     const char *text)
{
	const struct column *column = &sheet->result.table->columns.items[index];
	if (cell_is_missing(column->unit, table_cell(sheet->result.table, row, index)))
		return STYLE_QUIET;
	if (showing->search && unit_storage(column->unit) == STORED_TEXT && contains_smart_case(text, showing->search))
		return STYLE_MATCH;
	return column->alerts ? STYLE_WARNING : STYLE_PLAIN;
}

static void draw_bar(struct pen *pen, const struct table *table, size_t row, const struct placed *placed)
{
	enum colour colours[BAR_PARTS];
	for (size_t part = 0; part < BAR_PARTS; part++)
		colours[part] = bar_colour(table, row, &table->columns.items[placed->column], part);

	int ends[BAR_PARTS];
	bar_ends(table, row, placed->column, placed->scale, placed->width * EIGHTHS, ends);
	pen_bar(pen, ends, colours, placed->width);
}

static void draw_row(const struct sheet *sheet, const struct showing *showing, size_t line, struct buffer *text)
{
	const struct table *table = sheet->result.table;
	size_t row = sheet_row_at(sheet, line);
	size_t winner = winning_column(table, row);
	enum style background = line_style(sheet, showing, line, STYLE_PLAIN);
	struct pen pen = start_line(sheet, showing, line, row_alerts(table, row) ? "!" : NULL);

	EACH(placed, sheet->drawn.columns) {
		const struct column *column = &table->columns.items[placed->column];
		if (!placed->width)
			continue;

		draw_gap_before(&pen, background, &sheet->drawn, placed);
		if (column->unit == UNIT_BAR) {
			draw_bar(&pen, table, row, placed);
			continue;
		}

		buffer_clear(text);
		add_cell_text(text, table, row, placed->column);
		enum style usual = cell_style(sheet, showing, row, placed->column, buffer_text(text));
		enum style style = line_style(sheet, showing, line, usual);
		if (placed->column == winner)
			style = style == STYLE_CURSOR ? STYLE_CURSOR_WINNER : STYLE_WINNER;
		pen_cell(&pen, style, buffer_text(text), placed->width, alignment_of(column, buffer_text(text)));
	}
	pen_fill(&pen, background);
}

static void draw(struct sheet *sheet, const struct showing *showing)
{
	bool descending;
	size_t sorted = query_sort_column(&sheet->answered, sheet->result.table, &descending);
	sheet_scroll_to_cursor(sheet, sheet_page_height(sheet));
	size_t end = fit_columns(sheet, sorted);
	draw_header(sheet, showing, sorted, descending, end < sheet->drawn.columns.count);

	size_t end_line = MIN(sheet_line_count(sheet), sheet->scroll + (size_t)sheet_page_height(sheet));
	struct buffer text = { 0 };
	for (size_t line = sheet->scroll; line < end_line; line++)
		draw_row(sheet, showing, line, &text);
	buffer_free(&text);
}

size_t rows_column_at(const struct sheet *sheet, int x)
{
	int end = sheet->area.x;
	EACH(placed, sheet->drawn.columns) {
		if (!placed->width)
			continue;

		end += placed->width + sheet->drawn.gap;
		if (x < end)
			return placed->column;
	}
	return NO_COLUMN;
}

const struct widget rows_widget = { .header_lines = 1, .draw = draw, .sideways = move_column };
