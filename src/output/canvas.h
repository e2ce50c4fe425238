/* What the kinds of chart share: the canvas with its axes, and how a row is plotted. */
#pragma once

#include "output/plot.h"

enum {
	CANVAS_MARGIN = 9, /* cells at the left, for the vertical axis and its labels */
	CANVAS_FOOT = 2, /* lines at the bottom, for the horizontal axis and its labels */
};

struct canvas canvas_with_axes(int width, int height, const struct glyphs *glyphs);

/* Does nothing if the place lies outside the canvas. */
void canvas_put(struct canvas *canvas, int x, int y, const char *glyph, enum ink ink);

/* The label is ASCII. It is moved sideways to fit, and left out if it would touch another. */
void canvas_label(struct canvas *canvas, int x, int y, const char *label);

/* Returns NAN if the cell is missing. */
double plotted_value(const struct table *table, size_t row, size_t column);

bool in_second_series(const struct table *table, size_t row);

/* Returns the ink of an alert if the row has one, or else that of its series. */
enum ink row_ink(const struct table *table, size_t row);

/* The mark that a point gets in that ink. */
const char *point_glyph(const struct glyphs *glyphs, enum ink ink);

/* Whether an axis in that unit is labelled with durations. */
bool is_time_axis(enum unit unit);

/* The translated title of the column with that id. */
const char *column_title(const struct table *table, const char *id);
