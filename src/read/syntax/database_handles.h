/* What the cursors need of an open database. Readers use database.h alone. */
#pragma once

#include "read/syntax/database.h"

/* Notes that error of SQLite, unless an earlier one has a note or the job was cancelled. */
void database_fail_with(struct database *database, int error, const char *cause);

/* Notes the latest error of the database's first handle in that way. */
void database_fail(struct database *database);

bool database_has_table(const struct database *database, const char *table);
bool database_has_column(const struct database *database, const char *table, const char *column);

/* Opens connections up to the wanted number, and returns how many of those there are. */
size_t database_open_connections(struct database *database, size_t wanted);
