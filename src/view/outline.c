#include "view/outline.h"

/* A node that has less than one part in this many of the whole starts folded. */
enum { UNFOLDED_DIVISOR = 10 };

void add_outline(struct table *table, const struct call_tree *tree,
		 void (*fill)(union cell *cells, const struct call_node *node, double whole))
{
	uint32_t *order = call_tree_order(tree);
	uint32_t *depths = allocate(tree->nodes.count, sizeof(*depths));
	double whole = call_tree_total(tree);

	for (size_t place = 0; place < tree->nodes.count; place++) {
		uint32_t number = order[place];
		const struct call_node *node = &tree->nodes.items[number];
		depths[number] = node->parent == NO_NODE ? 0 : depths[node->parent] + 1;

		/* The heaviest path comes first, and goes one deeper with each row. */
		bool on_heaviest_path = depths[number] == place;

		union cell *row = table_add_row(table);
		row[TREE_NAME].text = node->name;
		row[TREE_PATH].integer = number;
		row[TREE_DEPTH].integer = depths[number];
		row[TREE_FOLDED].integer = !on_heaviest_path || node->total < whole / UNFOLDED_DIVISOR;
		fill(row + TREE_COLUMN_COUNT, node, whole);
	}

	table->has_figures = true;
	free(order);
	free(depths);
}
