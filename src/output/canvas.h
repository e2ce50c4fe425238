/* What the kinds of chart are drawn with. */
#pragma once

#include "output/plot.h"

/* Cells for the labels of the upright axis, and the axis itself. The two lines at the bottom are the other's. */
enum { CANVAS_MARGIN = 9, CANVAS_FOOT = 2 };

struct canvas canvas_with_axes(int width, int height, const struct glyphs *glyphs);
/* Both pass over what lies outside. The label is ASCII, and is left out if it would touch another. */
void canvas_put(struct canvas *canvas, int x, int y, const char *glyph, enum ink ink);
void canvas_label(struct canvas *canvas, int x, int y, const char *label);
/* NAN if it is missing. */
double plotted_value(const struct table *table, size_t row, size_t column);
/* That of its series, or of an alert. */
enum ink row_ink(const struct table *table, size_t row);
const char *column_title(const struct table *table, const char *id);
