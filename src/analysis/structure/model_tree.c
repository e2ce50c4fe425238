#include "analysis/structure/model_tree.h"

#include "analysis/replay/path.h"
#include "analysis/structure/schedule.h"
#include "base/number.h"

/* The leaves of one stage, before they are put in a tree. */
struct stage_leaves {
	int64_t stage, layers;
	double ranks; /* in the graph */
	struct model_node cells[MODEL_PART_COUNT][PURPOSE_COUNT];
	model_tree modules;
};

typedef VECTOR(struct stage_leaves) stage_list;

static struct stage_leaves *leaves_of_stage(stage_list *stages, int64_t stage)
{
	EACH(known, *stages)
		if (known->stage == stage)
			return known;

	VECTOR_PUSH(*stages, (struct stage_leaves){ .stage = stage, .layers = NONE });
	return &stages->items[stages->count - 1];
}

static struct model_node *leaf_of_module(struct stage_leaves *leaves, const char *module)
{
	EACH(known, leaves->modules)
		if (known->module == module)
			return known;

	VECTOR_PUSH(leaves->modules, (struct model_node){ .module = module });
	return &leaves->modules.items[leaves->modules.count - 1];
}

/* Only a layer's parts keep their communication apart. */
static struct model_node *leaf_of(struct stage_leaves *leaves, const struct attribution *attribution)
{
	if (attribution->purpose == PURPOSE_PART && !is_layer_part(attribution->part))
		return &leaves->cells[MODEL_OTHER][PURPOSE_PART];
	if (attribution->purpose == PURPOSE_NONE && attribution->part == MODEL_OTHER)
		return leaf_of_module(leaves, attribution->module);

	return &leaves->cells[attribution->part][attribution->purpose];
}

static void add_time(struct model_node *node, enum pass pass, double time)
{
	node->times[pass] += time;
	node->total += time;
}

static void add_kernels(stage_list *stages, const struct pivot *pivot)
{
	EACH(group, pivot->groups) {
		struct group_place place = place_of_group(pivot, group);
		struct attribution attribution = { .part = place.part, .module = place.module };
		struct model_node *leaf = leaf_of(leaves_of_stage(stages, place.stage), &attribution);

		add_time(leaf, place.pass, group->per_step);
		add_useful_work(&leaf->work, group, &pivot->chip, place.pass);
	}
}

static int64_t stage_of_capture(const struct capture *capture)
{
	return capture->settings.place[PARALLEL_PP];
}

static void add_transfers(stage_list *stages, const struct graph *graph, const struct scope *scope)
{
	double *steps = allocate(graph->ranks.count, sizeof(*steps));
	for (size_t i = 0; i < graph->ranks.count; i++) {
		const struct graph_rank *rank = &graph->ranks.items[i];
		leaves_of_stage(stages, stage_of_capture(rank->capture))->ranks++;
		EACH(window, rank->windows)
			steps[i] += window_is_in_scope(window, scope) ? (double)window->steps : 0;
	}

	EACH(activity, graph->activities) {
		if (activity->kind != ACTIVITY_TRANSFER || !steps[activity->rank])
			continue;

		const struct graph_rank *rank = &graph->ranks.items[activity->rank];
		if (!rank_step_is_in_scope(rank, graph->transfers.items[activity->transfer].step, scope))
			continue;

		const struct attribution *attribution = attribution_of_activity(graph, activity);
		struct stage_leaves *leaves = leaves_of_stage(stages, stage_of_capture(rank->capture));
		double time = (double)MAX(activity->total, 0) / steps[activity->rank] / leaves->ranks;
		add_time(leaf_of(leaves, attribution), attribution->pass, time);
	}

	free(steps);
}

static void add_replay(stage_list *stages, const struct replay *replay, const struct scope *scope)
{
	add_transfers(stages, replay->graph, scope);

	path_parts parts = path_totals(replay, scope);
	EACH(part, parts)
		if (part->attribution && part->capture)
			leaf_of(leaves_of_stage(stages, stage_of_capture(part->capture)), part->attribution)->path +=
				part->time;
	free(parts.items);

	struct schedule schedule = schedule_of(replay, scope);
	EACH(summary, schedule.stages)
		leaves_of_stage(stages, summary->stage)->layers = summary->layers;
	schedule_free(&schedule);
}

/* The tree */

static size_t add_branch(model_tree *tree, size_t parent, enum model_node_kind kind, const struct stage_leaves *leaves)
{
	struct model_node branch = {
		.kind = kind,
		.parent = parent,
		.stage = leaves->stage,
		.part = MODEL_OTHER,
		.layers = leaves->layers,
	};

	VECTOR_PUSH(*tree, branch);
	return tree->count - 1;
}

/* A branch that has got no leaf is the last node. */
static void drop_if_empty(model_tree *tree, size_t branch)
{
	if (branch + 1 == tree->count)
		tree->count--;
}

