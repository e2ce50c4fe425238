/* A trace's flows from host calls to device tasks, and its step marks. */
#pragma once

#include "base/dictionary.h"
#include "base/sort.h"
#include "read/shared/launches.h"
#include "read/syntax/trace_scanner.h"

/* Most ids are numbers that rise through the file. Those need no hash table, in which each would miss the cache. */
struct flows {
	VECTOR(__uint128_t) rising_ids;
	struct dictionary other_ids;
	VECTOR(struct launch) rising, others;
};

/* Starts zeroed. */
struct trace_links {
	struct flows flows[2]; /* the framework's, and CANN's */
	/* A GPU's tasks share an id with the call that launched them, which for a graph is one for many. */
	struct dictionary correlations;
	VECTOR(struct moment) calls;
	VECTOR(struct keyed) tasks; /* the start, and the number of its id */
	struct step_marks marks; /* the owner frees them, or hands them to assign_steps */
};

/* True if the event was the end of a flow, and of no other use. */
bool trace_links_take(struct trace_links *links, const struct trace_event *event);

void trace_links_add_call(struct trace_links *links, int64_t correlation, struct moment call);
void trace_links_add_task(struct trace_links *links, int64_t correlation, int64_t start);
/* Adds it if the name is ProfilerStep#N. */
void trace_links_add_mark(struct trace_links *links, const char *name, int64_t start, int64_t end);
/* Adds the flows that have both ends to the records' launches, settled. */
void trace_links_finish(struct trace_links *links, struct records *records);
