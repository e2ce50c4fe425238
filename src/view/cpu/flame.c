/* Stacks as a tree and as a flame graph: a profile's samples, or else the framework's calls. */
#include "analysis/host/host_tree.h"
#include "base/text.h"
#include "model/sources.h"
#include "view/cpu/functions.h"
#include "view/outline.h"

static const struct column columns[] = {
	OUTLINE_COLUMNS,
	{ "total_pct", N_("Total%"), N_("Of all, with what it calls"), UNIT_PERCENT, .largest_first = true },
	{ "self_pct", N_("Self%"), N_("Without that"), UNIT_PERCENT, .largest_first = true },
};

static void fill_shares(union cell *cells, const struct call_node *node, double whole)
{
	cells[0].real = 100 * node->total / whole;
	cells[1].real = 100 * node->self / whole;
}

static bool has_profiles(const struct selection *selection)
{
	EACH(capture, selection->captures)
		if (source_size(*capture, RECORDS_FRAMES))
			return true;
	return selection->dataset->survey.family == FAMILY_HOST;
}

static void build(const struct request *request)
{
	const struct query *query = request->query;
	struct selection *selection = request->selection;
	struct grouping grouping = grouping_start(request);
	struct call_tree tree = { 0 };
	if (query->group_by || (query->item && !list_has("operators python", query->item))) {
		table_fail(request->table, OUTCOME_USAGE, _("%s has no groups, and its item is operators or python."),
			   query->view->name);
	} else if (query->view == &flame_view && (query->item || !has_profiles(selection))) {
		selection->captures.count = 0;
		if (selection_open(selection))
			call_tree_of_host(&tree, selection, !text_equal(query->item, "operators"));
	} else {
		struct chosen_profile chosen = request_profile(request);
		if (require_stacks(request, &chosen))
			tree = profile_tree(&chosen, name_function,
					    &(struct frame_picker){ request, &chosen, &grouping });
		records_release(chosen.records);
	}
	add_outline(request->table, &tree, fill_shares);
	request->table->lead = NULL;
	request->table->flame = query->view == &flame_view;
	call_tree_free(&tree);
}

const struct view function_tree_view = {
	.name = "function-tree",
	.title = N_("Function tree"),
	.help = N_("A profile's functions as they call each other"),
	.shape = SHAPE_TREE,
	.columns = columns,
	.column_count = COUNT_OF(columns),
	.keys = profile_keys,
	.key_count = PROFILE_PICKING_KEYS,
	.picks_keys = true,
	.build = build,
};

const struct view flame_view = {
	.name = "flame",
	.title = N_("Flame graph"),
	.help = N_("The same as a flame graph. Without a profile, or with the item operators or python, of the "
		   "framework's calls"),
	.shape = SHAPE_TREE,
	.columns = columns,
	.column_count = COUNT_OF(columns),
	.keys = profile_keys,
	.key_count = PROFILE_PICKING_KEYS,
	.picks_keys = true,
	.build = build,
};
