#include "analysis/host/host_tree.h"

#include <math.h>
#include <string.h>

#include "analysis/host/host_roles.h"
#include "base/intervals.h"
#include "base/number.h"
#include "records/host.h"

struct tree_builder {
	struct call_tree *tree;
	const struct scope *scope;
	bool with_python;
};

/* When the host was in the steps that are in scope. The caller frees the list. */
static struct intervals steps_in_scope(const struct records *host, const struct scope *scope)
{
	struct intervals steps = { 0 };

	EACH(span, spans_in(host)) {
		int64_t step;
		if (!is_step_mark(span) || !parse_integer(strchr(span->name, '#') + 1, &step))
			continue;

		if (scope_has_step(scope, step) && span->start >= intervals_end(&steps))
			intervals_add(&steps, span->start, span->end);
	}

	return steps;
}

static bool belongs_in_tree(const struct tree_builder *builder, const struct span *span)
{
	bool has_level = span->level == LEVEL_OPERATOR || (span->level == LEVEL_PYTHON && builder->with_python);
	return has_level && !is_step_mark(span);
}

/* Returns the number of the call's node. */
static uint32_t add_call(struct call_tree *tree, uint32_t parent, const char *name, double time)
{
	uint32_t number = call_tree_child(tree, parent, name);
	struct call_node *node = &tree->nodes.items[number];
	node->calls++;
	node->total += time;
	node->self += time;

	if (parent != NO_NODE)
		tree->nodes.items[parent].self -= time;
	return number;
}

static void add_spans(void *context, const struct capture *capture, const struct records *host)
{
	const struct tree_builder *builder = context;
	spans_vector spans = spans_in(host);
	struct intervals steps = steps_in_scope(host, builder->scope);
	(void)capture;

	/* Each span has a node for the calls inside it. One that is left out passes on that of its parent. */
	uint32_t *nodes = allocate(spans.count, sizeof(*nodes));
	for (size_t i = 0; i < spans.count; i++) {
		const struct span *span = &spans.items[i];
		uint32_t parent = span->parent == NO_SPAN ? NO_NODE : nodes[span->parent];
		nodes[i] = parent;
		if (!belongs_in_tree(builder, span))
			continue;

		int64_t time = span->end - span->start;
		if (builder->scope->steps) {
			time = intervals_overlap(&steps, span->start, span->end);
			if (!time)
				continue;
		}

		nodes[i] = add_call(builder->tree, parent, span->name, (double)time);
	}

	free(nodes);
	free(steps.list.items);
}

bool call_tree_of_host(struct call_tree *tree, struct selection *selection, bool with_python)
{
	struct tree_builder builder = { .tree = tree, .scope = selection->scope, .with_python = with_python };
	selection_keep_newest(selection, RECORDS_SPANS);
	bool done = selection_visit(selection, RECORDS_SPANS, add_spans, &builder);

	EACH(node, tree->nodes)
		node->self = fmax(node->self, 0);
	return done;
}
