/* The chart of a table whose plot has a heat column. */
#pragma once

#include "output/plot.h"

/* These do the work of plot_draw and add_plot_legend for such a table. */
struct canvas heat_map_draw(const struct table *table, struct rows rows, size_t cursor, int width, int height,
			    const struct glyphs *glyphs);
void add_heat_map_legend(struct buffer *out, const struct table *table, const struct glyphs *glyphs);
