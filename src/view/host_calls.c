/* Where the host's time goes: CANN's calls, and the framework's operators flat and as a tree. */
#include "analysis/call_tree.h"
#include "base/number.h"
#include "view/grouping.h"
#include "view/outline.h"
#include "view/query.h"

static const struct column api_keys[] = {
	{ "level", N_("Level"),
	  N_("acl, model, node, hccl or runtime. Levels nest, so their times must not be added up"), UNIT_TEXT,
	  .key = true },
	{ "name", N_("Name"), N_("The CANN function"), UNIT_TEXT, .key = true },
	{ "rank", N_("Rank"), N_("Global rank"), UNIT_ID, .key = true },
};

enum { CALLS, TOTAL, MEAN, LONGEST };

static const struct column api_columns[] = {
	[CALLS] = { "calls", N_("Calls"), N_("Over all ranks"), UNIT_COUNT, .largest_first = true },
	[TOTAL] = { "total_us", N_("Total"), N_("With the calls inside it"), UNIT_TIME, .largest_first = true },
	[MEAN] = { "mean_us", N_("Mean"), N_("Of one call"), UNIT_TIME, .largest_first = true },
	[LONGEST] = { "max_us", N_("Max"), N_("The longest call"), UNIT_TIME, .largest_first = true },
};

static void add_totals(void *context, const struct capture *capture, const struct records *records)
{
	struct grouping *grouping = context;
	EACH(total, records->api_totals) {
		size_t number = grouping_row(
			grouping,
			(union cell[]){ { total->level }, { total->name }, { .integer = capture->settings.rank } });
		union cell *row = grouping_cells(grouping, number);
		row[CALLS].integer = MAX(row[CALLS].integer, 0) + total->calls;
		row[TOTAL].integer = MAX(row[TOTAL].integer, 0) + total->total;
		row[MEAN].integer = scale_rounded(row[TOTAL].integer, 1, row[CALLS].integer);
		row[LONGEST].integer = MAX(row[LONGEST].integer, total->longest);
	}
}

static void build_api(const struct request *request)
{
	struct table *table = request->table;
	struct grouping grouping = grouping_start(request);
	selection_keep_newest(request->selection, RECORDS_API_TOTALS);
	if (grouping.places[0] == NO_COLUMN)
		table_fail(table, OUTCOME_USAGE,
			   _("Levels nest and cannot be added up, so the keys must include level."));
	else
		selection_visit(request->selection, RECORDS_API_TOTALS, add_totals, &grouping);
	if (request->query->scope.steps)
		notes_add(&table->notes, SEVERITY_WARNING, NULL,
			  _("CANN calls are totals of the whole capture, whatever the steps chosen"));
	table->caption = _("Levels nest: an acl call's time includes that of its runtime calls.");
	table->when_empty = _("No CANN call was recorded; capture with profiler_level=Level1.");
	grouping_finish(&grouping, "-total_us");
}

const struct view host_api_view = {
	.name = "host-api",
	.title = N_("CANN calls"),
	.help = N_("CANN's calls on the host, or CUDA's, by level and name"),
	.needs = RECORDS_API_TOTALS,
	.columns = api_columns,
	.column_count = COUNT_OF(api_columns),
	.keys = api_keys,
	.key_count = COUNT_OF(api_keys),
	.default_keys = "level,name",
	.build = build_api,
};

/* clang-format off */
#define TIME_COLUMNS \
	{ "calls", N_("Calls"), N_("Over all ranks"), UNIT_COUNT, .largest_first = true }, \
	{ "total_us", N_("Total"), N_("Host time, with the operators inside it"), UNIT_TIME, .largest_first = true }, \
	{ "self_us", N_("Self"), N_("Without those, but with its CANN calls"), UNIT_TIME, .largest_first = true }
/* clang-format on */

static const struct column operator_columns[] = {
	{ "name", N_("Name"), N_("The framework's operator or range"), UNIT_TEXT, .key = true },
	TIME_COLUMNS,
};

static const struct column tree_columns[] = { OUTLINE_COLUMNS, TIME_COLUMNS };

static void fill_times(union cell *cells, const struct call_node *node, double whole)
{
	(void)whole;
	cells[0].integer = rounded(node->calls);
	cells[1].integer = rounded(node->total);
	cells[2].integer = rounded(node->self);
}

static void build_operators(const struct request *request)
{
	const struct view *view = request->query->view;
	struct call_tree tree = { 0 }, flat = { 0 };
	call_tree_of_host(&tree, request->selection, view == &python_tree_view);
	request->table->when_empty = _("No framework operator was recorded; capture with ProfilerActivity.CPU.");
	if (view->shape == SHAPE_TREE)
		add_outline(request->table, &tree, fill_times);
	else
		flat = call_tree_flatten(&tree);
	EACH(node, flat.nodes) {
		union cell *row = table_add_row(request->table);
		row[0].text = node->name;
		fill_times(row + 1, node, 0);
	}
	if (flat.nodes.count)
		table_sort(request->table, "-self_us");
	call_tree_free(&tree);
	call_tree_free(&flat);
}

const struct view host_operators_view = {
	.name = "host-operators",
	.title = N_("Framework operators"),
	.help = N_("The framework's operators by their own time on the host"),
	.needs = RECORDS_SPANS,
	.columns = operator_columns,
	.column_count = COUNT_OF(operator_columns),
	.build = build_operators,
};

const struct view call_tree_view = {
	.name = "call-tree",
	.title = N_("Call tree"),
	.help = N_("The framework's operators as they call each other"),
	.shape = SHAPE_TREE,
	.needs = RECORDS_SPANS,
	.columns = tree_columns,
	.column_count = COUNT_OF(tree_columns),
	.build = build_operators,
};

const struct view python_tree_view = {
	.name = "python-tree",
	.title = N_("Python call tree"),
	.help = N_("The same with the Python frames around them, from with_stack=True"),
	.shape = SHAPE_TREE,
	.needs = RECORDS_SPANS,
	.columns = tree_columns,
	.column_count = COUNT_OF(tree_columns),
	.build = build_operators,
};
