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

static void move_column(struct sheet *sheet, int direction)
{
	struct layout layout = sheet_columns(sheet);
	int64_t place = (int64_t)cursor_place(sheet, &layout);
	do
		place += direction;
	while (place >= 0 && place < (int64_t)layout.columns.count &&
	       sheet->result.table->columns.items[layout.columns.items[place].column].unit == UNIT_BAR);
	if (place >= 0 && place < (int64_t)layout.columns.count)
		sheet->column = layout.columns.items[place].column;
	layout_free(&layout);
}

/* Returns the place after the last column that fits. */
static size_t fit_columns(struct sheet *sheet, size_t sorted)
{
	const struct table *table = sheet->result.table;
	struct layout *layout = &sheet->drawn;
	size_t in_view = MIN(sheet->result.rows.count - sheet->scroll, (size_t)sheet_page_height(sheet));
	layout_measure(&sheet->measured, table, sheet->result.rows.items + sheet->scroll, in_view);
	layout_free(layout);
	*layout = sheet_columns(sheet);
	EACH(placed, layout->columns)
		if (placed->column == sorted)
			placed->natural = MAX(placed->natural, text_width(_(table->columns.items[sorted].title)) + 1);
	size_t place = cursor_place(sheet, layout), end;
	sheet->first_column = CLAMP(sheet->first_column, 1, place);
	while ((end = layout_fit(layout, table, sheet->area.width - 2, sheet->first_column)) <= place &&
	       sheet->first_column < place)
		sheet->first_column++;
	return end;
}

static enum alignment alignment_of(const struct column *column, const char *text)
{
	return column_aligns_right(column) ? ALIGN_RIGHT : cell_keeps_end(column, text) ? ALIGN_KEEP_END : ALIGN_LEFT;
}

/* Over a stacked bar, each part's colour and the start of its title. */
static void draw_legend(struct pen *pen, const struct table *table, const struct placed *placed)
{
	enum { ROOMY = 6 };
	const struct column *column = &table->columns.items[placed->column];
	struct pen own = { pen->theme, pen->x, pen->y, MIN(pen->x + placed->width, pen->end) };
	for (size_t part = 0; column->parts[1] && part < BAR_PARTS && column->parts[part]; part++) {
		const char *title = _(table->columns.items[table_column(table, column->parts[part])].title);
		pen_swatch(&own, part);
		if (placed->width >= ROOMY * BAR_PARTS - 1)
			pen_format(&own, STYLE_QUIET, "%.*s",
				   (int)MIN(text_prefix(title, placed->width / BAR_PARTS), strcspn(title, "%")), title);
		pen_repeat(&own, STYLE_PLAIN, " ", 1);
	}
	pen->x = own.end;
}

static void draw_header(const struct sheet *sheet, const struct showing *showing, size_t sorted, bool descending,
			bool more)
{
	const struct table *table = sheet->result.table;
	const struct glyphs *glyphs = showing->theme->glyphs;
	struct pen pen = pen_at(showing->theme, sheet->area, 0), margin = pen_split_end(&pen, 1);
	pen_repeat(&pen, STYLE_ACCENT, sheet->first_column > 1 ? glyphs->more_left : " ", 1);
	pen_repeat(&margin, STYLE_ACCENT, more ? glyphs->more_right : " ", 1);
	EACH(placed, sheet->drawn.columns) {
		const struct column *column = &table->columns.items[placed->column];
		if (!placed->width)
			continue;
		pen_repeat(&pen, STYLE_PLAIN, " ", placed == sheet->drawn.columns.items ? 0 : sheet->drawn.gap);
		if (column->unit == UNIT_BAR) {
			draw_legend(&pen, table, placed);
			continue;
		}
		char *title = format_text("%s%s", _(column->title),
					  placed->column != sorted ? "" :
					  descending		   ? glyphs->descending :
								     glyphs->ascending);
		pen_cell(&pen, showing->focused && placed->column == sheet->column ? STYLE_HEADER_CURSOR : STYLE_HEADER,
			 title, placed->width, column_aligns_right(column) ? ALIGN_RIGHT : ALIGN_LEFT);
		free(title);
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

static void draw_row(const struct sheet *sheet, const struct showing *showing, size_t line, struct buffer *text)
{
	const struct table *table = sheet->result.table;
	size_t row = sheet_row_at(sheet, line), winner = winning_column(table, row);
	enum style background = line_style(sheet, showing, line, STYLE_PLAIN);
	struct pen pen = start_line(sheet, showing, line, row_alerts(table, row) ? "!" : NULL);
	EACH(placed, sheet->drawn.columns) {
		const struct column *column = &table->columns.items[placed->column];
		if (!placed->width)
			continue;
		pen_repeat(&pen, background, " ", placed == sheet->drawn.columns.items ? 0 : sheet->drawn.gap);
		if (column->unit == UNIT_BAR) {
			int ends[BAR_PARTS];
			bar_ends(table, row, placed->column, placed->scale, placed->width * EIGHTHS, ends);
			pen_bar(&pen, ends, placed->width);
			continue;
		}
		buffer_clear(text);
		add_cell_text(text, table, row, placed->column);
		enum style style = line_style(sheet, showing, line,
					      cell_style(sheet, showing, row, placed->column, buffer_text(text)));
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
	struct buffer text = { 0 };
	for (size_t line = sheet->scroll;
	     line < MIN(sheet_line_count(sheet), sheet->scroll + (size_t)sheet_page_height(sheet)); line++)
		draw_row(sheet, showing, line, &text);
	buffer_free(&text);
}

size_t rows_column_at(const struct sheet *sheet, int x)
{
	int end = sheet->area.x;
	EACH(placed, sheet->drawn.columns)
		if (placed->width && x < (end += placed->width + sheet->drawn.gap))
			return placed->column;
	return NO_COLUMN;
}

const struct widget rows_widget = { .header_lines = 1, .draw = draw, .sideways = move_column };
