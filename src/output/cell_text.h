/* Cells as people read them, on the screen and in text. */
#pragma once

#include "table/table.h"

/* Adds the value rounded, with its unit, and safe for a terminal. A missing one is "-". */
void add_cell_text(struct buffer *out, const struct table *table, size_t row, size_t column);

/* The column with the row's largest value among those that compete, or NO_COLUMN. */
size_t winning_column(const struct table *table, size_t row);

/* Whether the row has a value in a column that alerts. */
bool row_alerts(const struct table *table, size_t row);

/* Where each part of a bar ends, in `steps` to the whole width. `scale` is the value that fills it. */
void bar_ends(const struct table *table, size_t row, size_t column, double scale, int steps, int ends[BAR_PARTS]);

/* A new table with a line for each of the row's cells. Without `all`, empty and hidden ones are left out. */
struct table *row_as_fields(const struct table *table, size_t row, bool all);

bool has_prose(const struct table *table);

/* A new table with a line for each of the row's prose cells that has a value. */
struct table *row_prose(const struct table *table, size_t row);
