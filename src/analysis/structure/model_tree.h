/* The step by the parts of the model, for each pipeline stage. Times are ns per step and rank of the stage. */
#pragma once

#include "analysis/replay/replay.h"
#include "analysis/structure/part_pivot.h"
#include "analysis/structure/useful_work.h"

#define NO_PARENT SIZE_MAX

enum model_node_kind {
	NODE_STAGE,
	NODE_LAYERS, /* all of a stage's, folded into one */
	NODE_OPTIMIZER_STEP, /* the update with its communication */
	NODE_KERNELS, /* those of one part */
	NODE_MODULE, /* the kernels that fit no part, of one module */
	NODE_TRANSFERS, /* of one purpose, and within the layers of one part */
};

struct model_node {
	enum model_node_kind kind;
	size_t parent;
	int64_t stage; /* may be NONE */
	enum model_part part;
	enum purpose purpose;
	const char *module; /* NULL for the kernels in none */
	int64_t layers; /* of NODE_LAYERS, or NONE */

	/* These include the node's children. */
	double times[PASS_COUNT], total;
	double path; /* ns of the mean step's critical path */
	struct useful_work work;
};

/* Each node comes before its children, and they are in the order in which the model runs. */
typedef VECTOR(struct model_node) model_tree;

/*
 * The pivot is from part_pivot_of, with WORKLOAD_KEYS. The replay gives the transfers, the layers and the critical
 * path, and may be NULL. The caller frees the items.
 */
model_tree model_tree_of(const struct pivot *pivot, const struct replay *replay, const struct scope *scope);
