#include "output/canvas.h"

#include <stdio.h>
#include <string.h>

#include "base/text.h"
#include "output/cell_text.h"

void canvas_put(struct canvas *canvas, int x, int y, const char *glyph, enum ink ink)
{
	if (x < 0 || x >= canvas->width || y < 0 || y >= canvas->height)
		return;

	struct dot *dot = &canvas->dots[y * canvas->width + x];
	snprintf(dot->glyph, sizeof(dot->glyph), "%s", glyph);
	dot->ink = ink;
}

/* Whether line `y` is empty from `from` up to, but not including, `to`. */
static bool is_blank(const struct canvas *canvas, int from, int to, int y)
{
	for (int x = MAX(from, 0); x < MIN(to, canvas->width); x++)
		if (*canvas->dots[y * canvas->width + x].glyph)
			return false;

	return true;
}

void canvas_label(struct canvas *canvas, int x, int y, const char *label)
{
	int length = (int)strlen(label);
	int start = CLAMP(x, 0, canvas->width - length);
	if (!is_blank(canvas, start - 1, start + length, y))
		return;

	for (int i = 0; i < length; i++) {
		const char letter[] = { label[i], '\0' };
		canvas_put(canvas, start + i, y, letter, INK_AXIS);
	}
}

struct canvas canvas_with_axes(int width, int height, const struct glyphs *glyphs)
{
	struct canvas canvas = {
		.width = width,
		.height = height,
		.dots = allocate((size_t)width * (size_t)height, sizeof(struct dot)),
	};
	int axis_x = CANVAS_MARGIN - 1;
	int axis_y = height - CANVAS_FOOT;

	for (int y = 0; y < axis_y; y++)
		canvas_put(&canvas, axis_x, y, glyphs->down, INK_AXIS);
	canvas_put(&canvas, axis_x, axis_y, glyphs->corners[CORNER_BOTTOM_LEFT], INK_AXIS);
	for (int x = axis_x + 1; x < width; x++)
		canvas_put(&canvas, x, axis_y, glyphs->across, INK_AXIS);

	return canvas;
}

double plotted_value(const struct table *table, size_t row, size_t column)
{
	return cell_number(table->columns.items[column].unit, table_cell(table, row, column));
}

bool in_second_series(const struct table *table, size_t row)
{
	const struct plot *plot = &table->plot;
	return plot->series && text_equal(table_text_at(table, row, plot->series), plot->second);
}

enum ink row_ink(const struct table *table, size_t row)
{
	if (row_alerts(table, row))
		return INK_ALERT;

	return in_second_series(table, row) ? INK_SECOND_POINT : INK_POINT;
}

const char *point_glyph(const struct glyphs *glyphs, enum ink ink)
{
	static const enum point_mark marks[] = {
		[INK_POINT] = MARK_PLAIN,
		[INK_SECOND_POINT] = MARK_SECOND_SERIES,
		[INK_ALERT] = MARK_ALERT,
		[INK_CURSOR] = MARK_CURSOR,
	};

	return glyphs->points[marks[ink]];
}

bool is_time_axis(enum unit unit)
{
	return unit == UNIT_TIME || unit == UNIT_INSTANT;
}

const char *column_title(const struct table *table, const char *id)
{
	return _(table->columns.items[table_column(table, id)].title);
}
