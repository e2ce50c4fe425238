/* The host's functions from perf, VTune and uProf: the profiles, each one's functions, and their callers and callees.
 */
#include "view/cpu/functions.h"

#include <math.h>

#include "base/sums.h"
#include "base/text.h"
#include "view/drill.h"
#include "view/grouping.h"
#include "view/request.h"

/* clang-format off */
#define FUNCTION_COLUMN { "function", N_("Function"), N_("Its symbol"), UNIT_TEXT, .key = true }
/* clang-format on */

const struct column profile_keys[PROFILE_KEY_COUNT] = {
	{ "run", NC_("file", "Run"), N_("The file. A filter on it or on the event chooses the profile"), UNIT_TEXT,
	  .key = true },
	{ "event", N_("Event"), N_("What was sampled"), UNIT_TEXT, .key = true },
	{ "thread", N_("Thread"), N_("Its name; of folded stacks, the first frame"), UNIT_TEXT, .key = true },
	{ "tid", N_("Thread id"), N_("From perf script"), UNIT_ID, .key = true },
	{ "module", N_("Module"), N_("The program or library"), UNIT_TEXT, .key = true },
	FUNCTION_COLUMN,
};

struct chosen_profile request_profile(const struct request *request)
{
	struct chosen_profile chosen = choose_profile(request->selection, &request->query->filters);
	struct table *table = request->table;
	if (chosen.records && chosen.others)
		table->caption = table_format(table, _("Of %s%s%s; the view profiles lists the others."),
					      chosen.profile->event ? chosen.profile->event : "",
					      chosen.profile->event ? _(" in ") : "",
					      run_path(request->selection, chosen.profile->path));
	if (chosen.records && chosen.others)
		notes_add(&table->notes, SEVERITY_INFO, chosen.profile->path,
			  _("is the profile shown; --filter run=FILE or event=NAME chooses another"));
	return chosen;
}

static void give_frame_keys(const struct request *request, const struct chosen_profile *chosen,
			    const struct stack_frame *frame, union cell keys[PROFILE_KEY_COUNT])
{
	keys[0].text = run_path(request->selection, chosen->profile->path);
	keys[1].text = chosen->profile->event;
	keys[2].text = frame->thread;
	keys[3].integer = frame->id ? frame->id : NONE;
	keys[4].text = frame->module;
	keys[5].text = frame->function;
}

bool require_stacks(const struct request *request, const struct chosen_profile *chosen)
{
	if (chosen->records && !chosen->profile->stacks)
		table_fail(request->table, OUTCOME_NO_DATA,
			   _("%s gives no stacks. They come from perf script after perf record -g, and not from perf "
			     "report; or from VTune's top-down report."),
			   run_path(request->selection, chosen->profile->path));
	return chosen->records && chosen->profile->stacks;
}

void drill_keep_profile(struct drill *drill)
{
	const struct conditions *filters = &drill->from->filters;
	for (size_t i = 0; i < filters->count; i++)
		if (list_has("run event thread tid", filters->items[i].column))
			conditions_add(&drill->next.filters, filters->items[i]);
}

enum { SELF, TOTAL, BAR };

static const struct column columns[] = {
	[SELF] = { "self_pct", N_("Self%"), N_("The share of the profile's samples that fell in it"), UNIT_PERCENT,
		   .largest_first = true },
	[TOTAL] = { "total_pct", N_("Total%"),
		    N_("With what it calls, and each sample once. That needs stacks, or a report with children"),
		    UNIT_PERCENT, .largest_first = true },
	[BAR] = { "bar", "", N_("The self share"), UNIT_BAR, .parts = { "self_pct" } },
};

struct run {
	const struct request *request;
	struct chosen_profile chosen;
	struct grouping grouping;
};

/* A group's key never moves, and so serves as its name. */
static const char *name_group(void *context, const struct stack_frame *frame)
{
	struct run *run = context;
	union cell keys[PROFILE_KEY_COUNT];
	give_frame_keys(run->request, &run->chosen, frame, keys);
	return grouping_admits(&run->grouping, keys) ?
		       dictionary_key(&run->grouping.known, grouping_row(&run->grouping, keys)) :
		       NULL;
}

