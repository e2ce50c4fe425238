/* The lines of reports that were printed for people: their cells and numbers. */
#pragma once

#include "base/buffer.h"
#include "base/memory.h"

/* The cells of one line. It starts zeroed. */
struct cells {
	struct buffer text; /* the cells, each ending in a NUL */
	VECTOR(size_t) starts; /* where each is in `text` */
	VECTOR(size_t) indents; /* how many spaces each cell of CSV started with */
};

/* Splits the line as one row of CSV. */
void cells_split(struct cells *cells, const char *line, char separator);

/* Cuts the line where the runs of dots or dashes start in `ruler`. The last cell takes the rest. */
void cells_cut(struct cells *cells, const char *line, const char *ruler);

/* A cell is trimmed, and those past the last are empty. */
const char *cell_at(const struct cells *cells, size_t index);
size_t cell_indent(const struct cells *cells, size_t index);

/* The index of the cell with the first of those titles that any has, or SIZE_MAX. Bars set the titles apart, and their
 * case and spacing do not count. */
size_t cells_find(const struct cells *cells, const char *titles);

/* Splits the line at the separator that leaves a cell with one of those titles. Returns it, or 0 if none does. */
char cells_split_header(struct cells *cells, const char *line, const char *titles);

bool cells_are_empty(const struct cells *cells);

void cells_free(struct cells *cells);

/* Whether the line is the dots or dashes under a header. */
bool is_ruler(const char *line);

/* The number that starts "1,234.5s" or "0.8% (...)", or NAN if there is none. `rest`, if given, gets what follows. */
double printed_number(const char *text, const char **rest);
