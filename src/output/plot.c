#include <math.h>

#include "base/number.h"
#include "output/canvas.h"
#include "output/heat_map.h"

struct axis {
	size_t column;
	enum unit unit;
	bool logarithmic;
	double low, high; /* as scaled */
	int cells;
};

static double scaled(const struct axis *axis, double value)
{
	return axis->logarithmic ? log10(value) : value;
}

static double value_at(const struct axis *axis, double cell)
{
	double place = axis->low + (axis->high - axis->low) * cell / (axis->cells - 1);
	return axis->logarithmic ? pow(10, place) : place;
}

/* Negative if it cannot be shown. */
static int cell_for(const struct axis *axis, double value)
{
	double place = (scaled(axis, value) - axis->low) / (axis->high - axis->low) * (axis->cells - 1);
	return place > -0.5 && place < axis->cells - 0.5 ? (int)lround(place) : -1;
}

static void widen(struct axis *axis, double value)
{
	if (!isfinite(scaled(axis, value)))
		return;
	axis->low = fmin(axis->low, scaled(axis, value));
	axis->high = fmax(axis->high, scaled(axis, value));
}

/* It covers the rows and `also`. */
static struct axis axis_over(const struct table *table, struct rows rows, const char *id, int cells, double also)
{
	size_t column = table_column(table, id);
	struct axis axis = { column, table->columns.items[column].unit, table->plot.logarithmic, NAN, NAN, cells };
	widen(&axis, also);
	for (size_t i = 0; i < rows.count; i++)
		widen(&axis, plotted_value(table, rows.items[i], column));
	axis.low = isnan(axis.low) ? 0 : axis.logarithmic ? floor(axis.low) : axis.low;
	axis.high = axis.high > axis.low ? axis.high : axis.low + 1;
	return axis;
}

static void label_tick(struct canvas *canvas, const struct axis *axis, double value, bool upright)
{
	struct buffer text = { 0 };
	int cell = cell_for(axis, value);
	if (axis->unit == UNIT_TIME || axis->unit == UNIT_INSTANT)
		add_duration(&text, llround(value));
	else
		buffer_format(&text, value >= 1 && value < 1e7 ? "%.0f" : "%.2g", value);
	if (cell >= 0 && upright)
		canvas_label(canvas, CANVAS_MARGIN - 1 - (int)text.length, axis->cells - 1 - cell, text.bytes);
	else if (cell >= 0)
		canvas_label(canvas, CANVAS_MARGIN + cell - (int)text.length / 2, canvas->height - 1, text.bytes);
	buffer_free(&text);
}

static void label_axis(struct canvas *canvas, const struct axis *axis, bool upright)
{
	int step = upright ? 3 : 14;
	if (axis->logarithmic) {
		if (upright)
			label_tick(canvas, axis, value_at(axis, axis->cells - 1), upright);
		for (int power = (int)axis->low; power <= axis->high; power++)
			label_tick(canvas, axis, pow(10, power), upright);
		return;
	}
	for (int cell = upright ? (axis->cells - 1) % step : 0; cell < axis->cells; cell += step)
		label_tick(canvas, axis, value_at(axis, cell), upright);
}

static void put_point(struct canvas *canvas, const struct axis axes[2], double x, double y, const char *glyph,
		      enum ink ink)
{
	int across = cell_for(&axes[0], x), up = cell_for(&axes[1], y);
	if (across >= 0 && up >= 0)
		canvas_put(canvas, CANVAS_MARGIN + across, axes[1].cells - 1 - up, glyph, ink);
}

struct canvas plot_draw(const struct table *table, struct rows rows, size_t cursor, int width, int height,
			const struct glyphs *glyphs)
{
	const struct plot *plot = &table->plot;
	if (plot->heat)
		return heat_map_draw(table, rows, cursor, width, height, glyphs);
	struct canvas canvas = canvas_with_axes(width, height, glyphs);
	/* Twice the ridge leaves the ceiling in sight. */
	struct axis axes[2] = { axis_over(table, rows, plot->x, width - CANVAS_MARGIN,
					  plot->ceiling ? 2 * plot->ceiling / plot->slope : NAN),
				axis_over(table, rows, plot->y, height - CANVAS_FOOT, plot->ceiling) };
	label_axis(&canvas, &axes[0], false);
	label_axis(&canvas, &axes[1], true);
	for (int cell = 0; plot->slope > 0 && cell < axes[0].cells; cell++) {
		double x = value_at(&axes[0], cell), y = x * plot->slope;
		bool level = plot->ceiling && y >= plot->ceiling;
		put_point(&canvas, axes, x, level ? plot->ceiling : y, level ? glyphs->across : glyphs->trail,
			  INK_ROOF);
	}
	/* In this order, so that what matters most stays on top. */
	for (enum ink ink = INK_POINT; ink <= INK_CURSOR; ink++)
		for (size_t i = 0; i < rows.count; i++) {
			size_t row = rows.items[i];
			if (ink == INK_CURSOR ? row == cursor : row_ink(table, row) == ink)
				put_point(&canvas, axes, plotted_value(table, row, axes[0].column),
					  plotted_value(table, row, axes[1].column), glyphs->points[ink - INK_POINT],
					  ink);
		}
	return canvas;
}

void add_plot_legend(struct buffer *out, const struct table *table, const struct glyphs *glyphs)
{
	const struct plot *plot = &table->plot;
	if (plot->heat) {
		add_heat_map_legend(out, table, glyphs);
		return;
	}
	buffer_format(out, _("%s up, %s across"), column_title(table, plot->y), column_title(table, plot->x));
	if (plot->series)
		buffer_format(out, _("; %s %s"), glyphs->points[INK_SECOND_POINT - INK_POINT], plot->second);
	buffer_add(out, _("."));
}
