/* What a made-up rank's host did, worked back from its calls. The trace and the database both write this. */
#pragma once

#include "demo/simulate.h"

enum { MADE_PROCESS = 4000, MADE_MAIN_THREAD = 4000, MADE_LAUNCH_THREAD = 4007 };

enum made_level {
	MADE_PYTHON,
	MADE_OPERATOR,
	MADE_STEP,
	MADE_RANGE,
	MADE_GC,
	MADE_ACL,
	MADE_LAUNCH,
};

/* The Python stack of every operator that launches a call, with the innermost frame first. */
enum { MADE_STACK_DEPTH = 3 };
extern const char *const made_stack[MADE_STACK_DEPTH];

struct made_span {
	enum made_level level;
	const char *name; /* NULL for a step */
	int64_t start, end;
	const struct made_call *call; /* the call that it launches, the first call of its step, or NULL */
	bool stacked; /* its call stack is made_stack */
};

struct made_host {
	VECTOR(struct made_span) spans; /* the caller frees them */
};

struct made_host made_host_of(const struct made_rank *rank);

/* Whether CANN records the span, and not the framework. */
bool made_span_in_cann(const struct made_span *span);

int64_t made_span_thread(const struct made_span *span);