static void build(const struct request *request)
{
	struct run run = { request, request_profile(request), grouping_start(request) };
	if (run.grouping.places[PROFILE_KEY_COUNT - 1] != NO_COLUMN && run.grouping.chosen == 2)
		request->table->lead = "function self_pct total_pct";
	struct call_tree tree = run.chosen.records ? profile_tree(&run.chosen, name_group, &run) :
						     (struct call_tree){ 0 },
			 flat = call_tree_flatten(&tree);
	/* A report's totals include each other, so those of several functions do not add up. */
	bool adds = run.chosen.records &&
		    (run.chosen.profile->stacks || run.grouping.places[PROFILE_KEY_COUNT - 1] != NO_COLUMN);
	EACH(node, flat.nodes) {
		union cell *row =
			grouping_cells(&run.grouping, dictionary_find(&run.grouping.known, node->name,
								      run.grouping.chosen * sizeof(union cell)));
		row[SELF].real = node->self;
		row[TOTAL].real = adds ? node->total : NAN;
	}
	grouping_finish(&run.grouping, "-self_pct");
	call_tree_free(&tree);
	call_tree_free(&flat);
	records_release(run.chosen.records);
}

static bool open_row(struct drill *drill)
{
	const char *function = table_text_at(drill->table, drill->row, "function");
	drill->next.view = function ? &callers_view : &functions_view;
	if (!function) {
		drill_into_keys(drill);
		return true;
	}
	drill_keep_profile(drill);
	drill->next.subject = subject_named(function);
	drill->label = function;
	return !isnan(table_real_at(drill->table, drill->row, "total_pct"));
}

const struct view functions_view = {
	.name = "functions",
	.title = N_("Functions"),
	.help = N_("Where the host's CPUs spend their time, from one profile by perf, VTune or uProf"),
	.columns = columns,
	.column_count = COUNT_OF(columns),
	.keys = profile_keys,
	.key_count = PROFILE_KEY_COUNT,
	.default_keys = "function,module",
	.filters_before_grouping = true,
	.build = build,
	.open_row = open_row,
	.suggests = { .flame_graph = true },
};

enum { RELATION, RELATIVE, SHARE, SHARE_BAR };

static const struct column caller_columns[] = {
	[RELATION] = { "relation", N_("Relation"), N_("caller, self or callee"), UNIT_TEXT, .term = true, .key = true },
	[RELATIVE] = FUNCTION_COLUMN,
	[SHARE] = { "share_pct", N_("Share%"),
		    N_("Of the profile. The callers add up to the function's total, and so do the rest"), UNIT_PERCENT,
		    .largest_first = true },
	[SHARE_BAR] = { "bar", "", N_("That share"), UNIT_BAR, .parts = { "share_pct" } },
};

const char *name_function(void *context, const struct stack_frame *frame)
{
	const struct frame_picker *picker = context;
	union cell keys[PROFILE_KEY_COUNT];
	give_frame_keys(picker->request, picker->chosen, frame, keys);
	return grouping_admits(picker->grouping, keys) ? frame->function : NULL;
}

static void add_relatives(struct table *table, const char *relation, struct sums *sums, const char *function)
{
	struct keyed *order = sums_in_order(sums);
	for (size_t i = 0; i < sums->totals.count; i++) {
		union cell *row = table_add_row(table);
		row[RELATIVE].text = sums_text(sums, order[i].index);
		row[RELATION].text = row[RELATIVE].text == function ? N_("self") : relation;
		row[SHARE].real = sums->totals.items[order[i].index] / 1e6;
	}
	free(order);
	sums_free(sums);
}

/* With recursion, a sample's caller is that of the outermost call, and its callee that of the innermost. */
static void relate(struct table *table, const struct call_tree *tree, const char *function)
{
	const char **callees = allocate(tree->nodes.count, sizeof(*callees));
	struct sums callers = { 0 }, called = { 0 };
	for (size_t i = 0; i < tree->nodes.count; i++) {
		const struct call_node *node = &tree->nodes.items[i];
		const char *outer = node->parent == NO_NODE ? NULL : callees[node->parent];
		callees[i] = node->name == function || outer == function ? node->name : outer;
		if (callees[i] && !outer)
			*sum_for(&callers, node->parent == NO_NODE ? NULL : tree->nodes.items[node->parent].name) +=
				node->total * 1e6;
		if (callees[i] && node->self)
			*sum_for(&called, callees[i]) += node->self * 1e6;
	}
	add_relatives(table, N_("caller"), &callers, function);
	add_relatives(table, N_("callee"), &called, function);
	free(callees);
}

