#include "analysis/host/call_tree.h"

#include "base/number.h"
#include "base/sort.h"

uint32_t call_tree_child(struct call_tree *tree, uint32_t parent, const char *name)
{
	int64_t key[] = { parent, (intptr_t)name };
	size_t number = NUMBER_FOR(&tree->known, key, sizeof(key), tree->nodes, (struct call_node){ name, parent });
	return (uint32_t)number;
}

uint32_t *call_tree_order(const struct call_tree *tree)
{
	size_t count = tree->nodes.count;
	const struct call_node *nodes = tree->nodes.items;
	struct keyed *by_weight = allocate(count, sizeof(*by_weight));
	uint32_t *sizes = allocate(count + 1, sizeof(*sizes)), *offsets = allocate(count, sizeof(*offsets));
	uint32_t *used = allocate(count + 1, sizeof(*used)), *order = allocate(count, sizeof(*order));
	for (size_t i = count; i--;) {
		by_weight[i] = (struct keyed){ -MAX(rounded(nodes[i].total * 1024), 0), i };
		sizes[MIN(nodes[i].parent, count)] += ++sizes[i];
	}
	sort_keyed(by_weight, count);
	/* A node lies after its heavier siblings' whole subtrees. */
	for (size_t i = 0; i < count; i++) {
		size_t node = by_weight[i].index;
		offsets[node] = used[MIN(nodes[node].parent, count)];
		used[MIN(nodes[node].parent, count)] += sizes[node];
	}
	for (uint32_t i = 0; i < count; i++) {
		offsets[i] += nodes[i].parent == NO_NODE ? 0 : offsets[nodes[i].parent] + 1;
		order[offsets[i]] = i;
	}
	free(by_weight);
	free(sizes);
	free(offsets);
	free(used);
	return order;
}

struct call_tree call_tree_flatten(const struct call_tree *tree)
{
	struct call_tree flat = { 0 };
	uint32_t *order = call_tree_order(tree), *open = allocate(tree->nodes.count, sizeof(*open)), last = NO_NODE;
	for (size_t i = 0; i < tree->nodes.count; i++) {
		const struct call_node *node = &tree->nodes.items[order[i]];
		for (; last != node->parent; last = tree->nodes.items[last].parent)
			open[call_tree_child(&flat, NO_NODE, tree->nodes.items[last].name)]--;
		uint32_t number = call_tree_child(&flat, NO_NODE, node->name);
		flat.nodes.items[number].calls += node->calls;
		flat.nodes.items[number].self += node->self;
		flat.nodes.items[number].total += open[number]++ ? 0 : node->total;
		last = order[i];
	}
	free(order);
	free(open);
	return flat;
}

void call_tree_free(struct call_tree *tree)
{
	dictionary_free(&tree->known);
	free(tree->nodes.items);
}
