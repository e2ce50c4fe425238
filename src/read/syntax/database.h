/* A profiler's SQLite file, read by column name without leaving a trace beside it. Failures become notes. */
#pragma once

#include <sqlite3.h>

#include "base/dictionary.h"
#include "read/reading.h"

struct database {
	struct reading *reading;
	sqlite3 *handle;
	bool failed;

	/* STRING_IDS, read on first use. */
	bool has_strings;
	struct dictionary string_ids, string_texts;
	VECTOR(const char *) strings;
};

/* On failure there is nothing to close. */
bool database_open(struct database *database, struct reading *reading);

/* READ_FAILED after any failure, since the order of a table's rows is no order of time; else by `found`. */
enum read_result database_close(struct database *database, bool found);

/* Opens and closes the file. */
bool database_file_has(struct reading *reading, const char *table);

struct cursor {
	struct database *database;
	sqlite3_stmt *statement; /* NULL if the table is absent */
};

/*
 * Joins are done in C, since these tables have no indexes. `columns` is a list such as "startNs blockNum|blockDim
 * ?opState": the first spelling that the table has is taken, and only a column marked ? may be absent.
 */
struct cursor database_scan(struct database *database, const char *table, const char *columns);

/* Every column of the rows where `column` has that value. */
struct cursor database_find(struct database *database, const char *table, const char *column, int64_t value);

/* Closes the cursor at its end. */
bool cursor_next(struct cursor *cursor);
void cursor_close(struct cursor *cursor);

/* By place in the list; NONE, NAN or NULL if missing. Numbers may be stored as text. */
int64_t cursor_fixed(const struct cursor *cursor, int column, int decimals);
int64_t cursor_integer(const struct cursor *cursor, int column);
double cursor_real(const struct cursor *cursor, int column);

/* Valid until the next row. */
const char *cursor_text(const struct cursor *cursor, int column);

/* Looked up in STRING_IDS, unless it is text already. Valid until the database is closed. */
const char *cursor_string(const struct cursor *cursor, int column);

/* From "50" or "step50". */
int64_t cursor_step(const struct cursor *cursor, int column);
