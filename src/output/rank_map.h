/* The chart of a table whose rows are ranks in groups. Its plot's x is the cell, y the group and series its name. */
#pragma once

#include "output/plot.h"

/* These do the work of plot_draw and add_plot_legend for such a table. All its rows are drawn, whatever `rows` has. */
struct canvas rank_map_draw(const struct table *table, struct rows rows, size_t cursor, int width, int height,
			    const struct glyphs *glyphs);
void add_rank_map_legend(struct buffer *out, const struct table *table, struct rows rows, const struct glyphs *glyphs);
