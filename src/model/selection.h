/* The captures that one question covers, and the reduce-then-merge walk over their records. */
#pragma once

#include "model/dataset.h"
#include "model/scope.h"
#include "table/table.h"

struct selection {
	struct dataset *dataset;
	const struct scope *scope;
	const struct job *job; /* may be NULL */
	struct table *table; /* takes the notes, the coverage and any failure */
	int64_t byte_budget; /* captures that would pass it wait for a later question; 0 is no limit */
	VECTOR(const struct capture *) captures;
	enum family family; /* what the question is about */
	bool keeps_gpu_runs; /* beside those of NPUs */
	size_t unusable; /* captures that are in scope, but invalid, unparsed or left out */
};

/* Fills `captures` with those in scope that can be analysed. False if that failed the table. */
bool selection_open(struct selection *selection);

/* Fills `captures` with all in scope, whatever their status, for a question that needs no records. */
bool selection_open_all(struct selection *selection);

void selection_close(struct selection *selection);

/* Changes the captures to those that have host files with such records, whatever their status. */
void selection_take_holders(struct selection *selection, enum record_kind kind);

/* Of several captures of one rank, keeps the newest that has such records, so that reruns are never added up. */
void selection_keep_newest(struct selection *selection, enum record_kind kind);

/* Whether any of the captures comes from a digest. */
bool selection_has_digest(const struct selection *selection);

bool selection_is_on_gpus(const struct selection *selection);

/* Gives `to` the captures of `from`, and its count of unusable ones. */
void selection_copy_captures(struct selection *to, const struct selection *from);

/* The same captures with a new table, for a part of a question that may fail alone. */
struct selection selection_fork(const struct selection *selection);

/* Closes a fork, and hands its warnings and what it left unread to `selection`. */
void selection_join(struct selection *selection, struct selection *fork);

struct reducer {
	enum record_kind needs;
	size_t summary_size;

	/* It runs on any thread, and fills a zeroed summary. */
	void (*reduce)(const void *context, const struct capture *capture, struct records *records, void *summary);

	/*
	 * It runs on the caller's thread in the captures' order, so the thread count changes nothing. It frees what
	 * reduce allocated.
	 */
	void (*merge)(void *context, void *summary);
};

/* False if that failed the table: no capture has such records, or the job was stopped. */
bool selection_reduce(struct selection *selection, const struct reducer *reducer, void *context);

typedef void records_visitor(void *context, const struct capture *capture, const struct records *records);

/* Loads such records on all threads, then visits each capture's in order. `visit` may be NULL. */
bool selection_visit(struct selection *selection, enum record_kind kind, records_visitor *visit, void *context);

/* Reads such records, and keeps only the captures that have them. */
bool selection_load(struct selection *selection, enum record_kind kind);

/* Calls dataset_records, and counts the reading towards the progress. */
struct records *selection_read(const struct selection *selection, const struct capture *capture, enum record_kind kind);

/* Calls selection_read, but under a byte budget gives NULL unless the records are at hand. */
struct records *selection_borrow(const struct selection *selection, const struct capture *capture,
				 enum record_kind kind);

/* How many of these captures, from the first, can have such records in use at once within the memory limit. */
size_t batch_size(struct dataset *dataset, const struct capture *const *captures, size_t count, enum record_kind kind);

/* Fails the table, for a question that only the capture behind a digest can answer. */
void refuse_digest(struct table *table, const struct capture *capture);

/* Fails the selection's table, saying that such records are lacking and how to get them. */
void refuse_for_lack(const struct selection *selection, enum record_kind kind);

/* Fails the table, for data that was left unread to keep within a budget. */
void refuse_unread(struct table *table);

/* Adds "ranks 1, 3", or the captures' names where they have no rank. */
void add_capture_list(struct buffer *out, const struct capture *const *captures, size_t count);

/* Whether each has a rank, and no two the same. */
bool ranks_tell_apart(const struct capture *const *captures, size_t count);