static void add_leaf(model_tree *tree, size_t parent, struct model_node leaf)
{
	if (leaf.total <= 0)
		return;

	leaf.parent = parent;
	leaf.stage = tree->items[parent].stage;
	leaf.layers = NONE;
	VECTOR_PUSH(*tree, leaf);

	for (; parent != NO_PARENT; parent = tree->items[parent].parent) {
		struct model_node *ancestor = &tree->items[parent];
		for (enum pass pass = 0; pass < PASS_COUNT; pass++)
			add_time(ancestor, pass, leaf.times[pass]);
		ancestor->path += leaf.path;
		merge_useful_work(&ancestor->work, &leaf.work);
	}
}

static void add_cell(model_tree *tree, size_t parent, const struct stage_leaves *leaves, enum model_part part,
		     enum purpose purpose)
{
	struct model_node leaf = leaves->cells[part][purpose];
	leaf.kind = purpose == PURPOSE_NONE ? NODE_KERNELS : NODE_TRANSFERS;
	leaf.part = part;
	leaf.purpose = purpose;
	add_leaf(tree, parent, leaf);
}

static void add_layers(model_tree *tree, size_t stage, const struct stage_leaves *leaves)
{
	size_t layers = add_branch(tree, stage, NODE_LAYERS, leaves);

	for (enum model_part part = 0; part < MODEL_PART_COUNT; part++) {
		if (!is_layer_part(part))
			continue;

		add_cell(tree, layers, leaves, part, PURPOSE_NONE);
		add_cell(tree, layers, leaves, part, PURPOSE_PART);
	}
	drop_if_empty(tree, layers);
}

static void add_optimizer_step(model_tree *tree, size_t stage, const struct stage_leaves *leaves)
{
	const struct model_node *cells = leaves->cells[MODEL_OPTIMIZER];
	bool communicates = cells[PURPOSE_GRADIENTS].total > 0 || cells[PURPOSE_PARAMETERS].total > 0;
	size_t parent = communicates ? add_branch(tree, stage, NODE_OPTIMIZER_STEP, leaves) : stage;

	add_cell(tree, parent, leaves, MODEL_OPTIMIZER, PURPOSE_GRADIENTS);
	add_cell(tree, parent, leaves, MODEL_OPTIMIZER, PURPOSE_NONE);
	add_cell(tree, parent, leaves, MODEL_OPTIMIZER, PURPOSE_PARAMETERS);
}

static int by_largest_total(const void *left, const void *right)
{
	const struct model_node *a = left;
	const struct model_node *b = right;

	return compare_integers(rounded(b->total), rounded(a->total));
}

static void add_unplaced(model_tree *tree, size_t stage, struct stage_leaves *leaves)
{
	bool has_modules = false;
	EACH(leaf, leaves->modules)
		has_modules |= leaf->module && leaf->total > 0;

	size_t parent = has_modules ? add_branch(tree, stage, NODE_KERNELS, leaves) : stage;
	VECTOR_SORT(leaves->modules, by_largest_total);
	EACH(leaf, leaves->modules) {
		leaf->kind = has_modules ? NODE_MODULE : NODE_KERNELS;
		leaf->part = MODEL_OTHER;
		add_leaf(tree, parent, *leaf);
	}
}

static void add_stage(model_tree *tree, struct stage_leaves *leaves)
{
	size_t stage = add_branch(tree, NO_PARENT, NODE_STAGE, leaves);

	add_cell(tree, stage, leaves, MODEL_EMBEDDING, PURPOSE_NONE);
	add_layers(tree, stage, leaves);
	add_cell(tree, stage, leaves, MODEL_HEAD, PURPOSE_NONE);
	add_cell(tree, stage, leaves, MODEL_LOSS, PURPOSE_NONE);
	add_cell(tree, stage, leaves, MODEL_SAMPLING, PURPOSE_NONE);
	add_optimizer_step(tree, stage, leaves);
	add_cell(tree, stage, leaves, MODEL_EMBEDDING, PURPOSE_TIED_EMBEDDING);
	add_cell(tree, stage, leaves, MODEL_OTHER, PURPOSE_PIPELINE);
	add_cell(tree, stage, leaves, MODEL_OTHER, PURPOSE_PART);
	add_unplaced(tree, stage, leaves);
	drop_if_empty(tree, stage);
}

static int by_stage(const void *a, const void *b)
{
	return compare_integers(((const struct stage_leaves *)a)->stage, ((const struct stage_leaves *)b)->stage);
}

model_tree model_tree_of(const struct pivot *pivot, const struct replay *replay, const struct scope *scope)
{
	stage_list stages = { 0 };
	add_kernels(&stages, pivot);
	if (replay)
		add_replay(&stages, replay, scope);
	VECTOR_SORT(stages, by_stage);

	model_tree tree = { 0 };
	EACH(leaves, stages) {
		add_stage(&tree, leaves);
		free(leaves->modules.items);
	}

	free(stages.items);
	return tree;
}
