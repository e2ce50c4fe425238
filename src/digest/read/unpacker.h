/* Reads the tables that packing.h describes, and trusts no value in them. */
#pragma once

#include "digest/packing.h"
#include "read/syntax/database.h"

/* It starts zeroed but for the database and the version. */
struct unpacker {
	struct database database;
	int64_t version; /* of the file */
	sqlite3_stmt *text_query, *checksum_query;
	struct dictionary text_ids;
	VECTOR(const char *) texts; /* the text of each of the text_ids, or NULL if the file has none */
	VECTOR(struct table_query) queries;
};

/* Sets an empty VECTOR to one capture's rows. A fault fails the database, with a note. */
void unpack_rows(struct unpacker *unpacker, const struct packed_table *table, int64_t capture, void *vector);

/* Fails the database, and notes the first place where it was found to be damaged. */
void unpacker_refuse(struct unpacker *unpacker, const char *table, const char *column);

/* Closes the database, and leaves the unpacker zeroed. */
void unpacker_close(struct unpacker *unpacker);
