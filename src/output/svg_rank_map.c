/* The map of ranks as SVG: a square for each rank, and a band of them for each group. */
#include <math.h>

#include "base/text.h"
#include "output/cell_text.h"
#include "output/rank_map.h"
#include "output/svg.h"

enum {
	WIDTH = 1200,
	LABEL_WIDTH = 110,
	LABEL_LETTERS = 14,
	GROUP_GAP = 20,
	LARGE_SQUARE = 34,
	SMALL_SQUARE = 12,
	MOST_LARGE_SQUARES = 256,
};

struct map_grid {
	int side; /* of a square's place */
	int squares_to_a_line, lines_to_a_group; /* of the largest group */
	int group_width, groups_to_a_band;
	int height;
};

static int place_in(const struct table *table, size_t row, const char *id)
{
	return (int)table_integer_at(table, row, id);
}

static struct map_grid grid_for(const struct table *table)
{
	int groups = 1;
	int largest = 1;
	for (size_t row = 0; row < table->row_count; row++) {
		groups = MAX(groups, place_in(table, row, table->plot.y) + 1);
		largest = MAX(largest, place_in(table, row, table->plot.x) + 1);
	}

	struct map_grid grid = { .side = table->row_count > MOST_LARGE_SQUARES ? SMALL_SQUARE : LARGE_SQUARE };
	grid.squares_to_a_line = MIN(largest, (WIDTH - LABEL_WIDTH - GROUP_GAP) / grid.side);
	grid.lines_to_a_group = (largest - 1) / grid.squares_to_a_line + 1;
	grid.group_width = LABEL_WIDTH + grid.squares_to_a_line * grid.side + GROUP_GAP;
	grid.groups_to_a_band = WIDTH / grid.group_width;
	grid.height = ((groups - 1) / grid.groups_to_a_band + 1) * grid.lines_to_a_group * grid.side;
	return grid;
}

static void write_group_label(const struct svg_chart *chart, size_t row, int left, int baseline)
{
	const char *name = table_text_at(chart->table, row, chart->table->plot.series);
	struct buffer label = { 0 };
	add_fitted(&label, name ? name : "", LABEL_LETTERS, "~", true);

	fprintf(chart->out, "<text x=\"%d\" y=\"%d\">", left, baseline);
	write_html_text(chart->out, buffer_text(&label));
	fputs("</text>\n", chart->out);
	buffer_free(&label);
}

/* `level` is from 0 to 1, or NAN. */
static void write_square(const struct svg_chart *chart, const struct map_grid *grid, size_t row, double level)
{
	const struct table *table = chart->table;
	int group = place_in(table, row, table->plot.y);
	int place = place_in(table, row, table->plot.x);
	int group_left = group % grid->groups_to_a_band * grid->group_width;
	int left = group_left + LABEL_WIDTH + place % grid->squares_to_a_line * grid->side;
	int top = (group / grid->groups_to_a_band * grid->lines_to_a_group + place / grid->squares_to_a_line) *
		  grid->side;
	int baseline = top + grid->side / 2 + 3;

	enum colour colour = row_alerts(table, row) ? COLOUR_BAD : COLOUR_AMOUNT;
	fprintf(chart->out, "<rect class=\"%s\" x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\" fill-opacity=\"%.2f\">",
		palette[colour].name, left, top, grid->side - 2, grid->side - 2,
		isnan(level) ? 0.03 : 0.2 + 0.8 * level);
	write_svg_tooltip(chart, row);
	fputs("</rect>\n", chart->out);

	int64_t rank = table_integer_at(table, row, "rank");
	if (grid->side == LARGE_SQUARE && rank != NONE)
		fprintf(chart->out, "<text class=\"rank\" x=\"%d\" y=\"%d\">%" PRId64 "%s</text>\n",
			left + grid->side / 2 - 1, baseline, rank, colour == COLOUR_BAD ? "!" : "");
	if (!place)
		write_group_label(chart, row, group_left, baseline);
}

static void write_legend(const struct svg_chart *chart, const struct map_scale *scale)
{
	if (scale->highest_row == SIZE_MAX)
		return;

	struct buffer lowest = { 0 };
	struct buffer highest = { 0 };
	add_cell_text(&lowest, chart->table, scale->lowest_row, scale->column);
	add_cell_text(&highest, chart->table, scale->highest_row, scale->column);

	fputs("<p class=\"quiet\">", chart->out);
	fprintf(chart->out, _("%s goes from %s, the palest square, to %s. A red one stands out."),
		_(chart->table->columns.items[scale->column].title), lowest.bytes, highest.bytes);
	fputs("</p>\n", chart->out);

	buffer_free(&lowest);
	buffer_free(&highest);
}

void write_svg_rank_map(const struct svg_chart *chart)
{
	const struct table *table = chart->table;
	struct map_grid grid = grid_for(table);
	struct map_scale scale = map_scale_of(table, chart->rows);

	fprintf(chart->out, "<svg class=\"map\" role=\"img\" viewBox=\"0 0 %d %d\">\n", WIDTH, grid.height);
	for (size_t row = 0; row < table->row_count; row++)
		write_square(chart, &grid, row, map_level(table, row, &scale));
	fputs("</svg>\n", chart->out);

	write_legend(chart, &scale);
}
