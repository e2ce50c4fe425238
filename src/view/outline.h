/* A call tree as a table of SHAPE_TREE with figures beside its names. */
#pragma once

#include "analysis/host/call_tree.h"
#include "table/table.h"

/* Those of enum tree_column. */
/* clang-format off */
#define OUTLINE_COLUMNS \
	{ "name", N_("Name"), N_("The function, operator or range"), UNIT_TEXT }, \
	{ "node", N_("Node"), N_("A number that tells the rows apart"), UNIT_ID, .key = true, .hidden = true }, \
	{ "depth", N_("Depth"), N_("From 0; a row is called by the nearest one above it that is less deep"), UNIT_COUNT, \
	  .hidden = true }, \
	{ NULL, "", "", UNIT_FLAG }, { NULL, "", "", UNIT_TEXT }, { NULL, "", "", UNIT_BYTES }
/* clang-format on */

/* `fill` sets the cells after those; `whole` is the roots' total. Only the heaviest path starts unfolded. */
void add_outline(struct table *table, const struct call_tree *tree,
		 void (*fill)(union cell *cells, const struct call_node *node, double whole));
