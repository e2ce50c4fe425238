/* Stacks as a tree and as a flame graph: a profile's samples, or else the framework's calls. */
#include "analysis/host/host_tree.h"
#include "model/sources.h"
#include "view/cpu/functions.h"
#include "view/outline.h"
#include "view/structure/model.h"

static const struct column columns[] = {
	OUTLINE_COLUMNS,
	{ .id = "total_pct",
	  .title = N_("Total%"),
	  .help = N_("Of all, with what it calls"),
	  .unit = UNIT_PERCENT,
	  .largest_first = true },
	{ .id = "self_pct",
	  .title = N_("Self%"),
	  .help = N_("Without that"),
	  .unit = UNIT_PERCENT,
	  .largest_first = true },
};

/* These number the cells that follow the outline's columns. */
enum { TOTAL_SHARE, SELF_SHARE };

static void fill_shares(union cell *cells, const struct call_node *node, double whole)
{
	cells[TOTAL_SHARE].real = 100 * node->total / whole;
	cells[SELF_SHARE].real = 100 * node->self / whole;
}

static bool has_profiles(const struct selection *selection)
{
	EACH(capture, selection->captures)
		if (source_size(*capture, RECORDS_FRAMES))
			return true;
	return selection->dataset->survey.family == FAMILY_HOST;
}

/* False, having failed the table, if the query has groups or an unknown item. */
static bool check_query(const struct request *request)
{
	const struct query *query = request->query;
	if (!query->group_by && query->subject.kind != SUBJECT_UNRECOGNISED)
		return true;

	table_fail(request->table, OUTCOME_USAGE, _("%s has no groups, and its item is operators, python or model."),
		   query->view->name);
	return false;
}

static struct call_tree tree_of_profile(const struct request *request, struct grouping *grouping)
{
	struct call_tree tree = { 0 };
	struct chosen_profile chosen = explained_profile(request->selection, &request->query->filters);
	if (require_stacks(request->selection, &chosen))
		tree = filtered_function_tree(request, &chosen, grouping);

	records_release(chosen.records);
	return tree;
}

static struct call_tree tree_of_host_calls(struct selection *selection, bool with_python)
{
	struct call_tree tree = { 0 };

	/* The view needs no records, so its selection holds even the captures that cannot be analysed. */
	selection->captures.count = 0;
	if (selection_open(selection))
		call_tree_of_host(&tree, selection, with_python);
	return tree;
}

static struct call_tree tree_of_model(const struct request *request)
{
	request->selection->captures.count = 0;
	if (!selection_open(request->selection))
		return (struct call_tree){ 0 };

	return call_tree_of_model(request);
}

static struct call_tree tree_of_flame(const struct request *request, struct grouping *grouping)
{
	const struct subject *subject = &request->query->subject;
	if (subject->kind == SUBJECT_MODEL)
		return tree_of_model(request);
	if (subject->kind == SUBJECT_HOST_CALLS)
		return tree_of_host_calls(request->selection, subject->with_python);
	if (!has_profiles(request->selection))
		return tree_of_host_calls(request->selection, true);
	return tree_of_profile(request, grouping);
}

typedef struct call_tree tree_maker(const struct request *request, struct grouping *grouping);

static void build_tree(const struct request *request, tree_maker *make_tree)
{
	struct grouping grouping = grouping_start(request);
	struct call_tree tree = { 0 };
	if (check_query(request))
		tree = make_tree(request, &grouping);

	add_outline(request->table, &tree, fill_shares);
	request->table->lead = NULL;
	call_tree_free(&tree);
}

static void build_function_tree(const struct request *request)
{
	build_tree(request, tree_of_profile);
}

static void build_flame(const struct request *request)
{
	build_tree(request, tree_of_flame);
	request->table->flame = true;
}

void drill_to_flame(struct drill *drill)
{
	const struct query *from = drill->from;
	drill->next = (struct query){ .view = &flame_view, .scope = from->scope, .subject = from->view->flame_subject };
	drill_keep_profile(drill);
}

const struct view function_tree_view = {
	.name = "function-tree",
	.title = N_("Function tree"),
	.help = N_("A profile's functions as they call each other"),
	.shape = SHAPE_TREE,
	.useful_records = { RECORDS_FRAMES },
	.columns = columns,
	.column_count = COUNT_OF(columns),
	.keys = profile_keys,
	.key_count = PROFILE_PICKING_KEYS,
	.filters_before_grouping = true,
	.build = build_function_tree,
	.parse_subject = parse_host_calls_subject,
	.suggests = { .flame_graph = true },
};

const struct view flame_view = {
	.name = "flame",
	.title = N_("Flame graph"),
	.help = N_("The same as a flame graph. Without a profile, or with the item operators or python, of the "
		   "framework's calls; with the item model, of the model tree"),
	.shape = SHAPE_TREE,
	.useful_records = { RECORDS_FRAMES, RECORDS_SPANS },
	.columns = columns,
	.column_count = COUNT_OF(columns),
	.keys = profile_keys,
	.key_count = PROFILE_PICKING_KEYS,
	.filters_before_grouping = true,
	.build = build_flame,
	.parse_subject = parse_flame_subject,
	.is_flame_graph = true,
};
