/* A table's chart for a page: points on two axes, under a roof if it has one, or a heat map. */
#include <inttypes.h>
#include <math.h>

#include "base/number.h"
#include "base/sort.h"
#include "base/text.h"
#include "output/canvas.h"
#include "output/cell_text.h"
#include "output/output.h"

enum { WIDTH = 720, HEIGHT = 340, LEFT = 70, BOTTOM = 40, MARGIN = 14, MAP_SIDE = 560, MAP_MARGIN = 48 };

static double number_at(const struct table *table, size_t row, const char *id)
{
	return plotted_value(table, row, table_column(table, id));
}

/* Ends a mark with the row's first columns as its tooltip. */
static void end_mark(FILE *out, const struct table *table, size_t row, const struct layout *layout, const char *element)
{
	enum { TOLD = 8 };
	struct buffer text = { 0 };
	for (size_t i = 0; i < MIN(layout->columns.count, TOLD); i++) {
		const struct column *column = &table->columns.items[layout->columns.items[i].column];
		if (column->unit == UNIT_BAR)
			continue;
		buffer_format(&text, "%s%s: ", i ? "\n" : "", _(column->title));
		add_cell_text(&text, table, row, layout->columns.items[i].column);
	}
	fputs("><title>", out);
	write_html_text(out, buffer_text(&text));
	fprintf(out, "</title></%s>\n", element);
	buffer_free(&text);
}

struct axis {
	const struct column *column;
	bool logarithmic;
	double low, high; /* of the logarithm, if it is that */
	double from, to; /* in the picture */
};

static double place_on(const struct axis *axis, double value)
{
	return axis->from + ((axis->logarithmic ? log10(value) : value) - axis->low) / (axis->high - axis->low) *
				    (axis->to - axis->from);
}

static struct axis axis_of(const struct excerpt *excerpt, const char *id, double most, double from, double to)
{
	const struct table *table = excerpt->table;
	struct axis axis = {
		&table->columns.items[table_column(table, id)], table->plot.logarithmic, NAN, most, from, to
	};
	for (size_t i = 0; i < excerpt->rows.count; i++) {
		double value = number_at(table, excerpt->rows.items[i], id);
		axis.low = value > 0 ? fmin(axis.low, value) : axis.low;
		axis.high = fmax(axis.high, value);
	}
	axis.low = axis.logarithmic ? floor(log10(isnan(axis.low) ? 1 : axis.low)) : 0;
	axis.high = axis.logarithmic ? fmax(ceil(log10(axis.high)), axis.low + 1) : axis.high > 0 ? axis.high : 1;
	return axis;
}

static void write_ticks(FILE *out, const struct axis *axis, bool across)
{
	int count = axis->logarithmic ? (int)fmin(axis->high - axis->low, 20) : 4;
	struct buffer label = { 0 };
	for (int i = 0; i <= count; i++) {
		double value = axis->low + (axis->high - axis->low) * i / count,
		       at = axis->from + (axis->to - axis->from) * i / count;
		buffer_clear(&label);
		if (axis->column->unit == UNIT_TIME || axis->column->unit == UNIT_INSTANT)
			add_duration(&label, MAX(rounded(value), 0));
		else
			buffer_format(&label, "%.5g", axis->logarithmic ? pow(10, value) : value);
		if (across)
			fprintf(out,
				"<path class=\"grid\" d=\"M%.1f %dV%d\"/><text x=\"%.1f\" y=\"%d\" "
				"text-anchor=\"%s\">%s</text>\n",
				at, MARGIN, HEIGHT - BOTTOM, at, HEIGHT - BOTTOM + 15, i == count ? "end" : "middle",
				label.bytes);
		else
			fprintf(out,
				"<path class=\"grid\" d=\"M%d %.1fH%d\"/><text x=\"%d\" y=\"%.1f\" "
				"text-anchor=\"end\">%s</text>\n",
				LEFT, at, WIDTH - MARGIN, LEFT - 6, at + 4, label.bytes);
	}
	fprintf(out,
		across ? "<text x=\"%d\" y=\"%d\" text-anchor=\"middle\">" :
			 "<text transform=\"rotate(-90)\" x=\"%d\" y=\"%d\" text-anchor=\"middle\">",
		across ? (WIDTH + LEFT) / 2 : (BOTTOM - HEIGHT) / 2, across ? HEIGHT - 5 : MARGIN);
	write_html_text(out, _(axis->column->title));
	fputs("</text>\n", out);
	buffer_free(&label);
}

static bool is_second(const struct table *table, size_t row)
{
	return table->plot.series && text_equal(table_text_at(table, row, table->plot.series), table->plot.second);
}

