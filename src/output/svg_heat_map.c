/* A heat map as SVG, with the same ids along both sides. */
#include <inttypes.h>
#include <math.h>

#include "base/sort.h"
#include "output/canvas.h"
#include "output/svg.h"

enum {
	LARGEST_MAP = 560,
	LARGEST_SQUARE = 28,
	MARGIN = 48, /* above and to the left, for the labels */
	LABEL_GAP = 6, /* between a label and the squares */
	LABEL_SPACING = 27, /* the least from one label to the next */
	LABEL_DROP = 4, /* from the middle of a label to its baseline */
};

/* A square fills this much of its place, which leaves a line between neighbours. */
#define SQUARE_FILL 0.94

struct heat_grid {
	int64_t *ids; /* distinct and ascending */
	size_t count;
	double side; /* of a square's place */

	/* Each series is shaded against its largest value. */
	double first_peak, second_peak;
};

static double heat_of(const struct table *table, size_t row)
{
	return plotted_value(table, row, table_column(table, table->plot.heat));
}

static struct heat_grid grid_for(const struct svg_chart *chart)
{
	const struct table *table = chart->table;
	struct heat_grid grid = { .ids = allocate(2 * chart->rows.count, sizeof(int64_t)) };

	for (size_t i = 0; i < chart->rows.count; i++) {
		size_t row = chart->rows.items[i];
		grid.ids[grid.count++] = table_integer_at(table, row, table->plot.x);
		grid.ids[grid.count++] = table_integer_at(table, row, table->plot.y);

		double *peak = in_second_series(table, row) ? &grid.second_peak : &grid.first_peak;
		*peak = fmax(*peak, heat_of(table, row));
	}

	grid.count = sort_distinct(grid.ids, grid.count);
	grid.side = fmin(LARGEST_SQUARE, LARGEST_MAP / fmax((double)grid.count, 1));
	return grid;
}

/* Where the squares of an id start, along either side. The id is one of the grid's. */
static double place_of(const struct heat_grid *grid, int64_t id)
{
	size_t low = 0;
	size_t high = grid->count;

	while (low < high) {
		size_t middle = (low + high) / 2;
		if (grid->ids[middle] < id)
			low = middle + 1;
		else
			high = middle;
	}

	return MARGIN + grid->side * (double)low;
}

static void write_labels(FILE *out, const struct heat_grid *grid)
{
	size_t step = (size_t)ceil(LABEL_SPACING / grid->side);

	for (size_t i = 0; i < grid->count; i += step) {
		int64_t id = grid->ids[i];
		if (id == NONE)
			continue;

		double middle = MARGIN + grid->side * ((double)i + 0.5);
		fprintf(out, "<text x=\"%.1f\" y=\"%d\" text-anchor=\"middle\">%" PRId64 "</text>", middle,
			MARGIN - LABEL_GAP, id);
		fprintf(out, "<text x=\"%d\" y=\"%.1f\" text-anchor=\"end\">%" PRId64 "</text>\n", MARGIN - LABEL_GAP,
			middle + LABEL_DROP, id);
	}
}

static void write_square(const struct svg_chart *chart, const struct heat_grid *grid, size_t row)
{
	const struct table *table = chart->table;
	double x = place_of(grid, table_integer_at(table, row, table->plot.x));
	double y = place_of(grid, table_integer_at(table, row, table->plot.y));
	double side = grid->side * SQUARE_FILL;

	/* Even the coldest square stays faintly visible. */
	double peak = in_second_series(table, row) ? grid->second_peak : grid->first_peak;
	double opacity = 0.1 + 0.9 * fmax(heat_of(table, row) / peak, 0);

	fprintf(chart->out, "<rect class=\"%s\" x=\"%.1f\" y=\"%.1f\"", svg_series_class(chart, row), x, y);
	fprintf(chart->out, " width=\"%.1f\" height=\"%.1f\" fill-opacity=\"%.2f\">", side, side, opacity);
	write_svg_tooltip(chart, row);
	fputs("</rect>\n", chart->out);
}

void write_svg_heat_map(const struct svg_chart *chart)
{
	FILE *out = chart->out;
	struct heat_grid grid = grid_for(chart);
	double size = MARGIN + grid.side * (double)grid.count + 1;

	fprintf(out, "<svg class=\"heat\" role=\"img\" width=\"%.0f\" viewBox=\"0 0 %.0f %.0f\">\n", size, size, size);
	write_labels(out, &grid);
	for (size_t i = 0; i < chart->rows.count; i++)
		write_square(chart, &grid, chart->rows.items[i]);
	fputs("</svg>\n", out);

	fprintf(out, "<p>%s</p>\n",
		_("Senders down, receivers across; the stronger the colour, the faster. "
		  "Purple links are RDMA, on a scale of their own."));
	free(grid.ids);
}
