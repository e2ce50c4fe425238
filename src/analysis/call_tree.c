#include "analysis/call_tree.h"

#include <math.h>
#include <string.h>

#include "analysis/host_roles.h"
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

struct run {
	struct call_tree *tree;
	const struct scope *scope;
	bool python;
};

/* The host's steps that are in scope. */
static struct intervals steps_in_scope(const struct records *host, const struct scope *scope)
{
	struct intervals steps = { 0 };
	int64_t step;
	EACH(span, host->spans)
		if (is_step_mark(span) && parse_integer(strchr(span->name, '#') + 1, &step) &&
		    scope_has_step(scope, step) && span->start >= intervals_end(&steps))
			intervals_add(&steps, span->start, span->end);
	return steps;
}

static void add_spans(void *context, const struct capture *capture, const struct records *host)
{
	const struct run *run = context;
	struct intervals steps = steps_in_scope(host, run->scope);
	uint32_t *nodes = allocate(host->spans.count, sizeof(*nodes));
	(void)capture;
	for (size_t i = 0; i < host->spans.count; i++) {
		const struct span *span = &host->spans.items[i];
		uint32_t parent = nodes[i] = span->parent == NO_SPAN ? NO_NODE : nodes[span->parent];
		double time = (double)(run->scope->steps ? intervals_overlap(&steps, span->start, span->end) :
							   span->end - span->start);
		if (span->level > LEVEL_OPERATOR || (span->level == LEVEL_PYTHON && !run->python) ||
		    is_step_mark(span) || (run->scope->steps && !time))
			continue;
		nodes[i] = call_tree_child(run->tree, parent, span->name);
		struct call_node *node = &run->tree->nodes.items[nodes[i]];
		node->calls++;
		node->total += time;
		node->self += time;
		if (parent != NO_NODE)
			run->tree->nodes.items[parent].self -= time;
	}
	free(nodes);
	free(steps.list.items);
}

bool call_tree_of_host(struct call_tree *tree, struct selection *selection, bool python)
{
	selection_keep_newest(selection, RECORDS_SPANS);
	bool done =
		selection_visit(selection, RECORDS_SPANS, add_spans, &(struct run){ tree, selection->scope, python });
	EACH(node, tree->nodes)
		node->self = fmax(node->self, 0);
	return done;
}
