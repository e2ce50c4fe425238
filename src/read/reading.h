/* What every reader is given: one file to read, and the records to add to. */
#pragma once

#include "base/intern.h"
#include "base/job.h"
#include "records/records.h"

struct kernel;

struct reading {
	const char *path;
	const char *encoding; /* of CSV and other text files, for iconv; NULL means UTF-8 */
	int64_t device; /* for rows that name none; may be NONE */
	int64_t iteration; /* from the name of an old export, or which of a directory's launches; may be NONE */
	struct text_pool *pool;
	const struct job *job; /* may be NULL */
	atomic_llong *progress; /* grows by the bytes taken from disk; may be NULL */
	struct notes *notes;
	struct records *records;
	uint32_t file; /* this file's number in records->files */
	unsigned threads; /* how many the fast paths may use; with 0, the general readers take everything */
	struct grouper *grouper; /* if set, the reader may hand it calls with marked steps in place of keeping them */
	bool few_shapes; /* an operator keeps its first shapes, and its calls with others have none */
	size_t line_notes; /* how many notes on single lines were due */
};

enum read_result {
	READ_DONE,
	READ_ABSENT, /* the file does not hold these records: try the next source */
	READ_FAILED, /* a note says why */
};

/* Receives a call's columns when they are read again. `value` is NULL if missing. */
typedef void field_sink(void *context, const char *name, const char *value);

/* Adds a note on the whole file. */
void reading_note(struct reading *reading, enum severity severity, const char *format, ...) PRINTF_LIKE(3, 4);

/* Notes a fault in one line. Only the first few of a file become notes. */
void reading_note_line(struct reading *reading, int64_t line, const char *format, ...) PRINTF_LIKE(3, 4);

/* Ends a file, with a note that counts the faults that reading_note_line left out. */
void reading_finish(struct reading *reading);

/* The device that a row names, or else the file's. */
int64_t reading_device(const struct reading *reading, int64_t named);

/* Gives a call's start and duration as fields, spelt as in kernel_details.csv. */
void give_call_times(const struct kernel *kernel, field_sink *sink, void *context);

/* A call of which only these are known, besides the file's device and iteration. */
struct kernel bare_kernel(const struct reading *reading, int64_t start, int64_t duration, int64_t place);
