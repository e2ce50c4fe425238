/* A pipeline's schedule as SVG. */
#include "base/text.h"
#include "output/schedule_chart.h"
#include "output/svg.h"

enum {
	WIDTH = 960,
	MARGIN = 70, /* to the left, for the lanes' labels */
	LANE_HEIGHT = 26,
	BLOCK_HEIGHT = 22,
	BASELINE = 15, /* from the top of a block to that of its label */
	LETTER_WIDTH = 9,
};

static enum colour block_colour(const struct table *table, size_t row)
{
	const char *pass = table_text_at(table, row, "pass");
	if (text_equal(table_text_at(table, row, "wait"), "imbalance"))
		return COLOUR_WAITING;
	if (!pass)
		return COLOUR_FREE;

	return text_equal(pass, "backward") ? COLOUR_SECOND_SERIES : COLOUR_COMPUTING;
}

static void write_block(const struct svg_chart *chart, const struct schedule_page *page, size_t row, size_t lane)
{
	const char *label = table_text_at(chart->table, row, "block");
	double x = MARGIN + block_start(page, row) * (WIDTH - MARGIN);
	double width = (block_end(page, row) - block_start(page, row)) * (WIDTH - MARGIN);
	size_t y = lane * LANE_HEIGHT;

	fprintf(chart->out, "<rect class=\"%s\" x=\"%.1f\" y=\"%zu\" width=\"%.1f\" height=\"%d\">",
		palette[block_colour(chart->table, row)].name, x, y, width, BLOCK_HEIGHT);
	write_svg_tooltip(chart, row);
	fputs("</rect>\n", chart->out);

	if (label && width >= (double)strlen(label) * LETTER_WIDTH)
		fprintf(chart->out, "<text class=\"label\" x=\"%.1f\" y=\"%zu\">%s</text>\n", x + 2, y + BASELINE,
			label);
}

void write_svg_schedule(const struct svg_chart *chart)
{
	struct schedule_page page = schedule_page_of(chart->table, chart->rows, SIZE_MAX);
	fprintf(chart->out, "<svg role=\"img\" viewBox=\"0 0 %d %zu\">\n", WIDTH, page.lanes.count * LANE_HEIGHT);

	for (size_t lane = 0; lane < page.lanes.count; lane++) {
		struct buffer label = { 0 };
		add_lane_label(&label, &page.lanes.items[lane]);
		fprintf(chart->out, "<text x=\"0\" y=\"%zu\">%s</text>\n", lane * LANE_HEIGHT + BASELINE,
			buffer_text(&label));
		buffer_free(&label);
	}

	for (size_t i = 0; i < chart->rows.count; i++) {
		size_t lane = lane_of_schedule_row(&page, chart->rows.items[i]);
		if (lane != SIZE_MAX)
			write_block(chart, &page, chart->rows.items[i], lane);
	}

	fputs("</svg>\n", chart->out);
	fprintf(chart->out, "<p class=\"quiet\">%s</p>\n",
		_("F forward, B backward. Grey is warm-up or drain, and brown a wait from imbalance."));
	free(page.lanes.items);
}
