/* Every view as a virtual table of SQLite. */
#pragma once

#include <sqlite3.h>

#include "view/view.h"

/* A view is built when a statement first names it, in the request's scope. The request must outlive the database. */
void sql_add_tables(sqlite3 *database, const struct request *request);

/* The view's name with _ for -. The caller frees it. */
char *sql_table_name(const struct view *view);

/* The unit of the view's column that a result column comes from. An expression has none, and gives UNIT_TEXT. */
enum unit sql_column_unit(sqlite3_stmt *statement, int column);

/* Whether a cell of that unit holds ns, which SQL has as a real number of microseconds. */
bool sql_unit_is_time(enum unit unit);
