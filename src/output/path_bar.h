/* The critical path as one bar, the same on the screen and in the report. */
#pragma once

#include "analysis/replay/path.h"
#include "output/glyphs.h"
#include "output/palette.h"
#include "table/table.h"
#include "wording/replay.h"

struct path_segment {
	enum path_cause cause;
	double share; /* in percent */
	int cells; /* of the bar */
	bool named; /* the legend has room for it */
};

/* A line of a title, a legend and the bar. The segments are in order of size. */
struct path_bar {
	const char *title; /* translated; it says if the path is of only a part of the input */
	struct path_segment segments[PATH_CAUSE_COUNT];
	size_t count;
};

/* Fits the line to `width` cells. The table is the critical-path view's, by cause. */
struct path_bar path_bar_of(const struct table *path, int width);

/* Adds the legend's words for a segment, such as " compute 61%  ". They follow one cell of its fill. */
void add_segment_label(struct buffer *out, const struct path_segment *segment);

/* Adds the whole line as plain text. */
void add_path_bar(struct buffer *out, const struct path_bar *bar, const struct glyphs *glyphs);

/* What tells the cause from the others without colour. */
const char *cause_fill(enum path_cause cause, const struct glyphs *glyphs);
