/* Builds, in memory, an SQLite file of the tables that packing.h describes. */
#pragma once

#include <sqlite3.h>
#include <stdio.h>

#include "base/dictionary.h"
#include "digest/packing.h"

struct packer {
	const char *host; /* goes before each path */
	sqlite3 *handle;
	sqlite3_stmt *add_text;
	struct dictionary texts;
	int state; /* the first failure, or SQLITE_OK */
};

struct packer packer_start(const char *host, int application_id, int version);

/* Adds one capture's rows, and creates the table on first use. */
void pack_rows(struct packer *packer, const struct packed_table *table, int64_t capture, const void *rows,
	       size_t count);

/* Writes the file unless anything failed, and frees the packer. Returns NULL, or what failed. */
const char *packer_finish(struct packer *packer, FILE *out);
