#include "output/canvas.h"
#include "base/text.h"
#include "output/cell_text.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

void canvas_put(struct canvas *canvas, int x, int y, const char *glyph, enum ink ink)
{
	if (x < 0 || x >= canvas->width || y < 0 || y >= canvas->height)
		return;
	struct dot *dot = &canvas->dots[y * canvas->width + x];
	snprintf(dot->glyph, sizeof(dot->glyph), "%s", glyph);
	dot->ink = ink;
}

void canvas_label(struct canvas *canvas, int x, int y, const char *label)
{
	int length = (int)strlen(label);
	x = CLAMP(x, 0, canvas->width - length);
	for (int at = MAX(x - 1, 0); at < MIN(x + length, canvas->width); at++)
		if (*canvas->dots[y * canvas->width + at].glyph)
			return;
	for (int i = 0; i < length; i++)
		canvas_put(canvas, x + i, y, (char[]){ label[i], '\0' }, INK_AXIS);
}

struct canvas canvas_with_axes(int width, int height, const struct glyphs *glyphs)
{
	struct canvas canvas = { width, height, allocate((size_t)width * (size_t)height, sizeof(struct dot)) };
	int floor = height - CANVAS_FOOT;
	for (int y = 0; y < floor; y++)
		canvas_put(&canvas, CANVAS_MARGIN - 1, y, glyphs->down, INK_AXIS);
	for (int x = CANVAS_MARGIN - 1; x < width; x++)
		canvas_put(&canvas, x, floor, x < CANVAS_MARGIN ? glyphs->corners[2] : glyphs->across, INK_AXIS);
	return canvas;
}

double plotted_value(const struct table *table, size_t row, size_t column)
{
	return cell_number(table->columns.items[column].unit, table_cell(table, row, column));
}

enum ink row_ink(const struct table *table, size_t row)
{
	const char *series = table->plot.series;
	if (row_alerts(table, row))
		return INK_ALERT;
	return series && text_equal(table_text_at(table, row, series), table->plot.second) ? INK_SECOND_POINT :
											     INK_POINT;
}

const char *column_title(const struct table *table, const char *id)
{
	return _(table->columns.items[table_column(table, id)].title);
}
