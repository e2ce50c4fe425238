#include "output/plot.h"

#include <math.h>

#include "base/number.h"
#include "output/canvas.h"
#include "output/curve.h"
#include "output/heat_map.h"
#include "output/rank_map.h"
#include "output/schedule_chart.h"

enum {
	LINES_PER_TICK = 3,
	CELLS_PER_TICK = 14,
	OFF_AXIS = -1,
};

struct axis {
	size_t column;
	enum unit unit;
	bool vertical;
	bool logarithmic;
	double low, high; /* logarithms, on a logarithmic axis */
	int cells;
};

struct scatter_plot {
	const struct table *table;
	const struct glyphs *glyphs;
	struct canvas canvas;
	struct axis x, y;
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

/* Returns OFF_AXIS if the value is missing or out of range. */
static int cell_for(const struct axis *axis, double value)
{
	double share = (scaled(axis, value) - axis->low) / (axis->high - axis->low);
	double place = share * (axis->cells - 1);

	bool on_axis = place > -0.5 && place < axis->cells - 0.5;
	return on_axis ? (int)lround(place) : OFF_AXIS;
}

static void widen(struct axis *axis, double value)
{
	double place = scaled(axis, value);
	if (!isfinite(place))
		return;

	axis->low = fmin(axis->low, place);
	axis->high = fmax(axis->high, place);
}

/* Makes an axis that covers the rows, and `also` unless that is NAN. */
static struct axis axis_over(const struct table *table, struct rows rows, const char *id, int cells, double also)
{
	size_t column = table_column(table, id);
	struct axis axis = {
		.column = column,
		.unit = table->columns.items[column].unit,
		.logarithmic = table->plot.logarithmic,
		.low = NAN,
		.high = NAN,
		.cells = cells,
	};

	widen(&axis, also);
	for (size_t i = 0; i < rows.count; i++)
		widen(&axis, plotted_value(table, rows.items[i], column));

	if (isnan(axis.low))
		axis.low = 0;
	if (axis.logarithmic)
		axis.low = floor(axis.low);
	if (isnan(axis.high) || axis.high <= axis.low)
		axis.high = axis.low + 1;

