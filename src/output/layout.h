/* Which columns people see, in what order and how wide. Shared by the screen and by text output. */
#pragma once

#include "table/rows.h"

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
	int gap;
	bool indented; /* names, by their depth in a tree */
	bool squeezed; /* text and bars give way before a column is left out */
};

/* `wanted` lists ids, with ? before one that may stay tucked, or is "all"; NULL gives the lead, then all but the
 * tucked. Unknown ids are passed over. */
struct layout layout_choose(const struct table *table, const char *wanted);
void layout_free(struct layout *layout);

/* Only ever widens. */
void layout_measure(struct layout *layout, const struct table *table, const uint32_t *rows, size_t count);

/* Drops the columns that have no value in any row measured. */
void layout_drop_empty(struct layout *layout);

/* Fits the first column, then those from `first` on while there is room. Returns the index after the last. */
size_t layout_fit(struct layout *layout, const struct table *table, int width, size_t first);

bool column_aligns_right(const struct column *column);

/* One part's value; 0 if it is missing. */
double bar_part(const struct table *table, size_t row, size_t column, size_t part);

/* Whether a cell that must be cut says most at its end, as a path or a scoped name does. */
bool cell_keeps_end(const struct column *column, const char *text);
