/* Plays a recipe on all its ranks, which wait for each other in collectives. */
#pragma once

#include "demo/recipe.h"

struct made_call {
	const struct made_op *op;
	int64_t step, start, duration;
	int64_t idle; /* before it */
	bool held_up; /* by a late host */

	/* Of a collective. */
	int64_t sequence, transit, wait, awaited; /* the last to arrive */
};

struct made_rank {
	const struct recipe *recipe;
	int64_t rank;
	VECTOR(struct made_call) calls;
};

/* One for each rank. The caller frees the array and each rank's calls. */
struct made_rank *simulate(const struct recipe *recipe);

/* The split of the step whose calls start at `*next`, which moves on to the following step's. */
struct step made_step(const struct made_rank *rank, size_t *next);
