#include "view/outline.h"

void add_outline(struct table *table, const struct call_tree *tree,
		 void (*fill)(union cell *cells, const struct call_node *node, double whole))
{
	uint32_t *order = call_tree_order(tree), *depths = allocate(tree->nodes.count, sizeof(*depths));
	double whole = 0;
	EACH(node, tree->nodes)
		whole += node->parent == NO_NODE ? node->total : 0;
	for (size_t i = 0; i < tree->nodes.count; i++) {
		const struct call_node *node = &tree->nodes.items[order[i]];
		depths[order[i]] = node->parent == NO_NODE ? 0 : depths[node->parent] + 1;
		union cell *row = table_add_row(table);
		row[TREE_NAME].text = node->name;
		row[TREE_PATH].integer = order[i];
		row[TREE_DEPTH].integer = depths[order[i]];
		row[TREE_FOLDED].integer = depths[order[i]] != i || node->total < whole / 10;
		fill(row + TREE_COLUMN_COUNT, node, whole);
	}
	table->has_figures = true;
	free(order);
	free(depths);
}
