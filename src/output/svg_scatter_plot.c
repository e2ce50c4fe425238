/* Points on two axes as SVG, under a roof if the plot has one. */
#include <math.h>

#include "base/number.h"
#include "output/canvas.h"
#include "output/curve.h"
#include "output/svg.h"

enum {
	WIDTH = 720,
	HEIGHT = 340,

	/* These are the edges of the area that holds the points. */
	LEFT = 70,
	RIGHT = WIDTH - 14,
	TOP = 14,
	BOTTOM = HEIGHT - 40,

	LINEAR_DIVISIONS = 4,
	MOST_DIVISIONS = 20,

	POINT_RADIUS = 5,
	CROWDED_POINT_RADIUS = 2,
	CROWDED_ABOVE = 200, /* points */
};

struct axis {
	size_t column;
	bool vertical;
	bool logarithmic;
	double low, high; /* logarithms, on a logarithmic axis */
	double from, to; /* where `low` and `high` lie in the picture */
};

static double place_on(const struct axis *axis, double value)
{
	double scaled = axis->logarithmic ? log10(value) : value;
	double share = (scaled - axis->low) / (axis->high - axis->low);
	return axis->from + share * (axis->to - axis->from);
}

/* Makes the axis cover the rows, and reach `at_least` unless that is NAN. */
static void set_range(struct axis *axis, const struct svg_chart *chart, double at_least)
{
	double least_positive = NAN;
	double most = at_least;

	for (size_t i = 0; i < chart->rows.count; i++) {
		double value = plotted_value(chart->table, chart->rows.items[i], axis->column);
		if (value > 0)
			least_positive = fmin(least_positive, value);
		most = fmax(most, value);
	}

	if (axis->logarithmic) {
		axis->low = isnan(least_positive) ? 0 : floor(log10(least_positive));
		axis->high = fmax(ceil(log10(most)), axis->low + 1);
	} else {
		axis->low = 0;
		axis->high = most > 0 ? most : 1;
	}
}

static bool has_sloping_roof(const struct plot *plot)
{
	return plot->logarithmic && plot->slope > 0 && plot->ceiling > 0;
}

/* The x at which a sloping roof meets its ceiling. */
static double ridge_of(const struct plot *plot)
{
	return plot->ceiling / plot->slope;
}

static struct axis horizontal_axis(const struct svg_chart *chart)
{
	const struct plot *plot = &chart->table->plot;
	struct axis axis = {
		.column = table_column(chart->table, plot->x),
		.logarithmic = plot->logarithmic,
		.from = LEFT,
		.to = RIGHT,
	};

	set_range(&axis, chart, has_sloping_roof(plot) ? ridge_of(plot) : NAN);
	return axis;
}

static struct axis vertical_axis(const struct svg_chart *chart)
{
	const struct plot *plot = &chart->table->plot;
	struct axis axis = {
		.column = table_column(chart->table, plot->y),
		.vertical = true,
		.logarithmic = plot->logarithmic,
		.from = BOTTOM,
		.to = TOP,
	};

	set_range(&axis, chart, plot->ceiling > 0 ? plot->ceiling : NAN);
	return axis;
}

/* Writes the grid line and the label that end division `number`, of `divisions`. */
static void write_tick(FILE *out, const struct axis *axis, enum unit unit, int number, int divisions)
{
	double value = axis->low + (axis->high - axis->low) * number / divisions;
	double at = axis->from + (axis->to - axis->from) * number / divisions;

	struct buffer label = { 0 };
	if (is_time_axis(unit))
		add_duration(&label, MAX(rounded(value), 0));
	else
		buffer_format(&label, "%.5g", axis->logarithmic ? pow(10, value) : value);

	if (axis->vertical) {
		fprintf(out, "<path class=\"grid\" d=\"M%d %.1fH%d\"/>", LEFT, at, RIGHT);
		fprintf(out, "<text x=\"%d\" y=\"%.1f\" text-anchor=\"end\">", LEFT - 6, at + 4);
	} else {
		const char *anchor = number == divisions ? "end" : "middle";
		fprintf(out, "<path class=\"grid\" d=\"M%.1f %dV%d\"/>", at, TOP, BOTTOM);
		fprintf(out, "<text x=\"%.1f\" y=\"%d\" text-anchor=\"%s\">", at, BOTTOM + 15, anchor);
	}

	fprintf(out, "%s</text>\n", label.bytes);
	buffer_free(&label);
}

