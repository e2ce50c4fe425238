/* The kinds of chart that write_svg draws. Sizes in them are the picture's pixels. */
#pragma once

#include "output/output.h"
#include "output/palette.h"

struct svg_chart {
	FILE *out;
	const struct table *table;
	struct rows rows;
	struct layout tooltip_columns;
};

/* Points on two axes, under a roof if the plot has one. */
void write_svg_scatter_plot(const struct svg_chart *chart);

void write_svg_flame_graph(const struct svg_chart *chart);
void write_svg_rank_map(const struct svg_chart *chart);
void write_svg_heat_map(const struct svg_chart *chart);
void write_svg_schedule(const struct svg_chart *chart);

/* The style sheet's class for the colour of the row's series. */
const char *svg_series_class(const struct svg_chart *chart, size_t row);

/* Writes the row's first columns as the tooltip of the element that is open. */
void write_svg_tooltip(const struct svg_chart *chart, size_t row);
