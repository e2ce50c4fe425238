/* A profiler's SQLite file, read by column name without leaving a trace beside it. Failures become notes. */
#pragma once

#include <sqlite3.h>

#include "base/id_numbers.h"
#include "read/reading.h"
#include "read/syntax/row_blocks.h"

struct listed_string {
	const char *text;
	const char *interned; /* NULL until it is asked for */
};

struct database {
	struct reading *reading;
	sqlite3 *handle;
	bool failed;
	int64_t bytes; /* of the file */

	/* The handle, and then one for each thread that reads ahead. One scan at a time may use the latter. */
	VECTOR(sqlite3 *) connections;
	bool reads_ahead;

	/* These hold the table STRING_IDS, which is read on first use. */
	bool has_strings;
	struct id_numbers string_ids;
	struct dictionary string_texts;
	VECTOR(struct listed_string) strings; /* one for each of the string_ids */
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
	struct cursor_state *state;
	const struct stored_value *values, *block_end; /* the row's, and the end of those that are at hand */
	size_t column_count;
};

/*
 * Joins are done in C, since these tables have no indexes. `columns` is a list such as "startNs blockNum|blockDim
 * ?opState": the first spelling that the table has is taken, and only a column marked ? may be absent.
 */
struct cursor database_scan(struct database *database, const char *table, const char *columns);

/* Likewise, but only the rows where `column` has that value; there are none if it is absent. */
struct cursor database_scan_where(struct database *database, const char *table, const char *columns, const char *column,
				  int64_t value);

/* Selects every column of the rows where `column` has that value. */
struct cursor database_find(struct database *database, const char *table, const char *column, int64_t value);

/* For cursor_next. */
bool cursor_fetch(struct cursor *cursor);

/* Moves to the next row. After the last, it closes the cursor and returns false. */
static inline bool cursor_next(struct cursor *cursor)
{
	if (!cursor->values || cursor->values + cursor->column_count == cursor->block_end)
		return cursor_fetch(cursor);

	cursor->values += cursor->column_count;
	return true;
}

void cursor_close(struct cursor *cursor);

/* A column is given by its place in the list. A missing number is NONE or NAN. Numbers may be stored as text. */
int64_t cursor_fixed(const struct cursor *cursor, int column, int decimals);
double cursor_real(const struct cursor *cursor, int column);

static inline int64_t cursor_integer(const struct cursor *cursor, int column)
{
	const struct stored_value *value = &cursor->values[column];
	return value->type == HOLDS_INTEGER ? value->integer : cursor_fixed(cursor, column, 0);
}

/* The text is valid until the next row, and NULL if missing. */
const char *cursor_text(const struct cursor *cursor, int column);

/* Looks the value up in STRING_IDS, unless it is text already. It is valid until the database is closed. */
const char *cursor_string(const struct cursor *cursor, int column);

/* The same text, in the reading's pool. */
const char *cursor_interned(const struct cursor *cursor, int column);

/* Reads a step's number from "50" or "step50". */
int64_t cursor_step(const struct cursor *cursor, int column);