static void write_axis(const struct svg_chart *chart, const struct axis *axis)
{
	FILE *out = chart->out;
	const struct column *column = &chart->table->columns.items[axis->column];

	int divisions = axis->logarithmic ? (int)fmin(axis->high - axis->low, MOST_DIVISIONS) : LINEAR_DIVISIONS;
	for (int i = 0; i <= divisions; i++)
		write_tick(out, axis, column->unit, i, divisions);

	if (axis->vertical)
		fprintf(out, "<text transform=\"rotate(-90)\" x=\"%d\" y=\"%d\"", -BOTTOM / 2, TOP);
	else
		fprintf(out, "<text x=\"%d\" y=\"%d\"", (WIDTH + LEFT) / 2, HEIGHT - 5);

	fputs(" text-anchor=\"middle\">", out);
	write_html_text(out, _(column->title));
	fputs("</text>\n", out);
}

static void write_sloping_roof(const struct svg_chart *chart, const struct axis *x, const struct axis *y)
{
	const struct plot *plot = &chart->table->plot;

	/* The slope enters through the left edge or the bottom, whichever it meets last. */
	double start_x = fmax(pow(10, x->low), pow(10, y->low) / plot->slope);
	double start_y = fmin(start_x * plot->slope, plot->ceiling);
	double ridge_x = fmax(start_x, ridge_of(plot));

	fprintf(chart->out, "<path class=\"roof\" d=\"M%.1f %.1fL%.1f %.1fH%.1f\"/>\n", place_on(x, start_x),
		place_on(y, start_y), place_on(x, ridge_x), place_on(y, plot->ceiling), x->to);
}

static void write_level_roof(const struct svg_chart *chart, const struct axis *x, const struct axis *y)
{
	double level = place_on(y, chart->table->plot.ceiling);
	fprintf(chart->out, "<path class=\"roof\" d=\"M%d %.1fH%.1f\"/>\n", LEFT, level, x->to);
}

static void write_point(const struct svg_chart *chart, const struct axis *x, const struct axis *y, size_t row)
{
	double across = place_on(x, plotted_value(chart->table, row, x->column));
	double up = place_on(y, plotted_value(chart->table, row, y->column));
	if (!isfinite(across) || !isfinite(up))
		return;

	int radius = chart->rows.count > CROWDED_ABOVE ? CROWDED_POINT_RADIUS : POINT_RADIUS;
	fprintf(chart->out, "<circle class=\"%s\" cx=\"%.1f\" cy=\"%.1f\" r=\"%d\">", svg_series_class(chart, row),
		across, up, radius);
	write_svg_tooltip(chart, row);
	fputs("</circle>\n", chart->out);
}

/* It steps from one pixel's highest level to the next. */
static void write_curve(const struct svg_chart *chart, const struct axis *x, const struct axis *y, bool second_series)
{
	struct curve_span span = { .start = x->low, .end = x->high, .columns = RIGHT - LEFT + 1 };
	double *levels = curve_levels(chart->table, chart->rows, second_series, span);
	enum colour colour = second_series ? COLOUR_SECOND_SERIES : chart->table->plot.colour;

	fprintf(chart->out, "<path class=\"%s\" fill-opacity=\"%s\" d=\"M%d %d", palette[colour].name,
		second_series ? "0.3" : "1", LEFT, BOTTOM);
	double previous = 0;
	for (int column = 0; column < span.columns; column++) {
		double level = fmax(levels[column], 0);
		if (level != previous)
			fprintf(chart->out, "H%dV%.1f", LEFT + column, place_on(y, level));
		previous = level;
	}
	fprintf(chart->out, "H%dV%dZ\"/>\n", RIGHT, BOTTOM);
	free(levels);
}

static void write_series_legend(const struct svg_chart *chart)
{
	const struct plot *plot = &chart->table->plot;
	if (plot->series)
		fprintf(chart->out, "<p class=\"quiet\"><i class=\"swatch %s\"></i> %s</p>\n",
			palette[COLOUR_SECOND_SERIES].name, _(plot->second));
}

void write_svg_scatter_plot(const struct svg_chart *chart)
{
	FILE *out = chart->out;
	const struct plot *plot = &chart->table->plot;
	struct axis x = horizontal_axis(chart);
	struct axis y = vertical_axis(chart);

	fprintf(out, "<svg class=\"chart\" role=\"img\" width=\"%d\" viewBox=\"0 0 %d %d\">\n", WIDTH, WIDTH, HEIGHT);
	write_axis(chart, &x);
	write_axis(chart, &y);

	if (has_sloping_roof(plot))
		write_sloping_roof(chart, &x, &y);
	else if (plot->ceiling > 0)
		write_level_roof(chart, &x, &y);

	if (rows_make_curve(chart->table, chart->rows)) {
		write_curve(chart, &x, &y, true);
		write_curve(chart, &x, &y, false);
	} else {
		for (size_t i = 0; i < chart->rows.count; i++)
			write_point(chart, &x, &y, chart->rows.items[i]);
	}

	fputs("</svg>\n", out);
	write_series_legend(chart);
}
