/* Calls added up by the path that leads to them. */
#pragma once

#include "base/dictionary.h"
#include "model/selection.h"

#define NO_NODE UINT32_MAX

struct call_node {
	const char *name;
	uint32_t parent; /* an earlier node, or NO_NODE */
	double calls;
	double total, self; /* ns, or whatever a profile's samples count */
};

/* Zeroed, it is empty. */
struct call_tree {
	struct dictionary known;
	VECTOR(struct call_node) nodes;
};

/* The number of the child with that interned name, which is added if it is new. */
uint32_t call_tree_child(struct call_tree *tree, uint32_t parent, const char *name);

/* The sum of the roots' totals. */
double call_tree_total(const struct call_tree *tree);

/* The nodes' numbers, each before its children and the heaviest first. The caller frees them. */
uint32_t *call_tree_order(const struct call_tree *tree);

/* A tree with one root for each name. A call inside another of the same name adds nothing to the total. */
struct call_tree call_tree_flatten(const struct call_tree *tree);

void call_tree_free(struct call_tree *tree);
