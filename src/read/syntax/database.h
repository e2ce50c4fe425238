/* A profiler's SQLite file, read by column name without leaving a trace beside it. Failures become notes. */
#pragma once

#include <sqlite3.h>

#include "base/dictionary.h"
#include "read/reading.h"

struct database {
	struct reading *reading;
	sqlite3 *handle;
	bool failed;

	/* These hold the table STRING_IDS, which is read on first use. */
	bool has_strings;
	struct dictionary string_ids, string_texts;
	VECTOR(const char *) strings; /* the text of each of the string_ids */
};

/* On failure there is nothing to close. */
bool database_open(struct database *database, struct reading *reading);

/*
 * Returns READ_FAILED after any failure: a table's rows are in no order of time, so a part of them is of no use.
 * Otherwise `found` chooses between READ_DONE and READ_ABSENT.
 */
enum read_result database_close(struct database *database, bool found);

/* Opens the file just to see whether it has that table. */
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

/* Selects every column of the rows where `column` has that value. */
struct cursor database_find(struct database *database, const char *table, const char *column, int64_t value);

/* Moves to the next row. After the last, it closes the cursor and returns false. */
bool cursor_next(struct cursor *cursor);
void cursor_close(struct cursor *cursor);

/* A column is given by its place in the list. A missing number is NONE or NAN. Numbers may be stored as text. */
int64_t cursor_fixed(const struct cursor *cursor, int column, int decimals);
int64_t cursor_integer(const struct cursor *cursor, int column);
double cursor_real(const struct cursor *cursor, int column);

/* The text is valid until the next row, and NULL if missing. */
const char *cursor_text(const struct cursor *cursor, int column);

/* Looks the value up in STRING_IDS, unless it is text already. It is valid until the database is closed. */
const char *cursor_string(const struct cursor *cursor, int column);

/* Reads a step's number from "50" or "step50". */
int64_t cursor_step(const struct cursor *cursor, int column);
