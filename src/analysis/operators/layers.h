/* The blocks of kernels that repeat inside a step, each folded into one typical layer. */
#pragma once

#include "model/selection.h"

/* Sums over a block's layers. */
struct layer_kernel {
	struct signature example;
	double time, gap;
};

/* Sums over the steps, of the layers that come at one place in their step. */
struct layer_place {
	double count, length;
};

struct layer_block {
	enum phase phase;
	double count; /* of layers in all */
	int64_t run; /* the most that follow each other directly */
	VECTOR(struct layer_kernel) kernels;
	VECTOR(struct layer_place) places; /* as many as a step has layers */
};

/* Starts zeroed. */
struct layers {
	int64_t rank;
	VECTOR(struct layer_block) blocks; /* the one with the most kernels in all first */
};

/* Of the first rank in scope that has kernels. False if that failed the table. */
bool layers_find(struct layers *layers, struct selection *selection);
void layers_free(struct layers *layers);
