/* A table that msprof wrote with --summary-format=json: a list with an object for each row. */
#pragma once

#include "read/reading.h"

/* A descriptor of a file in memory that has the same table as CSV; or -1, with a note. The caller closes it. */
int json_table_as_csv(struct reading *reading);

/* Looks at the file's name and start. A trace is a list of objects too, and some have the name of a table. */
bool path_is_json_table(const char *path);