	return axis;
}

static void add_tick_text(struct buffer *out, enum unit unit, double value)
{
	if (is_time_axis(unit))
		add_duration(out, llround(value));
	else if (value >= 1 && value < 1e7)
		buffer_format(out, "%.0f", value);
	else
		buffer_format(out, "%.2g", value);
}

static void label_tick(struct canvas *canvas, const struct axis *axis, double value)
{
	int cell = cell_for(axis, value);
	if (cell == OFF_AXIS)
		return;

	struct buffer text = { 0 };
	add_tick_text(&text, axis->unit, value);
	int length = (int)text.length;

	if (axis->vertical)
		canvas_label(canvas, CANVAS_MARGIN - 1 - length, axis->cells - 1 - cell, text.bytes);
	else
		canvas_label(canvas, CANVAS_MARGIN + cell - length / 2, canvas->height - 1, text.bytes);

	buffer_free(&text);
}

/* A vertical axis always has a label at its top. */
static void label_axis(struct canvas *canvas, const struct axis *axis)
{
	int last = axis->cells - 1;

	if (axis->logarithmic) {
		if (axis->vertical)
			label_tick(canvas, axis, value_at(axis, last));
		for (int power = (int)axis->low; power <= axis->high; power++)
			label_tick(canvas, axis, pow(10, power));
		return;
	}

	int step = axis->vertical ? LINES_PER_TICK : CELLS_PER_TICK;
	int first = axis->vertical ? last % step : 0;
	for (int cell = first; cell <= last; cell += step)
		label_tick(canvas, axis, value_at(axis, cell));
}

static void put_point(struct scatter_plot *chart, double x, double y, const char *glyph, enum ink ink)
{
	int across = cell_for(&chart->x, x);
	int up = cell_for(&chart->y, y);

	if (across != OFF_AXIS && up != OFF_AXIS)
		canvas_put(&chart->canvas, CANVAS_MARGIN + across, chart->y.cells - 1 - up, glyph, ink);
}

static void draw_roof(struct scatter_plot *chart)
{
	const struct plot *plot = &chart->table->plot;

	for (int cell = 0; cell < chart->x.cells; cell++) {
		double x = value_at(&chart->x, cell);
		double y = x * plot->slope;

		if (plot->ceiling && y >= plot->ceiling)
			put_point(chart, x, plot->ceiling, chart->glyphs->across, INK_ROOF);
		else
			put_point(chart, x, y, chart->glyphs->trail, INK_ROOF);
	}
}

static void draw_row(struct scatter_plot *chart, size_t row, enum ink ink)
{
	double x = plotted_value(chart->table, row, chart->x.column);
	double y = plotted_value(chart->table, row, chart->y.column);

	put_point(chart, x, y, point_glyph(chart->glyphs, ink), ink);
}

/* The first series is solid, with its top in eighths of a line. The second is a shade behind it. */
static void fill_column(struct scatter_plot *chart, int across, double level, bool second_series)
{
	const struct glyphs *glyphs = chart->glyphs;
	const struct axis *y = &chart->y;
	double lines = (level - y->low) / (y->high - y->low) * y->cells;
	int eighths = (int)ceil(fmin(lines, y->cells) * EIGHTHS);

	/* Part of a cell would leave a hole in the shade behind it. */
	if (chart->table->plot.series)
		eighths = MAX((eighths + EIGHTHS / 2) / EIGHTHS, 1) * EIGHTHS;

	for (int up = 0; up * EIGHTHS < eighths; up++) {
		int left = eighths - up * EIGHTHS;
		const char *glyph = left < EIGHTHS ? glyphs->heights[left - 1] : glyphs->fills[0];
		if (second_series)
			glyph = glyphs->shades[0];

		enum ink ink = second_series ? INK_SECOND_POINT : INK_POINT;
		canvas_put(&chart->canvas, CANVAS_MARGIN + across, y->cells - 1 - up, glyph, ink);
	}
}

static void draw_curve(struct scatter_plot *chart, struct rows rows, bool second_series)
{
	struct curve_span span = { .start = chart->x.low, .end = chart->x.high, .columns = chart->x.cells };
	double *levels = curve_levels(chart->table, rows, second_series, span);

	for (int across = 0; across < span.columns; across++)
		if (levels[across] > chart->y.low)
			fill_column(chart, across, levels[across], second_series);
	free(levels);
}

/* What matters most is drawn last, so that it stays on top. */
static void draw_rows(struct scatter_plot *chart, struct rows rows)
{
	static const enum ink layers[] = { INK_POINT, INK_SECOND_POINT, INK_ALERT };

	for (size_t layer = 0; layer < COUNT_OF(layers); layer++)
		for (size_t i = 0; i < rows.count; i++)
			if (row_ink(chart->table, rows.items[i]) == layers[layer])
				draw_row(chart, rows.items[i], layers[layer]);
}

static void draw_cursor(struct scatter_plot *chart, struct rows rows, size_t cursor)
{
	for (size_t i = 0; i < rows.count; i++)
		if (rows.items[i] == cursor)
			draw_row(chart, cursor, INK_CURSOR);
}

struct canvas plot_draw(const struct table *table, struct rows rows, size_t cursor, int width, int height,
			const struct glyphs *glyphs)
{
	const struct plot *plot = &table->plot;
	if (plot->heat)
		return heat_map_draw(table, rows, cursor, width, height, glyphs);
	if (plot->is_schedule)
		return schedule_chart_draw(table, rows, cursor, width, height, glyphs);
	if (plot->is_rank_map)
		return rank_map_draw(table, rows, cursor, width, height, glyphs);

	/* The slope meets the ceiling at the ridge. Going on to twice that leaves the ceiling in sight. */
	double past_ridge = plot->ceiling ? 2 * plot->ceiling / plot->slope : NAN;

	/* A filled area is read as an amount, so its axis starts at 0. */
	bool is_curve = rows_make_curve(table, rows);
	struct scatter_plot chart = {
		.table = table,
		.glyphs = glyphs,
		.canvas = canvas_with_axes(width, height, glyphs),
		.x = axis_over(table, rows, plot->x, width - CANVAS_MARGIN, past_ridge),
		.y = axis_over(table, rows, plot->y, height - CANVAS_FOOT, is_curve ? 0 : plot->ceiling),
	};
	chart.y.vertical = true;

	label_axis(&chart.canvas, &chart.x);
	label_axis(&chart.canvas, &chart.y);
	if (plot->slope > 0)
		draw_roof(&chart);
	if (is_curve) {
		draw_curve(&chart, rows, true);
		draw_curve(&chart, rows, false);
	} else {
		draw_rows(&chart, rows);
	}
	draw_cursor(&chart, rows, cursor);

	return chart.canvas;
}

void add_plot_legend(struct buffer *out, const struct table *table, struct rows rows, const struct glyphs *glyphs)
{
	const struct plot *plot = &table->plot;
	if (plot->is_rank_map) {
		add_rank_map_legend(out, table, rows, glyphs);
		return;
	}
	if (plot->heat) {
		add_heat_map_legend(out, table, glyphs);
		return;
	}
	if (plot->is_schedule) {
		add_schedule_legend(out);
		return;
	}

	buffer_format(out, _("%s up, %s across"), column_title(table, plot->y), column_title(table, plot->x));
	const char *second_mark = plot->is_curve ? glyphs->shades[0] : point_glyph(glyphs, INK_SECOND_POINT);
	if (plot->series)
		buffer_format(out, _("; %s %s"), second_mark, _(plot->second));
	buffer_add(out, _("."));
}
