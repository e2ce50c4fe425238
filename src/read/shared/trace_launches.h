/* A trace's flows from host calls to device tasks, and its step marks. */
#pragma once

#include "base/id_numbers.h"
#include "read/shared/launches.h"
#include "read/shared/trace_events.h"

/* The flows of one category, by their ids. */
struct flows {
	/* Most ids are numbers that rise through the file. In a hash table, each would miss the cache. */
	VECTOR(__uint128_t) rising_ids;
	VECTOR(struct launch) rising;

	struct dictionary other_ids;
	VECTOR(struct launch) others;
};

struct gpu_task {
	int64_t start;
	size_t call; /* its number among the calls of the struct trace_links */
};

/* It starts zeroed, and either of the trace_links_finish functions frees it. */
struct trace_links {
	struct flows framework_flows, cann_flows;

	/* A GPU's tasks share an id with the call that launched them, which for a graph is one for many. */
	struct id_numbers correlations;
	VECTOR(struct moment) calls; /* one for each correlation id */
	VECTOR(struct gpu_task) tasks;

	struct step_marks marks, engine_marks;
};

/* True if the event was an end of a flow, and so of no other use. */
bool trace_links_take(struct trace_links *links, const struct trace_event *event);

/* These two add a GPU's host call and a task that it launched, in either order. */
void trace_links_add_call(struct trace_links *links, int64_t correlation, struct moment call);
void trace_links_add_task(struct trace_links *links, int64_t correlation, int64_t start);

/* A number for a correlation id that is small enough for a span or a stream task; NO_CONNECTION for NONE. */
uint32_t trace_links_connection(struct trace_links *links, int64_t correlation);

/* Adds a step mark if the name is ProfilerStep#N, or that of a serving engine's forward pass. */
void trace_links_add_mark(struct trace_links *links, const char *name, int64_t start, int64_t end);

/* Adds the links that have both ends to the records' launches, settled. */
void trace_links_finish_launches(struct trace_links *links, struct records *records);

/* Gives the kernels from `first` on their steps, and keeps no launches. */
void trace_links_finish_steps(struct trace_links *links, struct records *records, size_t first);
