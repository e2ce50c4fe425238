/* A call tree as a flame graph in SVG, hanging from its roots. */
#include <math.h>

#include "base/text.h"
#include "output/svg.h"

enum {
	WIDTH = 1200,
	LINE_HEIGHT = 18,
	BASELINE = 13, /* from the top of a frame to that of its label */
	LETTER_WIDTH = 7,
	LEAST_LETTERS = 3,
	DEEPEST_LEVEL = 64,
};

static double width_of(const struct table *table, size_t row)
{
	return fmin(fmax(table_real_at(table, row, "total_pct"), 0), 100) * WIDTH / 100;
}

static int64_t depth_of(const struct table *table, size_t row)
{
	return table_cell(table, row, TREE_DEPTH).integer;
}

/* Frames narrower than a pixel are left out, which bounds the size of the page. */
static bool is_drawn(const struct table *table, size_t row)
{
	return width_of(table, row) >= 1 && depth_of(table, row) < DEEPEST_LEVEL;
}

static void write_frame(const struct svg_chart *chart, size_t row, double left)
{
	const char *name = table_cell(chart->table, row, TREE_NAME).text;
	double width = width_of(chart->table, row);
	int top = (int)depth_of(chart->table, row) * LINE_HEIGHT;

	fprintf(chart->out, "<rect class=\"%s\" x=\"%.1f\" y=\"%d\" width=\"%.1f\" height=\"%d\">",
		palette[name_colour(name)].name, left, top, width, LINE_HEIGHT);
	write_svg_tooltip(chart, row);
	fputs("</rect>\n", chart->out);

	int letters = (int)(width / LETTER_WIDTH) - 1;
	if (letters < LEAST_LETTERS)
		return;

	struct buffer label = { 0 };
	add_fitted(&label, name, letters, "~", name_keeps_end(name));
	fprintf(chart->out, "<text class=\"label\" x=\"%.1f\" y=\"%d\">", left + 3, top + BASELINE);
	write_html_text(chart->out, buffer_text(&label));
	fputs("</text>\n", chart->out);
	buffer_free(&label);
}

void write_svg_flame_graph(const struct svg_chart *chart)
{
	const struct table *table = chart->table;
	int64_t levels = 1;
	for (size_t row = 0; row < table->row_count; row++)
		if (is_drawn(table, row))
			levels = MAX(levels, depth_of(table, row) + 1);

	fprintf(chart->out, "<svg class=\"flame\" role=\"img\" viewBox=\"0 0 %d %d\">\n", WIDTH,
		(int)levels * LINE_HEIGHT);

	/* A frame's callees start where it starts, and the next frame of its level where it ends. */
	double next_left[DEEPEST_LEVEL + 1] = { 0 };
	for (size_t row = 0; row < table->row_count; row++) {
		int64_t depth = depth_of(table, row);
		if (depth >= DEEPEST_LEVEL)
			continue;

		if (is_drawn(table, row))
			write_frame(chart, row, next_left[depth]);
		next_left[depth + 1] = next_left[depth];
		next_left[depth] += width_of(table, row);
	}

	fputs("</svg>\n", chart->out);
}
