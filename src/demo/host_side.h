/* What a made-up rank's host did, worked back from its calls. The trace and the database both write this. */
#pragma once

#include "demo/simulate.h"

enum { MADE_PROCESS = 4000, MADE_MAIN_THREAD = 4000, MADE_LAUNCH_THREAD = 4007 };

enum made_level { MADE_PYTHON, MADE_OPERATOR, MADE_STEP, MADE_RANGE, MADE_GC, MADE_ACL, MADE_LAUNCH };

/* Innermost first. */
enum { MADE_STACK_DEPTH = 3 };
extern const char *const made_stack[MADE_STACK_DEPTH];

struct made_span {
	enum made_level level;
	const char *name; /* NULL for a step */
	int64_t start, end;
	const struct made_call *call; /* the one that it launches, or the first of its step; else NULL */
	bool stacked; /* has made_stack */
};

struct made_host {
	VECTOR(struct made_span) spans; /* the caller frees them */
};

struct made_host made_host_of(const struct made_rank *rank);
