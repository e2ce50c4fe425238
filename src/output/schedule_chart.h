/* The chart of the view schedule: one step, with a lane for each stage and a labelled block for each pass. */
#pragma once

#include "output/plot.h"

struct chart_lane {
	int64_t stage, rank; /* either may be NONE */
};

/* The rows that are drawn. Times are ns. */
struct schedule_page {
	const struct table *table;
	int64_t step;
	VECTOR(struct chart_lane) lanes; /* the owner frees them */
	double start, end;
};

/* It is the step of the cursor's row, or else the first. A stage is shown by its first rank, or by the cursor's. */
struct schedule_page schedule_page_of(const struct table *table, struct rows rows, size_t cursor);

/* The number of the lane that the row is drawn in, or SIZE_MAX if it is not on the page. */
size_t lane_of_schedule_row(const struct schedule_page *page, size_t row);

/* These two give a row's place across the page, from 0 to 1. */
double block_start(const struct schedule_page *page, size_t row);
double block_end(const struct schedule_page *page, size_t row);

/* Adds "stage 3", or without a stage the rank. It is ASCII. */
void add_lane_label(struct buffer *out, const struct chart_lane *lane);

/* These do the work of plot_draw and add_plot_legend. */
struct canvas schedule_chart_draw(const struct table *table, struct rows rows, size_t cursor, int width, int height,
				  const struct glyphs *glyphs);
void add_schedule_legend(struct buffer *out);
