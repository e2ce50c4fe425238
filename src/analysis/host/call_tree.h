/* Calls added up by the path that leads to them. */
#pragma once

#include "base/dictionary.h"
#include "model/selection.h"

#define NO_NODE UINT32_MAX

/* Weights are ns, or whatever a profile's samples count. */
struct call_node {
	const char *name;
	uint32_t parent; /* an earlier node, or NO_NODE */
	double calls, total, self;
};

/* Starts zeroed. */
struct call_tree {
	struct dictionary known;
	VECTOR(struct call_node) nodes;
};

/* The child of that name, which is interned. Made if need be. */
uint32_t call_tree_child(struct call_tree *tree, uint32_t parent, const char *name);
/* The nodes' numbers, each before its children and the heaviest first. The caller frees them. */
uint32_t *call_tree_order(const struct call_tree *tree);
/* By name, as roots. A call inside one of its own name adds to its self time only. */
struct call_tree call_tree_flatten(const struct call_tree *tree);
void call_tree_free(struct call_tree *tree);
