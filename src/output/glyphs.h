/* The characters that are drawn rather than read. */
#pragma once

#include "table/column.h"

enum { EIGHTHS = 8 };

struct glyphs {
	const char *ellipsis, *ascending, *descending, *separator, *crumb;
	const char *folded, *unfolded, *more_left, *more_right;
	const char *across, *down, *tee, *thumb, *corners[4]; /* top left, top right, bottom left, bottom right */
	const char *fills[BAR_PARTS]; /* tell a bar's parts apart without colour */
	const char *partial[EIGHTHS]; /* a cell's left eighths; NULL without block characters */
	const char *shades[4]; /* light to dark */
	const char *heights[EIGHTHS]; /* low to high */
	const char *trail, *points[4]; /* in a chart: a slope; a point, one of another kind, a bad one, the cursor's */
};

const struct glyphs *glyphs_for(bool only_ascii);
