/* Which part of the input a question is about. Texts are interned; a zeroed scope is everything. */
#pragma once

#include "base/intervals.h"
#include "records/steps.h"
#include "scan/capture.h"

struct scope {
	const char *capture; /* part of a capture's name */
	const char *name; /* a capture's whole name */
	const char *path; /* a directory that holds the captures */
	const char *run; /* the name of a run, or of one launch of a kernel */
	const char *ranks, *devices, *steps; /* number lists */
	const char *phase; /* "prefill" or "decode" */
	const char *window; /* "FROM-TO", in us from each rank's first task */
};

bool scope_equal(const struct scope *a, const struct scope *b);

/* Whether it names ranks, devices, steps, a phase or a time. */
bool scope_is_narrow(const struct scope *scope);

/* A copy whose texts last as long as the pool. */
struct scope scope_interned(const struct scope *scope, struct text_pool *pool);

/* Drops the scope's choice of ranks, of devices and of one capture by its whole name. */
void widen_to_all_ranks(struct scope *scope);

/* Takes over whatever `narrower` sets. */
void scope_narrow(struct scope *scope, const struct scope *narrower);

/* It goes by what the scan knows: a capture that may hold several ranks is kept, and its rows are tested later. */
bool scope_has_capture(const struct scope *scope, const struct capture *capture);

/* Rows that name no device belong to whichever their capture has. */
bool scope_has_device(const struct scope *scope, int64_t rank, int64_t device);
bool scope_has_step(const struct scope *scope, int64_t step);
bool scope_has_phase(const struct scope *scope, enum phase phase);

/* Sets the window in ns, or to all time for NULL. False if the text is no such window. */
bool parse_window(const char *text, struct interval *window);
