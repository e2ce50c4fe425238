/* What a digest stores: the one description that its writer and reader share. See npuscope-formats(5). */
#pragma once

#include "read/syntax/packed.h"
#include "scan/capture.h"

/* A change to any table, column or word needs a new version, and a reader for the old one. */
enum { DIGEST_APPLICATION_ID = 0x4e505553, DIGEST_VERSION = 1 };

/* Rows about the whole file belong to this capture number. The real ones count from 1. */
enum { WHOLE_DIGEST = 0 };

struct digest_about {
	const char *program, *host;
	int64_t made_at, captures; /* the former is ns since the epoch */
};

/* How one kind of record was read. */
struct digest_part {
	const char *name, *path; /* the latter is NULL if the capture had no source */
	bool failed, derived, inferred, names_only, steps_folded;
	int64_t clock_mhz;
};

struct digest_note {
	const char *part; /* NULL for one from the scan */
	enum severity severity;
	const char *path, *message;
	int64_t line;
};

struct digest_group {
	uint64_t hash;
	const char *name, *members; /* the latter as in "0-7,16" */
};

extern const struct packed_table about_table, capture_table, device_table, file_table, group_table, part_table,
	note_table;

/* One vector of struct records. */
struct record_table {
	struct packed_table table;
	const struct record_type *type;
};

struct digest_kind {
	const char *name;
	enum record_kind kind;
	const struct record_table *tables[7]; /* ends with NULL */
};

enum { DIGEST_KIND_COUNT = 9 };

extern const struct digest_kind digest_kinds[DIGEST_KIND_COUNT];
