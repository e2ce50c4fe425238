/* The framework's operators on the host: by name, and as trees. */
#include "analysis/host/call_tree.h"
#include "analysis/host/host_tree.h"
#include "base/number.h"
#include "view/outline.h"
#include "view/query.h"

/* The places of TIME_COLUMNS, counted from the first of them. */
enum { CALLS, TOTAL, SELF };

/* clang-format off */
#define TIME_COLUMNS \
	{ .id = "calls", .title = N_("Calls"), .help = N_("Over all ranks"), \
	  .unit = UNIT_COUNT, .largest_first = true }, \
	{ .id = "total_us", .title = N_("Total"), .help = N_("Host time, with the operators inside it"), \
	  .unit = UNIT_TIME, .largest_first = true }, \
	{ .id = "self_us", .title = N_("Self"), .help = N_("Without those, but with its CANN calls"), \
	  .unit = UNIT_TIME, .largest_first = true }
/* clang-format on */

enum { OPERATOR_NAME, OPERATOR_TIMES };

static const struct column operator_columns[] = {
	{ .id = "name",
	  .title = N_("Name"),
	  .help = N_("The framework's operator or range"),
	  .unit = UNIT_TEXT,
	  .key = true },
	TIME_COLUMNS,
};

static const struct column tree_columns[] = { OUTLINE_COLUMNS, TIME_COLUMNS };

static void fill_times(union cell *cells, const struct call_node *node, double whole)
{
	(void)whole;
	cells[CALLS].integer = rounded(node->calls);
	cells[TOTAL].integer = rounded(node->total);
	cells[SELF].integer = rounded(node->self);
}

/* The caller frees the tree. */
static struct call_tree read_tree(const struct request *request, bool with_python)
{
	struct call_tree tree = { 0 };
	call_tree_of_host(&tree, request->selection, with_python);
	request->table->when_empty = _("No framework operator was recorded; capture with ProfilerActivity.CPU.");
	return tree;
}

static void build_operators(const struct request *request)
{
	struct call_tree tree = read_tree(request, false);
	struct call_tree flat = call_tree_flatten(&tree);

	EACH(node, flat.nodes) {
		union cell *row = table_add_row(request->table);
		row[OPERATOR_NAME].text = node->name;
		fill_times(row + OPERATOR_TIMES, node, 0);
	}
	if (flat.nodes.count)
		table_sort(request->table, "-self_us");

	call_tree_free(&tree);
	call_tree_free(&flat);
}

static void build_tree(const struct request *request, bool with_python)
{
	struct call_tree tree = read_tree(request, with_python);
	add_outline(request->table, &tree, fill_times);
	call_tree_free(&tree);
}

static void build_call_tree(const struct request *request)
{
	build_tree(request, false);
}

static void build_python_tree(const struct request *request)
{
	build_tree(request, true);
}

const struct view host_operators_view = {
	.name = "host-operators",
	.title = N_("Framework operators"),
	.help = N_("The framework's operators by their own time on the host"),
	.needs = RECORDS_SPANS,
	.columns = operator_columns,
	.column_count = COUNT_OF(operator_columns),
	.build = build_operators,
	.flame_subject = { .kind = SUBJECT_HOST_CALLS, .with_python = false },
};

const struct view call_tree_view = {
	.name = "call-tree",
	.title = N_("Call tree"),
	.help = N_("The framework's operators as they call each other"),
	.shape = SHAPE_TREE,
	.needs = RECORDS_SPANS,
	.columns = tree_columns,
	.column_count = COUNT_OF(tree_columns),
	.build = build_call_tree,
	.flame_subject = { .kind = SUBJECT_HOST_CALLS, .with_python = false },
	.suggests = { .flame_graph = true },
};

const struct view python_tree_view = {
	.name = "python-tree",
	.title = N_("Python call tree"),
	.help = N_("The same with the Python frames around them, from with_stack=True"),
	.shape = SHAPE_TREE,
	.needs = RECORDS_SPANS,
	.columns = tree_columns,
	.column_count = COUNT_OF(tree_columns),
	.build = build_python_tree,
	.flame_subject = { .kind = SUBJECT_HOST_CALLS, .with_python = true },
	.suggests = { .flame_graph = true },
};
