/* Which columns people see, in what order and how wide. Shared by the screen and by text output. */
#pragma once

#include "table/rows.h"

/* One column of a layout. Widths are terminal cells. */
struct placed {
	size_t column;
	int natural; /* the widest cell measured, or the title */
	int width; /* after fitting; 0 if it found no room */
	bool filled; /* some cell measured has a value */
	bool whole; /* the user wants it uncut */
	double scale; /* of a bar: the value that fills it */
};

struct layout {
	VECTOR(struct placed) columns;
	int gap; /* between columns */
	bool indented; /* names are indented by their depth in a tree */
	bool squeezed; /* text and bars give way before a column is left out */
};

/*
 * `wanted` is one of these:
 *
 *   a list of ids  those columns; ? before an id leaves it out if it is hidden, and unknown ids are passed over
 *   "all"          the table's lead, then every other column
 *   NULL           the table's lead, then every other column, but none that is hidden
 */
struct layout layout_choose(const struct table *table, const char *wanted);
void layout_free(struct layout *layout);

/* Widens the columns to hold those rows. It never narrows one, so rows can be measured in batches. */
void layout_measure(struct layout *layout, const struct table *table, const uint32_t *rows, size_t count);

/* Drops the columns that have no value in any row measured, unless that would drop them all. */
void layout_drop_empty(struct layout *layout);

/* Fits the first column, then those from `first` on while there is room. Returns the index after the last. */
size_t layout_fit(struct layout *layout, const struct table *table, int width, size_t first);

bool column_aligns_right(const struct column *column);

/* The value of one part of a bar, or 0 if it is missing. */
double bar_part(const struct table *table, size_t row, size_t column, size_t part);

/* Whether a cell that must be cut says most at its end, as a path or a scoped name does. */
bool cell_keeps_end(const struct column *column, const char *text);
