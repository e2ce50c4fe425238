/* A table's chart as a grid of characters, for the screen and for text. */
#pragma once

#include "output/glyphs.h"
#include "table/rows.h"

enum ink { INK_AXIS, INK_ROOF, INK_POINT, INK_SECOND_POINT, INK_WAIT, INK_ALERT, INK_CURSOR };
enum { PLOT_LEAST_WIDTH = 30, PLOT_LEAST_HEIGHT = 6 };

struct dot {
	char glyph[sizeof("\u2588")]; /* one cell wide, or empty */
	enum ink ink;
};

struct canvas {
	int width, height;
	struct dot *dots; /* line after line; the caller frees them */
};

/*
 * The size is at least PLOT_LEAST_WIDTH by PLOT_LEAST_HEIGHT, and all but a scatter plot may use fewer lines than they
 * are given. `cursor` is a row to mark, or SIZE_MAX.
 */
struct canvas plot_draw(const struct table *table, struct rows rows, size_t cursor, int width, int height,
			const struct glyphs *glyphs);

/* Adds a sentence on what the axes and marks mean. */
void add_plot_legend(struct buffer *out, const struct table *table, struct rows rows, const struct glyphs *glyphs);
