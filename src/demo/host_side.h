/* What a made-up rank's host did. The trace and the database both write this. */
#pragma once

#include "demo/simulate.h"

enum { MADE_PROCESS = 4000, MADE_MAIN_THREAD = 4000, MADE_LAUNCH_THREAD = 4007, MADE_BACKWARD_THREAD = 4012 };

enum made_level {
	MADE_PYTHON,
	MADE_OPERATOR,
	MADE_STEP,
	MADE_RANGE,
	MADE_GC,
	MADE_ACL,
	MADE_LAUNCH,
	MADE_ENQUEUE,
	MADE_DEQUEUE,
};

#define MADE_STEP_FUNCTION "train.py(120): train_step"

/* The Python stack of every operator that launches a call, with the innermost frame first. */
enum { MADE_STACK_DEPTH = 3 };
extern const char *const made_stack[MADE_STACK_DEPTH];

struct made_span {
	enum made_level level;
	const char *name; /* NULL for a step */
	int64_t step; /* the number of a step */
	int64_t start, end;
	const struct made_call *call; /* the call that it launches, or NULL */
	bool stacked; /* its call stack is made_stack */

	/* Only a machine sets these. */
	int64_t thread; /* 0 for the usual one of its level */
	int64_t id; /* the correlation id of an enqueue or a dequeue, else a connection id; or 0 */
};

struct made_host {
	VECTOR(struct made_span) spans; /* the caller frees them */
};

/* For a rank that ran on a machine, this is a copy of what its host really did. */
struct made_host made_host_of(const struct made_rank *rank);

/* The level at which the profiler would record a host function of that name. */
enum made_level made_level_of(const char *name);

/* Whether CANN records the span, and not the framework. */
bool made_span_in_cann(const struct made_span *span);

int64_t made_span_thread(const struct made_span *span);

/* Whether the span is an enqueue or a dequeue. */
bool made_span_in_queue(const struct made_span *span);

/* The name that the profiler gives to a span of the framework. The caller frees it. */
char *made_span_name(const struct made_span *span);
