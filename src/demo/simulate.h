/* Plays a recipe on all its ranks, which wait for each other in collectives. */
#pragma once

#include "demo/recipe.h"

/* When made-up jobs start: 2026-01-01, in ns. */
#define MADE_EPOCH INT64_C(1767225600000000000)

struct made_call {
	const struct made_op *op;
	int64_t step, start, duration;
	int64_t idle; /* the gap before it */
	bool held_up; /* a late host made that gap longer */

	/* These describe a collective. */
	int64_t sequence; /* its number among the calls of its communicator */
	int64_t transit, wait;
	int64_t awaited; /* the rank that arrived last */
};

struct made_rank {
	const struct recipe *recipe;
	int64_t rank;
	VECTOR(struct made_call) calls;
	struct made_activity *activity; /* all that the rank did on a machine; NULL for a plain recipe */
};

/* Returns an array with an entry for each rank. The caller frees the array and each rank's calls. */
struct made_rank *simulate(const struct recipe *recipe);

/* The number of the call after the last one of the step that starts with call `first`. */
size_t made_step_end(const struct made_rank *rank, size_t first);

/* The split of the step that starts with call `first`. */
struct step made_step(const struct made_rank *rank, size_t first);
