#include "ui/margins.h"

#include <string.h>

#include "base/text.h"
#include "output/cell_text.h"
#include "output/plot.h"
#include "view/topics.h"

/* With their titles. */
enum { LEAST_ROW_LINES = 4 };

static int spare_lines(struct box area)
{
	return area.height - LEAST_ROW_LINES;
}

static void take_top(struct box *area, int lines)
{
	area->y += lines;
	area->height -= lines;
}

static void draw_text_on_top(struct box *area, const struct theme *theme, enum style style, const char *text, int most)
{
	take_top(area,
		 draw_paragraph(theme,
				(struct box){ area->x + 1, area->y, area->width - 2, MIN(most, spare_lines(*area)) },
				style, text));
}

/* What was found, then on a new line what to do. */
static void draw_banner(struct box *area, const struct theme *theme, const char *banner)
{
	size_t length = strcspn(banner, "\n");
	char *first = format_text("%.*s", (int)length, banner);
	int most = area->height / 4;
	draw_text_on_top(area, theme, STYLE_HEADING, first, most);
	draw_text_on_top(area, theme, STYLE_GOOD, banner + length + (banner[length] == '\n'), most);
	take_top(area, spare_lines(*area) > 0);
	free(first);
}

static void draw_plot(struct box *area, const struct sheet *sheet, const struct theme *theme)
{
	static const enum style styles[] = {
		[INK_AXIS] = STYLE_QUIET, STYLE_WARNING, STYLE_GOOD, STYLE_ACCENT, STYLE_BAD, STYLE_MATCH
	};
	int width = area->width - 2, height = MIN(area->height * 3 / 5 - 1, spare_lines(*area) - 2);
	if (width < PLOT_LEAST_WIDTH || height < PLOT_LEAST_HEIGHT)
		return;
	struct canvas canvas =
		plot_draw(sheet->result.table, sheet->result.rows, sheet_row(sheet), width, height, theme->glyphs);
	for (int y = 0; y < canvas.height; y++) {
		struct pen pen = pen_at(theme, *area, y);
		pen.x++;
		for (const struct dot *dot = canvas.dots + y * width; dot < canvas.dots + (y + 1) * width; dot++)
			pen_repeat(&pen, styles[dot->ink], *dot->glyph ? dot->glyph : " ", 1);
	}
	take_top(area, canvas.height);
	free(canvas.dots);
}

static void draw_caption(struct box *area, const struct table *table, const struct theme *theme, bool plotted)
{
	struct buffer text = { 0 };
	if (plotted)
		add_plot_legend(&text, table, theme->glyphs);
	if (table->caption) {
		buffer_separate(&text, " ");
		buffer_add(&text, table->caption);
	}
	draw_text_on_top(area, theme, STYLE_QUIET, buffer_text(&text), area->height / 3);
	buffer_free(&text);
}

static void draw_prose(struct box *area, const struct sheet *sheet, const struct theme *theme)
{
	int wanted = (int)MIN(sheet->result.rows.count, (size_t)area->height) + 2;
	int kept = CLAMP(wanted, LEAST_ROW_LINES, area->height / 2);
	struct box rest = { area->x + 1, area->y + kept, area->width - 2, area->height - kept };
	struct table *fields = row_prose(sheet->result.table, sheet_row(sheet));
	struct pen rule = pen_at(theme, rest, 0);
	pen_repeat(&rule, STYLE_FRAME, theme->glyphs->across, rest.width);
	take_top(&rest, 1);
	int labels = 0;
	for (size_t row = 0; row < fields->row_count; row++)
		labels = MAX(labels, text_width(_(table_cell(fields, row, FIELD_LABEL).text)) + 2);
	for (size_t row = 0; row < fields->row_count; row++) {
		struct pen pen = pen_at(theme, rest, 0);
		pen_text(&pen, STYLE_HEADING, _(table_cell(fields, row, FIELD_LABEL).text));
		take_top(&rest,
			 draw_paragraph(theme,
					(struct box){ rest.x + labels, rest.y, rest.width - labels, rest.height },
					STYLE_PLAIN, table_cell(fields, row, FIELD_VALUE).text));
	}
	table_release(fields);
	area->height = MIN(kept, area->height);
}

static void draw_chapters(struct box *area, const struct sheet *sheet, const struct theme *theme)
{
	const struct topic *topic = sheet->query.topic;
	struct pen pen = pen_at(theme, *area, 0);
	const struct chapter *first = sheet->chapter;
	for (int width = text_width(first->view->name) + 4;
	     first > topic->chapters && (width += text_width(first[-1].view->name) + 2) <= area->width;)
		first--;
	pen_repeat(&pen, STYLE_ACCENT, theme->glyphs->more_left, first > topic->chapters);
	for (const struct chapter *chapter = first; chapter < topic->chapters + chapter_count(topic); chapter++)
		pen_format(&pen, chapter == sheet->chapter ? STYLE_HEADER_CURSOR : STYLE_QUIET,
			   chapter == sheet->chapter && !theme->coloured ? "[%s]" : " %s ", chapter->view->name);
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
	draw_caption(&area, table, showing->theme, area.y > top);
	if (has_prose(table) && sheet_row(sheet) != NO_ROW)
		draw_prose(&area, sheet, showing->theme);
	return area;
}
