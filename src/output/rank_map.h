/* The chart of a table whose rows are ranks in groups. Its plot's x is the cell, y the group and series its name. */
#pragma once

#include "output/plot.h"

/* The column that the heights stand for, and its range. */
struct map_scale {
	size_t column;
	size_t lowest_row, highest_row; /* SIZE_MAX if no row has a value */
	double low, span;
};

/* It spans at least a tenth of the largest value, so that noise stays flat. */
struct map_scale map_scale_of(const struct table *table, struct rows rows);

/* From 0 to 1, or NAN for a missing value. */
double map_level(const struct table *table, size_t row, const struct map_scale *scale);

/* These do the work of plot_draw and add_plot_legend for such a table. All its rows are drawn, whatever `rows` has. */
struct canvas rank_map_draw(const struct table *table, struct rows rows, size_t cursor, int width, int height,
			    const struct glyphs *glyphs);
void add_rank_map_legend(struct buffer *out, const struct table *table, struct rows rows, const struct glyphs *glyphs);
