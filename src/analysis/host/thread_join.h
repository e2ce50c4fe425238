/* Joins a scheduler trace, or perf's samples, to a capture's host calls by thread id and time. */
#pragma once

#include "model/selection.h"
#include "records/cpu.h"
#include "records/host.h"

/* The records of the ftrace files in scope, and then those of the perf files. */
struct host_traces {
	VECTOR(struct records *) list;
	size_t scheduler_count;
};

struct host_traces host_traces_read(struct selection *selection);
void host_traces_free(struct host_traces *traces);

/* They go from the worst to the best. */
enum join_outcome {
	JOIN_NO_TRACE,
	JOIN_OTHER_RUN, /* no file has the main thread at that time */
	JOIN_OTHER_CLOCK, /* one has, but off its CPU while it makes its calls */
	JOIN_DONE,
};

struct thread_join {
	enum join_outcome outcome;
	const struct records *trace; /* borrowed; NULL unless it is done */
	bool sampled; /* the trace knows only when a thread ran */
	int64_t shift; /* what turns a time of the capture into one of the trace */
};

/* `boot_time` is when the host's monotonic clock was 0, in ns since the epoch, or NONE. */
struct thread_join join_threads(struct records *const *traces, size_t count, const struct records *host,
				int64_t boot_time);

/* The ns of that stretch of the capture's time that the thread spent in each state. */
void add_thread_times(int64_t times[THREAD_STATE_COUNT], const struct thread_join *join, int64_t thread, int64_t from,
		      int64_t to);
