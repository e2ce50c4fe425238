/* Cells as people read them, on the screen and in text. */
#pragma once

#include "table/table.h"

/* Rounded, with its unit, and safe for a terminal. "-" if it is missing. */
void add_cell_text(struct buffer *out, const struct table *table, size_t row, size_t column);

/* The column with the row's largest value among those that compete, or NO_COLUMN. */
size_t winning_column(const struct table *table, size_t row);
bool row_alerts(const struct table *table, size_t row);

/* Where each part of a bar ends, in `steps` to the whole width. `scale` is the value that fills it. */
void bar_ends(const struct table *table, size_t row, size_t column, double scale, int steps, int ends[BAR_PARTS]);

/* A row as a label and a value to a line. Without `all`, empty and tucked columns are left out. */
struct table *row_as_fields(const struct table *table, size_t row, bool all);
bool has_prose(const struct table *table);
/* The same of a row's prose columns alone. */
struct table *row_prose(const struct table *table, size_t row);
