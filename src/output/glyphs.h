/* The characters that are drawn rather than read. */
#pragma once

#include "table/column.h"

enum { EIGHTHS = 8 };

enum corner { CORNER_TOP_LEFT, CORNER_TOP_RIGHT, CORNER_BOTTOM_LEFT, CORNER_BOTTOM_RIGHT, CORNER_COUNT };

/* The marks for the points of a chart. */
enum point_mark { MARK_PLAIN, MARK_SECOND_SERIES, MARK_ALERT, MARK_CURSOR, MARK_COUNT };

struct glyphs {
	const char *ellipsis;
	const char *ascending, *descending;
	const char *separator; /* between the items of a line */
	const char *crumb; /* between the steps of a path through the views */
	const char *folded, *unfolded;
	const char *more_left, *more_right;

	/* These draw lines and frames. */
	const char *across, *down, *tee;
	const char *thick; /* a heavy `across` */
	const char *thumb; /* of a scroll bar */
	const char *corners[CORNER_COUNT];

	/* These draw amounts. */
	const char *fills[BAR_PARTS]; /* tell a bar's parts apart without colour */
	const char *partial[EIGHTHS]; /* a cell's left eighths; NULL without block characters */
	const char *shades[4]; /* light to dark */
	const char *heights[EIGHTHS]; /* low to high */

	/* These draw charts. */
	const char *trail; /* a sloping line */
	const char *points[MARK_COUNT];
};

const struct glyphs *glyphs_for(bool only_ascii);
