/* What ftrace, perf, VTune and uProf record of the host's CPUs. */
#pragma once

#include "records/records.h"

/* What the scheduler did with one thread in one trace. */
struct thread_total {
	const char *path, *name;
	int64_t id;
	int64_t traced; /* the trace's length */
	int64_t run, queued, longest_queued, interrupted;
	int64_t switches, preemptions, migrations;
};

RECORD_VECTOR(thread_totals, struct thread_total);

enum thread_state {
	THREAD_RUNS,
	THREAD_QUEUES, /* it is ready, and waits for a CPU */
	THREAD_SLEEPS,
	THREAD_IS_OFF, /* it queues or sleeps, which samples cannot tell apart */
	THREAD_STATE_COUNT,
};

/* A stretch that a thread spent in one state, by the tracer's clock. */
struct thread_spell {
	int64_t thread, start, end;
	enum thread_state state;
};

/* They are in order of thread and start, and those of a thread do not overlap. */
RECORD_VECTOR(thread_spells, struct thread_spell);

/* All the interrupts of one name on one CPU in one trace. */
struct interrupt_total {
	const char *path, *name;
	bool soft;
	int64_t cpu, traced, count, total, longest;
};

RECORD_VECTOR(interrupt_totals, struct interrupt_total);

/* One event's samples in one file. The samples of two profiles are never added up. */
struct profile {
	const char *path, *event;
	double whole; /* the weight of all its samples, listed or not */
	double stated_events; /* what a report says that the whole stands for, or 0 */
	bool stacks; /* its frames have parents, and no totals */
};

RECORD_VECTOR(profiles, struct profile);

#define NO_FRAME UINT32_MAX

/* A function as one thread reached it by one path. */
struct stack_frame {
	const char *function, *module, *thread;
	uint32_t profile;
	uint32_t parent; /* an earlier frame, or NO_FRAME */
	double self, total;
	int64_t id; /* the thread's, or 0 */
};

RECORD_VECTOR(stack_frames, struct stack_frame);

/* An event or metric of one run, over all its intervals and CPUs. */
struct count {
	const char *path, *command;
	int64_t run; /* its number in the file, from 1 */
	const char *name, *unit;
	const char *scope; /* the kind of core or privilege level that it is limited to */
	const char *remark; /* why it has no value, or what it is a part of */
	double value;
	double least, most; /* among its intervals */
	double active_pct; /* the share of the time in which it was really counted */
	double spread_pct; /* over the repeats of perf stat -r, as perf gives it */
};

RECORD_VECTOR(counts, struct count);

/* One reading of a count that was read at intervals. */
struct count_sample {
	size_t count_number; /* among the counts of the same records */
	int64_t time;
	double value;
};

RECORD_VECTOR(count_samples, struct count_sample);
