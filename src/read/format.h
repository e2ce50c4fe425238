/*
 * A format of file: how it is recognised, and which records it gives.
 * To add one, define a const struct file_format beside its reader, and name it in formats.def.
 */
#pragma once

#include "read/reading.h"

struct settings;

enum file_kind {
#define FILE_FORMAT(kind, entry) kind,
#include "read/formats.def"
#undef FILE_FORMAT
	FILE_KIND_COUNT,
};

/* How good a source of some records a format is. A capture is read from the first level that it has. */
enum source_level {
	SOURCE_DEDICATED, /* a file that is written for just these records */
	SOURCE_DATABASE, /* a database or other bundle, which has them among much else */
	SOURCE_EXTRACT, /* a part of the timeline, exported by itself */
	SOURCE_TIMELINE, /* the whole timeline, which is slow to read and has fewer columns */
	SOURCE_CLUSTER, /* what msprof-analyze made of many ranks */
	SOURCE_PARTIAL, /* totals by name, or only some of the records */
	SOURCE_COARSE, /* totals by type */
};

/* How a format gives one kind of record. */
struct format_reader {
	/* Adds a file's records. It is NULL if the format has none of this kind. */
	enum read_result (*read)(struct reading *reading);

	/* Gives every column of one kernel, and is false if the file no longer has that kernel. */
	bool (*reread)(struct reading *reading, const struct kernel *kernel, field_sink *sink, void *context);

	enum source_level level;
};

/* What the numbers after the stem of a file's name mean. */
enum name_numbering {
	NUMBERS_LABEL, /* nothing: they are part of the label */
	NUMBERS_RANK,
	NUMBERS_MSPROF, /* the device, model, iteration, slice and time of export */
};

/* When a format's looks_like is tried on a renamed file. A file may pass several tests, so the strictest go first. */
enum content_turn {
	TURN_PROFILER_DATABASE = -4,
	TURN_DATABASE,
	TURN_TRACE,
	TURN_EXTENDED_TABLE, /* it has all the columns of another table, and more */
	TURN_TABLE, /* this is 0, and so the default */
	TURN_GENERIC_TABLE, /* its columns have names that other tables use too */

	FIRST_CONTENT_TURN = TURN_PROFILER_DATABASE,
	LAST_CONTENT_TURN = TURN_GENERIC_TABLE,
};

struct file_format {
	/* The files view shows it and digests store it, so it must never change. */
	const char *name;

	/* It is FAMILY_COUNT for a file that may lie in a capture of any family. */
	enum family family;

	/* The usual extension, with its dot. Every format has one. */
	const char *extension;

	/* A file with a fixed name is STEM, numbers, a label, EXTENSION and perhaps ".gz". The stem is in lower case.
	 */
	const char *stem;
	enum name_numbering numbering;

	/* This recognises a name that no stem describes. It must not touch the disk. */
	bool (*matches_path)(const char *path);

	/* This recognises a file by opening it: a renamed one, or a foreign one that has passed starts_like. */
	bool (*looks_like)(struct reading *reading);
	enum content_turn turn;

	/*
	 * A foreign file is another tool's, and has no fixed name. It is known by starts_like, which is given its first
	 * bytes; or else by the magic that it starts with; or else by its extension.
	 */
	bool foreign;
	bool (*starts_like)(const char *head);
	const char *magic;

	/* A search also looks into files with these extensions, which are set apart by spaces. */
	const char *other_extensions;

	/*
	 * Loose files of one directory form one capture if their labels are equal. A foreign file's label is its name,
	 * up to the first text of this list that it contains. NULL ends the list.
	 */
	const char *const *label_ends;

	bool unlabelled; /* its label is empty, whatever the file is called */
	bool distinctive_stem; /* a loose file with this stem is profiler data, even with a label */
	bool warns_if_superseded; /* a loose file that is passed over as an older export gets a note */
	bool may_be_empty; /* an empty file does not make its capture incomplete */

	bool trace; /* it is in the JSON format of Chrome traces */
	bool gpu; /* it records a job on GPUs */
	bool profiler_database; /* it is the Ascend profiler's main database, under one of its names */
	bool reports_steps; /* it has the profiler's split of each step of one rank, and is always small */
	bool cluster_output; /* msprof-analyze wrote it, for many ranks */

	/*
	 * A closed format has no readers, but a command that exports it. In the command, $F is the file, $D its
	 * directory and $S the file without its extension. It is advised unless one of `exports` lies beside the file.
	 */
	const char *export_command;
	const struct file_format *exports[2];

	/* This reads, during the scan, what the file says of its capture's identity and settings. */
	void (*read_settings)(struct reading *reading, struct settings *settings);

	struct format_reader readers[RECORD_KIND_COUNT];
};

#define FILE_FORMAT(kind, entry) extern const struct file_format entry;
#include "read/formats.def"
#undef FILE_FORMAT

extern const struct file_format *const file_formats[FILE_KIND_COUNT];

const char *file_kind_name(enum file_kind kind);
bool file_kind_is_foreign(enum file_kind kind);

/* Orders two kinds as formats.def lists them, for qsort. */
int compare_listed_order(enum file_kind a, enum file_kind b);

/* The length of `name` before `extension` or `extension`.gz, in any case. It is -1 if the name ends otherwise. */
ptrdiff_t length_before_extension(const char *name, const char *extension);

bool path_is_csv(const char *path);
