/* What a digest stores: the one description that its writer and reader share. See npuscope-formats(5). */
#pragma once

#include "digest/packing.h"
#include "scan/capture.h"

/* A change to any table, column or word needs a new version, and a reader for the old one. */
enum { DIGEST_APPLICATION_ID = 0x4e505553, DIGEST_VERSION = 3 };

/* This version added passes and parts, and the sizes of the parallel layout. */
enum { DIGEST_WITH_PARTS = 2 };

/* This version added checksums, and the mark on a kernel table that is cut short. */
enum { DIGEST_WITH_CHECKSUMS = 3 };

/* Rows about the whole file belong to this capture number. The real ones count from 1. */
enum { WHOLE_DIGEST = 0 };

struct about_row {
	const char *program, *host;
	int64_t made_at; /* ns since the epoch */
	int64_t captures;
};

/* How the records of one part were read. The flags and the clock are those of its struct records. */
struct part_row {
	const char *name;
	const char *path; /* NULL if the capture had no source */
	bool failed, derived, inferred, names_only, steps_folded, incomplete;
	int64_t clock_mhz;
};

struct note_row {
	const char *part; /* NULL for a note from the scan */
	enum severity severity;
	const char *path, *message;
	int64_t line;
};

struct communicator_row {
	uint64_t hash;
	const char *name;
	const char *members; /* global ranks, as in "0-7,16" */
};

/* These tables say what the digest and its captures are. */
extern const struct packed_table about_table, capture_table, device_table, file_table, communicator_table, part_table,
	note_table;

enum { DIGEST_PART_COUNT = 9, PART_TABLE_LIMIT = 6 };

/* One kind of record that a digest holds, and the tables that store it. */
struct digest_part {
	const char *name;
	enum record_kind kind;
	const struct packed_table *tables[PART_TABLE_LIMIT + 1]; /* ends with NULL */
};

/* They are condensed and written in this order. */
extern const struct digest_part digest_parts[DIGEST_PART_COUNT];