static void write_points(FILE *out, const struct excerpt *excerpt, const struct layout *layout)
{
	const struct table *table = excerpt->table;
	const struct plot *plot = &table->plot;
	bool roofed = plot->logarithmic && plot->slope > 0 && plot->ceiling > 0;
	struct axis x = axis_of(excerpt, plot->x, roofed ? plot->ceiling / plot->slope : NAN, LEFT, WIDTH - MARGIN);
	struct axis y = axis_of(excerpt, plot->y, plot->ceiling > 0 ? plot->ceiling : NAN, HEIGHT - BOTTOM, MARGIN);
	fprintf(out, "<svg class=\"chart\" role=\"img\" width=\"%d\" viewBox=\"0 0 %d %d\">\n", WIDTH, WIDTH, HEIGHT);
	write_ticks(out, &x, true);
	write_ticks(out, &y, false);
	double start = roofed ? fmax(pow(10, x.low), pow(10, y.low) / plot->slope) : NAN;
	if (roofed)
		fprintf(out, "<path class=\"roof\" d=\"M%.1f %.1fL%.1f %.1fH%.1f\"/>\n", place_on(&x, start),
			place_on(&y, fmin(start * plot->slope, plot->ceiling)),
			place_on(&x, fmax(start, plot->ceiling / plot->slope)), place_on(&y, plot->ceiling), x.to);
	else if (plot->ceiling > 0)
		fprintf(out, "<path class=\"roof\" d=\"M%d %.1fH%.1f\"/>\n", LEFT, place_on(&y, plot->ceiling), x.to);
	for (size_t i = 0; i < excerpt->rows.count; i++) {
		size_t row = excerpt->rows.items[i];
		double across = place_on(&x, number_at(table, row, plot->x)),
		       up = place_on(&y, number_at(table, row, plot->y));
		if (!isfinite(across + up))
			continue;
		fprintf(out, "<circle class=\"part%d\" cx=\"%.1f\" cy=\"%.1f\" r=\"%d\"", is_second(table, row), across,
			up, excerpt->rows.count > 200 ? 2 : 5);
		end_mark(out, table, row, layout, "circle");
	}
	fputs("</svg>\n", out);
}

static size_t index_of(const int64_t *ids, size_t count, int64_t id)
{
	size_t low = 0;
	for (size_t span = count; span > 1; span -= span / 2)
		low += ids[low + span / 2] <= id ? span / 2 : 0;
	return low;
}

static void write_heat_map(FILE *out, const struct excerpt *excerpt, const struct layout *layout)
{
	const struct table *table = excerpt->table;
	const struct plot *plot = &table->plot;
	int64_t *ids = allocate(2 * excerpt->rows.count, sizeof(*ids));
	double most[2] = { 0 };
	for (size_t i = 0; i < excerpt->rows.count; i++) {
		size_t row = excerpt->rows.items[i];
		ids[2 * i] = table_integer_at(table, row, plot->x);
		ids[2 * i + 1] = table_integer_at(table, row, plot->y);
		most[is_second(table, row)] = fmax(most[is_second(table, row)], number_at(table, row, plot->heat));
	}
	size_t count = sort_distinct(ids, 2 * excerpt->rows.count);
	double side = fmin(28, MAP_SIDE / fmax((double)count, 1)), whole = MAP_MARGIN + side * (double)count + 1;
	fprintf(out, "<svg class=\"heat\" role=\"img\" width=\"%.0f\" viewBox=\"0 0 %.0f %.0f\">\n", whole, whole,
		whole);
	for (size_t i = 0; i < count; i += (size_t)ceil(27 / side))
		if (ids[i] != NONE)
			fprintf(out,
				"<text x=\"%.1f\" y=\"%d\" text-anchor=\"middle\">%" PRId64
				"</text><text x=\"%d\" y=\"%.1f\" text-anchor=\"end\">%" PRId64 "</text>\n",
				MAP_MARGIN + side * ((double)i + 0.5), MAP_MARGIN - 6, ids[i], MAP_MARGIN - 6,
				MAP_MARGIN + side * ((double)i + 0.5) + 4, ids[i]);
	for (size_t i = 0; i < excerpt->rows.count; i++) {
		size_t row = excerpt->rows.items[i];
		fprintf(out,
			"<rect class=\"part%d\" x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\" "
			"fill-opacity=\"%.2f\"",
			is_second(table, row),
			MAP_MARGIN + side * (double)index_of(ids, count, table_integer_at(table, row, plot->x)),
			MAP_MARGIN + side * (double)index_of(ids, count, table_integer_at(table, row, plot->y)),
			side * 0.94, side * 0.94,
			0.1 + 0.9 * fmax(number_at(table, row, plot->heat) / most[is_second(table, row)], 0));
		end_mark(out, table, row, layout, "rect");
	}
	fprintf(out, "</svg>\n<p>%s</p>\n",
		_("Senders down, receivers across; the darker, the faster. Orange links are RDMA, on a scale of their "
		  "own."));
	free(ids);
}

void write_svg(FILE *out, const struct excerpt *excerpt)
{
	struct layout layout = document_columns(excerpt);
	(excerpt->table->plot.heat ? write_heat_map : write_points)(out, excerpt, &layout);
	layout_free(&layout);
}
