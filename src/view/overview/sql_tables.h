/* Every view as a virtual table of SQLite. */
#pragma once

#include <sqlite3.h>

#include "view/view.h"

/* A view is built when a statement first names it, in the request's scope. The request must outlive the database. */
void sql_add_tables(sqlite3 *database, const struct request *request);
/* That of the view's column which a result column is; UNIT_BAR for an expression. */
enum unit sql_column_unit(sqlite3_stmt *statement, int column);

/* The caller frees it. */
char *sql_table_name(const struct view *view);
