/* The step by the parts of the model, as a tree for each pipeline stage. */
#include "view/structure/model.h"

#include <math.h>

#include "analysis/structure/model_tree.h"
#include "base/number.h"
#include "view/drill.h"
#include "view/outline.h"
#include "view/row_change.h"
#include "wording/operators.h"
#include "wording/pipeline.h"

enum { STAGE = TREE_COLUMN_COUNT, PART, PURPOSE, MODULE, BY_MODULE, FORWARD, BACKWARD, RECOMPUTE, TOTAL, PATH, MFU };

#define PASS_TIME(column_id, column_title) \
	{ \
		.id = (column_id), .title = (column_title), .help = N_("Its time in that pass, per step and rank"), \
		.unit = UNIT_TIME, .largest_first = true \
	}

static const struct column columns[] = {
	OUTLINE_COLUMNS,
	[STAGE] = { STAGE_FIELDS, .hidden = true },
	[PART] = { PART_FIELDS, .hidden = true },
	[PURPOSE] = { PURPOSE_FIELDS, .hidden = true },
	[MODULE] = { MODULE_FIELDS, .hidden = true },
	[BY_MODULE] = { .id = NULL, .title = "", .help = "", .unit = UNIT_FLAG, .hidden = true },
	[FORWARD] = PASS_TIME("forward_us", N_("Forward")),
	[BACKWARD] = PASS_TIME("backward_us", N_("Backward")),
	[RECOMPUTE] = PASS_TIME("recompute_us", N_("Recompute")),
	[TOTAL] = { .id = "per_step_us",
		    .title = N_("Per step"),
		    .help = N_("Its kernels and transfers in all passes, without waits for other ranks"),
		    .unit = UNIT_TIME,
		    .largest_first = true },
	[PATH] = { .id = "path_pct",
		   .title = N_("Path%"),
		   .help = N_("Its share of the critical path"),
		   .unit = UNIT_PERCENT,
		   .largest_first = true },
	[MFU] = { .id = "mfu_pct",
		  .title = N_("MFU%"),
		  .help = N_("Its FLOPs, less recomputation, against the peak over its time"),
		  .unit = UNIT_PERCENT },
};

/* A model tree, and what it was made from. */
struct model {
	const struct pivot *pivot;
	model_tree tree;
	double step; /* ns; NAN without a critical path */
};

static bool has_modules(const struct pivot *pivot)
{
	EACH(group, pivot->groups) {
		struct group_place place = place_of_group(pivot, group);
		if (place.module && place.part == MODEL_OTHER)
			return true;
	}

	return false;
}

/* Without a graph, as for a digest, the tree has only kernels. */
static void build_tree(struct model *model, struct selection *for_graph)
{
	struct graph_options options = { .needs = has_modules(model->pivot) ? NEEDS_ATTRIBUTIONS : 0 };
	const struct graph *graph = graph_of(for_graph, options);
	struct replay replay = { 0 };

	if (graph) {
		struct scenario unchanged = scenario_new(graph, UNCAPTURED_AS_MEASURED);
		double step = step_of_scenario(&replay, &unchanged, REPLAY_PINNED, for_graph->scope);
		model->step = graph_is_trusted(&graph->quality) ? step : NAN;
		scenario_free(&unchanged);
	}

	model->tree = model_tree_of(model->pivot, graph ? &replay : NULL, for_graph->scope);
	replay_free(&replay);
	analysis_release(graph);
}

/* False if that failed the table. The caller closes it either way. */
static bool model_open(struct model *model, const struct request *request)
{
	struct selection for_graph = selection_fork(request->selection);
	*model = (struct model){
		.pivot = part_pivot_of(request->selection, WORKLOAD_KEYS, request->context->chip, true),
		.step = NAN,
	};

	if (model->pivot) {
		if (request->context->without_replay)
			model->tree = model_tree_of(model->pivot, NULL, &request->query->scope);
		else
			build_tree(model, &for_graph);
		note_pivot_limits(request->table, model->pivot);
	}

	selection_join(request->selection, &for_graph);
	return model->pivot != NULL;
}

static void model_close(struct model *model)
{
	analysis_release(model->pivot);
	free(model->tree.items);
}

static const char *name_of_transfers(struct table *table, const struct model_node *node)
{
	static const char *const names[PURPOSE_COUNT] = {
		[PURPOSE_PART] = N_("other communication"),
		[PURPOSE_PIPELINE] = N_("sends between stages"),
		[PURPOSE_GRADIENTS] = N_("gradient reduction"),
		[PURPOSE_TIED_EMBEDDING] = N_("tied embedding all-reduce"),
		[PURPOSE_PARAMETERS] = N_("parameter gathering"),
	};

	if (is_layer_part(node->part))
		return table_format(table, _("%s communication"), _(model_part_name(node->part)));
	return _(names[node->purpose]);
}

static const char *name_of_node(struct table *table, const struct model_node *node)
{
	switch (node->kind) {
	case NODE_STAGE:
		return node->stage == NONE ? _("model") : table_format(table, _("stage %" PRId64), node->stage);
	case NODE_LAYERS:
		return node->layers < 2 ? _("layers") : table_format(table, _("%" PRId64 " layers"), node->layers);
	case NODE_OPTIMIZER_STEP:
		return _("optimizer step");
	case NODE_MODULE:
		return node->module ? node->module : _("in no module");
	case NODE_TRANSFERS:
		return name_of_transfers(table, node);
	case NODE_KERNELS:
		break;
	}

	return _(model_part_name(node->part));
}

static int64_t time_if_any(double time)
{
	return time > 0 ? rounded(time) : NONE;
}

