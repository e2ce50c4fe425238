/* Puts the ops of a recipe in the order in which one rank runs them in one step. */
#pragma once

#include "demo/recipe.h"

struct made_instruction {
	const struct made_op *op;
	int64_t neighbour; /* the other rank of a pipeline exchange, or NONE */
};

struct made_program {
	VECTOR(struct made_instruction) instructions; /* the caller frees them */
};

struct made_program made_program_of(const struct recipe *recipe, int64_t rank, int64_t step);
