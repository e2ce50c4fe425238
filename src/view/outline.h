/* A call tree as a table of SHAPE_TREE with figures beside its names. */
#pragma once

#include "analysis/host/call_tree.h"
#include "table/table.h"

/* The columns of enum tree_column, with which such a table starts. */
/* clang-format off */
#define OUTLINE_COLUMNS \
	[TREE_NAME] = { .id = "name", .title = N_("Name"), .help = N_("The function, operator, range or part of the model"), \
			.unit = UNIT_TEXT }, \
	[TREE_PATH] = { .id = "node", .title = N_("Node"), .help = N_("A number that tells the rows apart"), \
			.unit = UNIT_ID, .key = true, .hidden = true }, \
	[TREE_DEPTH] = { .id = "depth", .title = N_("Depth"), \
			 .help = N_("From 0; a row is called by the nearest one above it that is less deep"), \
			 .unit = UNIT_COUNT, .hidden = true }, \
	[TREE_FOLDED] = { .title = "", .help = "", .unit = UNIT_FLAG }, \
	[TREE_STATUS] = { .title = "", .help = "", .unit = UNIT_TEXT }, \
	[TREE_BYTES] = { .title = "", .help = "", .unit = UNIT_BYTES }
/* clang-format on */

/*
 * Adds a row for each node. `fill` sets the cells after OUTLINE_COLUMNS, and is given the roots' total as `whole`.
 * Only the heaviest path starts unfolded.
 */
void add_outline(struct table *table, const struct call_tree *tree,
		 void (*fill)(union cell *cells, const struct call_node *node, double whole));
