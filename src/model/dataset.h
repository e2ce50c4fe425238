/* The input: its captures, and their records, each read on first use. It is safe to use from any thread. */
#pragma once

#include "records/kernels.h"
#include "scan/survey.h"

struct dataset_options {
	struct survey_request input;
	const char *spelling; /* the input as it would be typed again, with the options that change answers */
	const char *iteration_marker; /* the kernel that starts an iteration, or NULL */
	bool force; /* analyse invalid captures too */
	int64_t memory_limit; /* bytes of rows and results past which unused ones are dropped; 0 is no limit */
	bool single_pass; /* no capture is asked about again, so rows are not kept a moment longer than needed */
};

struct dataset {
	struct dataset_options options;
	struct text_pool *pool; /* the caller's, so that texts outlive a reload */
	struct survey survey;
	enum language language; /* the opener's, in which the records' notes are worded whoever reads them first */
	struct record_slot *slots;
	struct row_store *store;
	struct result_cache *results;
};

/* Scans the input, and reads no records. The options' texts must outlive the dataset. */
struct dataset *dataset_open(const struct dataset_options *options, struct text_pool *pool, const struct job *job);
void dataset_close(struct dataset *dataset);

/* Waits for the records to be read. The caller releases them. NULL only if the job was stopped. */
struct records *dataset_records(struct dataset *dataset, const struct capture *capture, enum record_kind kind,
				const struct job *job);

/*
 * How many bytes dataset_records would read for the first time. Rows that were dropped cost nothing, so that no answer
 * depends on the memory limit.
 */
int64_t dataset_cost(struct dataset *dataset, const struct capture *capture, enum record_kind kind);

/* About how much memory dataset_records would add. */
int64_t dataset_weight(struct dataset *dataset, const struct capture *capture, enum record_kind kind);

/* Records count towards the progress from a call with +1 until one with -1. */
void dataset_await(struct dataset *dataset, const struct capture *capture, enum record_kind kind, int change);

/* Whether the records are at hand, or awaited. */
bool dataset_expects(struct dataset *dataset, const struct capture *capture, enum record_kind kind);

struct progress {
	int64_t done, total; /* bytes */
};

struct progress dataset_progress(struct dataset *dataset);

/* Reads every column of one call again. False, perhaps with a note, if its file has changed. */
bool dataset_reread(struct dataset *dataset, const struct records *records, const struct kernel *kernel,
		    struct notes *notes, field_sink *sink, void *context);
