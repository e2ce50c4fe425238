/* One lane of a timeline as terminal cells, at a cost that follows the width and not the events. */
#pragma once

#include "analysis/timeline/timeline.h"
#include "output/palette.h"

struct lane_cell {
	const struct slice *slice; /* the one that fills it, or else some that lies in it; NULL if it is empty */
	bool whole; /* that slice is at least two cells wide */
	double busy; /* the share that slices cover */
};

/* Fills `width` cells, which together show the time `view`. */
void lane_cells(const struct timeline_lane *lane, struct interval view, int width, struct lane_cell *cells);

/*
 * Fills them for several lanes of a group on one line: with the innermost call that is wide enough for its name, or a
 * pipe's work before its waits. `kept` may be a slice that nothing is to cover.
 */
void folded_lane_cells(const struct timeline_lane *lanes, size_t count, const struct slice *kept, struct interval view,
		       int width, struct lane_cell *cells);

/* A kernel has the colour of its category, and a host's call that of its name. */
enum colour slice_colour(const struct timeline_lane *lane, const struct slice *slice);

/* Returns -1 for a time before the view, and the width for one after it. */
int cell_at_time(struct interval view, int width, int64_t time);

/* The time at the cell's left edge. */
int64_t time_at_cell(struct interval view, int width, int cell);