static void add_row(struct table *table, const struct model *model, const struct model_node *node, bool has_stages)
{
	bool is_root = node->parent == NO_PARENT;
	int64_t depth = is_root ? 0 : table_row(table, node->parent)[TREE_DEPTH].integer + 1;
	union cell *row = table_add_row(table);

	row[TREE_NAME].text = name_of_node(table, node);
	row[TREE_PATH].integer = node - model->tree.items;
	row[TREE_DEPTH].integer = depth;
	row[TREE_FOLDED].integer = !is_root && has_stages;

	row[STAGE].integer = node->stage;
	if (node->kind == NODE_KERNELS || node->kind == NODE_MODULE || node->kind == NODE_TRANSFERS)
		row[PART].text = model_part_name(node->part);
	row[PURPOSE].text = purpose_name(node->purpose);
	row[MODULE].text = node->module;
	row[BY_MODULE].integer = node->kind == NODE_MODULE;

	row[FORWARD].integer = time_if_any(node->times[PASS_FORWARD]);
	row[BACKWARD].integer = time_if_any(node->times[PASS_BACKWARD]);
	row[RECOMPUTE].integer = time_if_any(node->times[PASS_RECOMPUTE]);
	row[TOTAL].integer = rounded(node->total);
	row[PATH].real = 100 * node->path / model->step;
	row[MFU].real = useful_work_pct(&node->work, node->total);
}

static void hide_empty_figures(struct table *table)
{
	for (size_t column = FORWARD; column < COUNT_OF(columns); column++) {
		bool is_empty = true;
		for (size_t row = 0; row < table->row_count; row++)
			is_empty &= cell_is_missing(columns[column].unit, table_cell(table, row, column));
		table->columns.items[column].hidden = is_empty;
	}
}

/* The cursor starts on the part that the heavy stage has most more of, if that shows. */
static void point_at_imbalance(struct table *table, const struct model *model, const struct stage_imbalance *imbalance)
{
	double most = 0;

	EACH(node, model->tree) {
		bool shows = node->kind == NODE_KERNELS && model->tree.items[node->parent].kind == NODE_STAGE;
		if (shows && node->stage == imbalance->heavy && imbalance->excess[node->part] > most) {
			most = imbalance->excess[node->part];
			table->first_row = (size_t)(node - model->tree.items);
		}
	}
}

static void build(const struct request *request)
{
	struct table *table = request->table;
	struct model model;

	if (model_open(&model, request)) {
		struct stage_imbalance imbalance = stage_imbalance_of(model.pivot);
		EACH(node, model.tree)
			add_row(table, &model, node, imbalance.heavy != NONE);
		hide_empty_figures(table);

		struct buffer caption = { 0 };
		if (is_telling(&imbalance)) {
			add_stage_imbalance(&caption, &imbalance, table);
			point_at_imbalance(table, &model, &imbalance);
		}
		table->caption = table_take_text(table, &caption);
	}

	table->has_figures = true;
	table->when_empty = _("No compute kernel ran.");
	model_close(&model);
}

struct call_tree call_tree_of_model(const struct request *request)
{
	struct text_pool *pool = request->context->dataset->pool;
	struct call_tree calls = { 0 };
	struct model model;
	model_open(&model, request);

	uint32_t *numbers = allocate(model.tree.count, sizeof(*numbers));
	EACH(node, model.tree) {
		uint32_t parent = node->parent == NO_PARENT ? NO_NODE : numbers[node->parent];
		uint32_t number = call_tree_child(&calls, parent, intern(pool, name_of_node(request->table, node)));
		numbers[node - model.tree.items] = number;

		calls.nodes.items[number].total += node->total;
		calls.nodes.items[number].self += node->total;
		if (parent != NO_NODE)
			calls.nodes.items[parent].self = fmax(calls.nodes.items[parent].self - node->total, 0);
	}

	free(numbers);
	model_close(&model);
	return calls;
}

static void filter_to_row_calls(struct drill *drill)
{
	const union cell *cells = table_row((struct table *)drill->table, drill->row);
	bool is_of_part = !cells[PURPOSE].text || cells[TREE_DEPTH].integer > 1;

	if (cells[STAGE].integer != NONE)
		drill_into(drill, "stage");
	if (cells[PART].text && is_of_part)
		drill_into(drill, "part");
	if (cells[PURPOSE].text)
		drill_into(drill, "purpose");
	if (cells[BY_MODULE].integer)
		drill_into(drill, "module");
}

/* Kernels lead to their operators, and transfers to their calls. */
static bool open_row(struct drill *drill)
{
	filter_to_row_calls(drill);

	if (table_text_at(drill->table, drill->row, "purpose")) {
		drill->next.view = &kernels_view;
		drill->next.sort = "-duration_us";
	} else {
		drill->next.view = &operators_view;
		drill->next.group_by = "type,pass";
	}
	return true;
}

static struct row_change change_of_row(struct drill *drill)
{
	if (table_text_at(drill->table, drill->row, "purpose"))
		return (struct row_change){ .subject = "network" };

	/* A branch has no part, and would stand for its whole stage. */
	bool is_stage = table_cell(drill->table, drill->row, TREE_DEPTH).integer == 0;
	if (!is_stage && !table_text_at(drill->table, drill->row, "part"))
		return (struct row_change){ 0 };

	return change_of_calls(drill);
}

const struct view model_view = {
	.name = "model",
	.title = N_("Model"),
	.help = N_("The step by embedding, layers, head, loss and optimizer, in each pass and on each stage"),
	.shape = SHAPE_TREE,
	.needs = RECORDS_KERNELS,
	.columns = columns,
	.column_count = COUNT_OF(columns),
	.build = build,
	.open_row = open_row,
	.filter_to_row_calls = filter_to_row_calls,
	.change_of_row = change_of_row,
	.suggests = { .flame_graph = true },
	.flame_subject = { .kind = SUBJECT_MODEL },
};
