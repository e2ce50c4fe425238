/* The lines of reports that were printed for people: cells, numbers, and a look at a file's first lines. */
#pragma once

#include "base/buffer.h"
#include "base/memory.h"

/* Starts zeroed. */
struct cells {
	struct buffer text;
	VECTOR(size_t) starts;
};

/* As one row of CSV. */
void cells_split(struct cells *cells, const char *line, char separator);
/* At the runs of dots or dashes in `ruler`. The last cell takes the rest. */
void cells_cut(struct cells *cells, const char *line, const char *ruler);
/* Trimmed; empty past the last. */
const char *cell_at(const struct cells *cells, size_t index);
/* The first with one of those texts, which are set apart by bars; or SIZE_MAX. */
size_t cells_find(const struct cells *cells, const char *titles);
void cells_free(struct cells *cells);

bool is_ruler(const char *line);
/* Of "1,234.5s" or "0.8% (...)"; NAN if the text starts with none. `rest`, if given, gets what follows. */
double printed_number(const char *text, const char **rest);
/* Whether any whole line passes the test. It may change the line. */
bool any_line(const char *head, bool (*test)(char *line));