static void build_callers(const struct request *request)
{
	struct table *table = request->table;
	struct chosen_profile chosen = request_profile(request);
	struct grouping grouping = grouping_start(request);
	if (request->query->group_by) {
		table_fail(table, OUTCOME_USAGE, _("%s has no groups; its keys are only for filters."),
			   request->query->view->name);
	} else if (require_stacks(request, &chosen)) {
		struct call_tree tree = profile_tree(&chosen, name_function,
						     &(struct frame_picker){ request, &chosen, &grouping }),
				 flat = profile_functions(&chosen);
		const char *function = request->query->subject.name;
		if (!function)
			function = flat.nodes.items[0].name;
		relate(table, &tree, intern(request->context->dataset->pool, function));
		call_tree_free(&tree);
		call_tree_free(&flat);
	}
	table->when_empty = _("No sample has that function.");
	records_release(chosen.records);
}

static bool open_relative(struct drill *drill)
{
	drill_keep_profile(drill);
	drill->next.view = &callers_view;
	drill->label = table_text_at(drill->table, drill->row, "function");
	drill->next.subject = subject_named(drill->label);
	return drill->label && !text_equal(drill->label, drill->from->subject.name);
}

const struct view callers_view = {
	.name = "callers",
	.title = N_("Callers and callees"),
	.help = N_("Who calls the function that --item names, by default the hottest, and what it calls"),
	.columns = caller_columns,
	.column_count = COUNT_OF(caller_columns),
	.keys = profile_keys,
	.key_count = PROFILE_PICKING_KEYS,
	.filters_before_grouping = true,
	.build = build_callers,
	.open_row = open_relative,
	.parse_subject = parse_name_subject,
	.suggests = { .flame_graph = true },
};

enum { PROFILE_RUN, PROFILE_EVENT, STACKS, HOTTEST, HOTTEST_SHARE };

static const struct column profile_columns[] = {
	[PROFILE_RUN] = { "run", NC_("file", "Run"), N_("The file"), UNIT_TEXT, .key = true },
	[PROFILE_EVENT] = { "event", N_("Event"), N_("What was sampled"), UNIT_TEXT, .key = true },
	[STACKS] = { "stacks", N_("Stacks"), N_("Whether it has callers and a flame graph"), UNIT_FLAG },
	[HOTTEST] = { "hottest", N_("Hottest"), N_("The function with the most samples of its own"), UNIT_TEXT },
	[HOTTEST_SHARE] = { "self_pct", N_("Self%"), N_("Its share"), UNIT_PERCENT, .largest_first = true },
};

static void add_profiles(void *context, const struct capture *capture, const struct records *records)
{
	const struct request *request = context;
	(void)capture;
	EACH(profile, profiles_in(records)) {
		if (!(profile->whole > 0))
			continue;
		struct call_tree flat = profile_functions(&(struct chosen_profile){
			(struct records *)records, profile, (uint32_t)(profile - profiles_in(records).items) });
		union cell *row = table_add_row(request->table);
		row[PROFILE_RUN].text = run_path(request->selection, profile->path);
		row[PROFILE_EVENT].text = profile->event;
		row[STACKS].integer = profile->stacks;
		row[HOTTEST].text = flat.nodes.items[0].name;
		row[HOTTEST_SHARE].real = flat.nodes.items[0].self;
		call_tree_free(&flat);
	}
}

static void build_profiles(const struct request *request)
{
	request_visit_holders(request, RECORDS_FRAMES, add_profiles);
	request->table->when_empty = _("The files have no samples of functions.");
}

static bool open_profile(struct drill *drill)
{
	drill_into(drill, "run");
	drill_into(drill, "event");
	drill->next.view = &functions_view;
	return true;
}

const struct view profiles_view = {
	.name = "profiles",
	.title = N_("Profiles"),
	.help = N_("Each file and event that has samples of the host's functions"),
	.columns = profile_columns,
	.column_count = COUNT_OF(profile_columns),
	.build = build_profiles,
	.open_row = open_profile,
};
