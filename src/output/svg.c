#include "output/svg.h"

#include "output/canvas.h"
#include "output/cell_text.h"
#include "output/shown_column.h"

enum { TOOLTIP_COLUMNS = 8 };

const char *svg_series_class(const struct svg_chart *chart, size_t row)
{
	return palette[in_second_series(chart->table, row) ? COLOUR_SECOND_SERIES : chart->table->plot.colour].name;
}

void write_svg_tooltip(const struct svg_chart *chart, size_t row)
{
	const struct layout *layout = &chart->tooltip_columns;
	struct buffer text = { 0 };

	for (size_t i = 0; i < MIN(layout->columns.count, TOOLTIP_COLUMNS); i++) {
		const struct placed *placed = &layout->columns.items[i];
		const struct column *column = placed_column(chart->table, placed);
		if (column->unit == UNIT_BAR)
			continue;

		buffer_format(&text, "%s%s: ", i ? "\n" : "", _(column->title));
		add_cell_text(&text, chart->table, row, placed->column);
	}

	fputs("<title>", chart->out);
	write_html_text(chart->out, buffer_text(&text));
	fputs("</title>", chart->out);
	buffer_free(&text);
}

void write_svg(FILE *out, const struct excerpt *excerpt)
{
	struct svg_chart chart = {
		.out = out,
		.table = excerpt->table,
		.rows = excerpt->rows,
		.tooltip_columns = document_columns(excerpt),
	};

	if (excerpt->table->flame)
		write_svg_flame_graph(&chart);
	else if (excerpt->table->plot.is_rank_map)
		write_svg_rank_map(&chart);
	else if (excerpt->table->plot.heat)
		write_svg_heat_map(&chart);
	else if (excerpt->table->plot.is_schedule)
		write_svg_schedule(&chart);
	else
		write_svg_scatter_plot(&chart);

	layout_free(&chart.tooltip_columns);
}
