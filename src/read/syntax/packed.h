/* Arrays of structs as SQLite tables keyed by capture and place, with each text stored once. */
#pragma once

#include "read/syntax/database.h"

enum packing {
	PACK_ID, /* NONE is null, and so is NO_ID in four bytes */
	PACK_AMOUNT, /* a time or count: not negative, and a column's sum cannot overflow */
	PACK_OFFSET, /* likewise, but it may be negative */
	PACK_INSTANT,
	PACK_INDEX, /* unsigned, and below `limit` if there is one */
	PACK_WORD, /* an enum below `limit`, as its name */
	PACK_HASH,
	PACK_REAL,
	PACK_TEXT,
	PACK_PATH, /* a text, with the host put before it */
	PACK_HISTOGRAM,
};

struct packed_field {
	/* A column for each of some members in a row. ? marks one that may be null, and name*3 is name_0 to name_2. */
	const char *names;
	enum packing packing;
	size_t offset, size; /* of the first member */
	size_t stride; /* from one to the next, unless it is the size */
	uint32_t limit;
	const char *(*word)(uint32_t value);
};

struct packed_table {
	const char *name;
	size_t row_size;
	const struct packed_field *fields;
	size_t field_count;
};

enum { PACKED_COLUMN_LIMIT = 48 };

/* A table's columns, spelt out. */
struct packed_columns {
	size_t count;
	struct packed_column {
		const struct packed_field *field;
		char name[32];
		size_t offset;
		bool optional;
	} items[PACKED_COLUMN_LIMIT];
};

void list_packed_columns(struct packed_columns *columns, const struct packed_table *table);

/* Starts zeroed but for the database. */
struct unpacker {
	struct database database;
	sqlite3_stmt *text_query;
	struct dictionary text_ids;
	VECTOR(const char *) texts;
	VECTOR(struct table_query) queries;
};

/* Sets an empty VECTOR to one capture's rows. A fault fails the database, with a note. */
void unpack_rows(struct unpacker *unpacker, const struct packed_table *table, int64_t capture, void *vector);
/* Fails the database, for rows that contradict each other. */
void unpacker_refuse(struct unpacker *unpacker, const char *table, const char *column);
void unpacker_close(struct unpacker *unpacker);
