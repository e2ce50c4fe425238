#include "analysis/host/host_tree.h"

#include <math.h>
#include <string.h>

#include "analysis/host/call_tree.h"
#include "analysis/host/host_roles.h"
#include "base/number.h"
#include "base/sort.h"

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
	EACH(span, spans_in(host))
		if (is_step_mark(span) && parse_integer(strchr(span->name, '#') + 1, &step) &&
		    scope_has_step(scope, step) && span->start >= intervals_end(&steps))
			intervals_add(&steps, span->start, span->end);
	return steps;
}

static void add_spans(void *context, const struct capture *capture, const struct records *host)
{
	const struct run *run = context;
	struct intervals steps = steps_in_scope(host, run->scope);
	uint32_t *nodes = allocate(spans_in(host).count, sizeof(*nodes));
	(void)capture;
	for (size_t i = 0; i < spans_in(host).count; i++) {
		const struct span *span = &spans_in(host).items[i];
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
