/* Finds the host's calls by thread and time. */
#pragma once

#include "records/host.h"

/* The innermost span of that thread that is open at that time, or NULL. */
const struct span *span_at(const struct records *host, int64_t thread, int64_t time);

/* Follows one thread forward in time. It starts zeroed but for `host` and `thread`. */
struct span_walk {
	const struct records *host;
	uint32_t thread;
	bool has_begun;
	size_t next; /* the number of the first span that has not started */
};

/* As span_at, for a time that is no earlier than the last. `next_start` is INT64_MAX if the thread has no more. */
const struct span *span_walk_to(struct span_walk *walk, int64_t time, int64_t *next_start);
