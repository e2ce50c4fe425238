#include "analysis/host/call_tree.h"

#include "base/number.h"
#include "base/sort.h"

/* Totals are sorted as integers, and this factor keeps their fractions apart. */
enum { WEIGHT_SCALE = 1024 };

uint32_t call_tree_child(struct call_tree *tree, uint32_t parent, const char *name)
{
	int64_t key[] = { parent, (intptr_t)name };
	struct call_node child = { .name = name, .parent = parent };
	return (uint32_t)NUMBER_FOR(&tree->known, key, sizeof(key), tree->nodes, child);
}

double call_tree_total(const struct call_tree *tree)
{
	double total = 0;
	EACH(node, tree->nodes)
		if (node->parent == NO_NODE)
			total += node->total;

	return total;
}

/* How many nodes each subtree has, with its root. The caller frees them. */
static uint32_t *subtree_sizes(const struct call_tree *tree)
{
	uint32_t *sizes = allocate(tree->nodes.count, sizeof(*sizes));

	/* Children come after their parents, so going backwards finishes each before it is added. */
	for (size_t i = tree->nodes.count; i-- > 0;) {
		uint32_t parent = tree->nodes.items[i].parent;
		sizes[i]++;
		if (parent != NO_NODE)
			sizes[parent] += sizes[i];
	}

	return sizes;
}

/* The caller frees them. */
static struct keyed *heaviest_first(const struct call_tree *tree)
{
	struct keyed *order = allocate(tree->nodes.count, sizeof(*order));
	for (size_t i = 0; i < tree->nodes.count; i++) {
		int64_t weight = rounded(tree->nodes.items[i].total * WEIGHT_SCALE);
		order[i] = (struct keyed){ .key = -MAX(weight, 0), .index = i };
	}

	sort_keyed(order, tree->nodes.count);
	return order;
}

/* For each node, how many nodes the subtrees of its heavier siblings have. The caller frees them. */
static uint32_t *offsets_among_siblings(const struct call_tree *tree)
{
	size_t count = tree->nodes.count;
	uint32_t *sizes = subtree_sizes(tree);
	struct keyed *by_weight = heaviest_first(tree);
	uint32_t *offsets = allocate(count, sizeof(*offsets));
	uint32_t *placed_below = allocate(count, sizeof(*placed_below));
	uint32_t placed_at_top = 0;

	for (size_t i = 0; i < count; i++) {
		size_t node = by_weight[i].index;
		uint32_t parent = tree->nodes.items[node].parent;
		uint32_t *placed = parent == NO_NODE ? &placed_at_top : &placed_below[parent];
		offsets[node] = *placed;
		*placed += sizes[node];
	}

	free(placed_below);
	free(by_weight);
	free(sizes);
	return offsets;
}

uint32_t *call_tree_order(const struct call_tree *tree)
{
	uint32_t *places = offsets_among_siblings(tree);
	uint32_t *order = allocate(tree->nodes.count, sizeof(*order));

	/* A parent comes earlier, so its offset has become its place in the whole order by then. */
	for (uint32_t i = 0; i < tree->nodes.count; i++) {
		uint32_t parent = tree->nodes.items[i].parent;
		if (parent != NO_NODE)
			places[i] += places[parent] + 1;
		order[places[i]] = i;
	}

	free(places);
	return order;
}

struct call_tree call_tree_flatten(const struct call_tree *tree)
{
	const struct call_node *nodes = tree->nodes.items;
	struct call_tree flat = { 0 };
	uint32_t *order = call_tree_order(tree);
	uint32_t *open_calls = allocate(tree->nodes.count, sizeof(*open_calls)); /* by node of the flat tree */
	uint32_t innermost = NO_NODE;

	for (size_t i = 0; i < tree->nodes.count; i++) {
		const struct call_node *node = &nodes[order[i]];
		while (innermost != node->parent) {
			uint32_t closed = call_tree_child(&flat, NO_NODE, nodes[innermost].name);
			open_calls[closed]--;
			innermost = nodes[innermost].parent;
		}

		uint32_t number = call_tree_child(&flat, NO_NODE, node->name);
		struct call_node *sum = &flat.nodes.items[number];
		sum->calls += node->calls;
		sum->self += node->self;
		if (!open_calls[number])
			sum->total += node->total;

		open_calls[number]++;
		innermost = order[i];
	}

	free(order);
	free(open_calls);
	return flat;
}

void call_tree_free(struct call_tree *tree)
{
	dictionary_free(&tree->known);
	free(tree->nodes.items);
}
