#include "ui/margins.h"

#include <string.h>

#include "base/text.h"
#include "output/cell_text.h"
#include "output/plot.h"
#include "view/topics.h"

/* The rows keep at least this many lines, counting that of their titles. */
enum { LEAST_ROW_LINES = 4 };

/* About what a row's sentences take on a wide screen, with the rule above them. */
enum { PROSE_LINES = 8 };

static int spare_lines(struct box area)
{
	return area.height - LEAST_ROW_LINES;
}

static void draw_text_on_top(struct box *area, const struct theme *theme, enum style style, const char *text, int most)
{
	struct box room = inside_margins(*area);
	room.height = MIN(most, spare_lines(*area));

	int lines = draw_paragraph(theme, room, style, text);
	take_top(area, lines);
}

/* A banner says what was found, and then on a new line what to do. */
static void draw_banner(struct box *area, const struct theme *theme, const char *banner)
{
	size_t length = strcspn(banner, "\n");
	char *finding = format_text("%.*s", (int)length, banner);
	const char *advice = banner[length] ? banner + length + 1 : "";

	int most = area->height / 4;
	draw_text_on_top(area, theme, STYLE_HEADING, finding, most);
	draw_text_on_top(area, theme, STYLE_GOOD, advice, most);
	if (spare_lines(*area) > 0)
		take_top(area, 1);
	free(finding);
}

static void draw_plot(struct box *area, const struct sheet *sheet, const struct theme *theme)
{
	const enum style styles[] = {
		[INK_AXIS] = STYLE_QUIET,
		[INK_ROOF] = STYLE_WARNING,
		[INK_POINT] = STYLE_INK + sheet->result.table->plot.colour,
		[INK_SECOND_POINT] = STYLE_INK + COLOUR_SECOND_SERIES,
		[INK_WAIT] = STYLE_INK + COLOUR_WAITING,
		[INK_ALERT] = STYLE_BAD,
		[INK_CURSOR] = STYLE_CURSOR,
	};

	int width = area->width - 2;
	int height = MIN(area->height * 3 / 5 - 1, spare_lines(*area) - 2);

	/* A map of ranks takes only the lines that it needs, and leaves one for its legend. */
	if (sheet->result.table->plot.is_rank_map)
		height = spare_lines(*area) - 1;
	if (sheet->result.table->plot.yields_to_rows)
		height = MIN(height, spare_lines(*area) - (int)sheet->result.rows.count);
	if (width < PLOT_LEAST_WIDTH || height < PLOT_LEAST_HEIGHT)
		return;

	struct canvas canvas =
		plot_draw(sheet->result.table, sheet->result.rows, sheet_row(sheet), width, height, theme->glyphs);
	for (int y = 0; y < canvas.height; y++) {
		struct pen pen = pen_at(theme, *area, y);
		pen.x++;
		for (int x = 0; x < width; x++) {
			const struct dot *dot = &canvas.dots[y * width + x];
			pen_repeat(&pen, styles[dot->ink], *dot->glyph ? dot->glyph : " ", 1);
		}
	}

	take_top(area, canvas.height);
	free(canvas.dots);
}

static void draw_caption(struct box *area, const struct sheet *sheet, const struct theme *theme, bool plotted)
{
	const struct table *table = sheet->result.table;
	struct buffer text = { 0 };
	if (plotted)
		add_plot_legend(&text, table, sheet->result.rows, theme->glyphs);
	if (table->caption) {
		buffer_separate(&text, " ");
		buffer_add(&text, table->caption);
	}

	draw_text_on_top(area, theme, STYLE_QUIET, buffer_text(&text), area->height / 3);
	buffer_free(&text);
}

/* Draws each field's label, and its value as a paragraph beside it. */
static void draw_fields(struct box area, const struct table *fields, const struct theme *theme)
{
	int label_width = 0;
	for (size_t row = 0; row < fields->row_count; row++) {
		int width = text_width(_(table_cell(fields, row, FIELD_LABEL).text));
		label_width = MAX(label_width, width + 2);
	}

	for (size_t row = 0; row < fields->row_count; row++) {
		struct pen pen = pen_at(theme, area, 0);
		pen_text(&pen, STYLE_HEADING, _(table_cell(fields, row, FIELD_LABEL).text));

		struct box beside = area;
		beside.x += label_width;
		beside.width -= label_width;
		int lines = draw_paragraph(theme, beside, STYLE_PLAIN, table_cell(fields, row, FIELD_VALUE).text);
		take_top(&area, lines);
	}
}

