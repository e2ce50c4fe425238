/* Reads a table of a database in ranges of rowids, on several threads, and hands the ranges over in order. */
#pragma once

#include <sqlite3.h>

#include "base/buffer.h"
#include "base/memory.h"

/* A text that spells an integer as SQLite would is kept as that integer. */
struct stored_value {
	enum { HOLDS_NULL, HOLDS_INTEGER, HOLDS_REAL, HOLDS_TEXT } type;
	union {
		int64_t integer;
		double real;
		size_t text; /* its offset in the block's texts */
	};
};

struct row_block {
	VECTOR(struct stored_value) values; /* row after row */
	struct buffer texts;
	int64_t pages; /* how many were read for it */

	/* These are set if reading stopped at an error. */
	int error;
	char *message;
};

void row_block_clear(struct row_block *block);
void row_block_add(struct row_block *block, sqlite3_value *value);
void row_block_free(struct row_block *block);

struct block_plan {
	const char *table, *columns, *condition; /* in SQL */
	int64_t first_rowid, last_rowid;
	uint64_t rowids_in_block;
};

size_t planned_blocks(const struct block_plan *plan);

/* Each connection gets a thread, but the first, which serves the caller. The others must not be in use until the end.
 */
struct block_feed *block_feed_start(const struct block_plan *plan, sqlite3 *const *connections, size_t count);

/* The block is valid until the next call. NULL after the last. */
const struct row_block *block_feed_next(struct block_feed *feed);

void block_feed_end(struct block_feed *feed);