static int prose_lines(int width)
{
	enum { WIDE = 160 };
	return width >= WIDE ? PROSE_LINES : 2 * PROSE_LINES;
}

static void draw_prose(struct box *area, const struct sheet *sheet, const struct theme *theme)
{
	int wanted = (int)MIN(sheet->result.rows.count, (size_t)area->height) + 1;
	int row_lines = CLAMP(wanted, LEAST_ROW_LINES, MAX(area->height / 2, area->height - prose_lines(area->width)));
	struct box below = inside_margins(*area);
	take_top(&below, row_lines);

	struct pen rule = pen_at(theme, below, 0);
	pen_repeat(&rule, STYLE_FRAME, theme->glyphs->across, below.width);
	take_top(&below, 1);

	struct table *fields = row_prose(sheet->result.table, sheet_row(sheet));
	draw_fields(below, fields, theme);
	table_release(fields);

	area->height = MIN(row_lines, area->height);
}

/* In English it is the view's name, which is also what show takes. */
static const char *tab_name(const struct chapter *chapter)
{
	return language_is_english() ? chapter->view->name : _(chapter->view->title);
}

/* The earliest chapter from which the line still has room for the sheet's chapter. */
static const struct chapter *first_chapter_shown(const struct sheet *sheet, int room)
{
	const struct chapter *first = sheet->chapter;
	int width = text_width(tab_name(first)) + 4;

	for (; first > sheet->query.topic->chapters; first--) {
		width += text_width(tab_name(first - 1)) + 2;
		if (width > room)
			break;
	}
	return first;
}

static void draw_chapters(struct box *area, const struct sheet *sheet, const struct theme *theme)
{
	const struct topic *topic = sheet->query.topic;
	const struct chapter *first = first_chapter_shown(sheet, area->width);
	const struct chapter *end = topic->chapters + chapter_count(topic);

	struct pen pen = pen_at(theme, *area, 0);
	if (first > topic->chapters)
		pen_repeat(&pen, STYLE_ACCENT, theme->glyphs->more_left, 1);

	for (const struct chapter *chapter = first; chapter < end; chapter++) {
		const char *name = tab_name(chapter);
		if (chapter == sheet->chapter)
			pen_format(&pen, STYLE_HEADER_CURSOR, theme->coloured ? " %s " : "[%s]", name);
		else
			pen_format(&pen, STYLE_QUIET, " %s ", name);
	}
	take_top(area, 1);
}

struct box draw_margins(const struct sheet *sheet, struct box area, const struct showing *showing)
{
	const struct table *table = sheet->result.table;
	if (sheet->chapter && spare_lines(area) > 0)
		draw_chapters(&area, sheet, showing->theme);
	if (sheet->banner)
		draw_banner(&area, showing->theme, sheet->banner);
	if (!sheet_ready(sheet))
		return area;

	int top = area.y;
	if (table->plot.x && sheet->result.rows.count)
		draw_plot(&area, sheet, showing->theme);
	if (!showing->without_caption || area.y > top)
		draw_caption(&area, sheet, showing->theme, area.y > top);

	if (has_prose(table) && !showing->is_preview && sheet_row(sheet) != NO_ROW)
		draw_prose(&area, sheet, showing->theme);
	return area;
}

/* Words that wrap leave some of each line empty. */
static int lines_for_text(const char *text, int width)
{
	return text ? text_width(text) / MAX(width * 9 / 10, 1) + 1 : 0;
}

/* Typing a filter or folding a branch should not move the frame. */
static size_t rows_before_typed_filter(const struct sheet *sheet)
{
	return sheet->filter ? sheet->result.table->row_count : sheet->result.rows.count;
}

int wanted_height(const struct sheet *sheet, int width)
{
	enum { CHART_LINES = 12, MOST_LINES = 1000 };
	const struct table *table = sheet->result.table;

	int lines = (int)CLAMP(1 + rows_before_typed_filter(sheet), LEAST_ROW_LINES, MOST_LINES);
	lines += lines_for_text(table->caption, width);

	if (sheet->chapter)
		lines++;
	if (sheet->banner)
		lines += lines_for_text(sheet->banner, width) + 2;
	if (table->plot.x)
		lines += CHART_LINES;
	if (has_prose(table))
		lines += prose_lines(width);
	return lines;
}
