/* The host's functions from perf, VTune and uProf: the profiles, their functions, and callers and callees. */
#include "view/cpu/functions.h"

#include <math.h>

#include "analysis/cpu/callers.h"
#include "base/number.h"
#include "base/text.h"
#include "view/drill.h"
#include "view/request.h"

/* clang-format off */
#define FUNCTION_COLUMN { .id = "function", .title = N_("Function"), .help = N_("Its symbol"), \
	.unit = UNIT_TEXT, .key = true }
/* clang-format on */

const struct column profile_keys[PROFILE_KEY_COUNT] = {
	[PROFILE_KEY_RUN] = { .id = "run",
			      .title = NC_("file", "Run"),
			      .help = N_("The file. A filter on it or on the event chooses the profile"),
			      .unit = UNIT_TEXT,
			      .key = true },
	[PROFILE_KEY_EVENT] = { .id = "event",
				.title = N_("Event"),
				.help = N_("What was sampled"),
				.unit = UNIT_TEXT,
				.key = true },
	[PROFILE_KEY_THREAD] = { .id = "thread",
				 .title = N_("Thread"),
				 .help = N_("Its name; of folded stacks, the first frame"),
				 .unit = UNIT_TEXT,
				 .key = true },
	[PROFILE_KEY_TID] = { .id = "tid",
			      .title = N_("Thread id"),
			      .help = N_("From perf script"),
			      .unit = UNIT_ID,
			      .key = true },
	[PROFILE_KEY_MODULE] = { .id = "module",
				 .title = N_("Module"),
				 .help = N_("The program or library"),
				 .unit = UNIT_TEXT,
				 .key = true },
	[PROFILE_KEY_FUNCTION] = FUNCTION_COLUMN,
};

/* The context of this file's frame namers. */
struct frame_filter {
	const char *run, *event;
	struct grouping *grouping;
};

/* Fills in the frame's keys, and tells whether they pass the filters. */
static bool admit_frame(const struct frame_filter *filter, const struct stack_frame *frame,
			union cell keys[PROFILE_KEY_COUNT])
{
	keys[PROFILE_KEY_RUN].text = filter->run;
	keys[PROFILE_KEY_EVENT].text = filter->event;
	keys[PROFILE_KEY_THREAD].text = frame->thread;
	keys[PROFILE_KEY_TID].integer = frame->id ? frame->id : NONE;
	keys[PROFILE_KEY_MODULE].text = frame->module;
	keys[PROFILE_KEY_FUNCTION].text = frame->function;

	return grouping_admits(filter->grouping, keys);
}

static const char *name_by_function(void *context, const struct stack_frame *frame)
{
	union cell keys[PROFILE_KEY_COUNT];
	return admit_frame(context, frame, keys) ? frame->function : NULL;
}

/* The dictionary's copy of a group's key never moves, so its address serves as the group's name. */
static const char *name_by_group(void *context, const struct stack_frame *frame)
{
	const struct frame_filter *filter = context;
	union cell keys[PROFILE_KEY_COUNT];
	if (!admit_frame(filter, frame, keys))
		return NULL;

	size_t row = grouping_row(filter->grouping, keys);
	return dictionary_key(&filter->grouping->known, row);
}

/* Takes a name that name_by_group gave. */
static union cell *cells_of_group(const struct grouping *grouping, const char *name)
{
	size_t row = dictionary_find(&grouping->known, name, grouping->chosen * sizeof(union cell));
	return grouping_cells(grouping, row);
}

static struct call_tree filtered_tree(const struct request *request, const struct chosen_profile *chosen,
				      struct grouping *grouping, frame_namer *name)
{
	struct frame_filter filter = {
		.run = run_path(request->selection, chosen->profile->path),
		.event = chosen->profile->event,
		.grouping = grouping,
	};
	return profile_tree(chosen, name, &filter);
}

struct call_tree filtered_function_tree(const struct request *request, const struct chosen_profile *chosen,
					struct grouping *grouping)
{
	return filtered_tree(request, chosen, grouping, name_by_function);
}

void drill_keep_profile(struct drill *drill)
{
	const struct conditions *filters = &drill->from->filters;
	for (size_t i = 0; i < filters->count; i++)
		if (list_has("run event thread tid", filters->items[i].column))
			conditions_add(&drill->next.filters, filters->items[i]);
}

enum { SELF, TOTAL, BAR, SELF_TIME, SELF_EVENTS };

static const struct column columns[] = {
	[SELF] = { .id = "self_pct",
		   .title = N_("Self%"),
		   .help = N_("The share of the profile's samples that fell in it"),
		   .unit = UNIT_PERCENT,
		   .largest_first = true },
	[TOTAL] = { .id = "total_pct",
		    .title = N_("Total%"),
		    .help = N_(
			    "With what it calls, and each sample once. That needs stacks, or a report with children"),
		    .unit = UNIT_PERCENT,
		    .largest_first = true },
	[BAR] = { .id = "bar", .title = "", .help = N_("The self share"), .unit = UNIT_BAR, .parts = { "self_pct" } },
	[SELF_TIME] = { .id = "self_us",
			.title = N_("Self"),
			.help = N_("The CPU time that the self share stands for, where a clock was sampled"),
			.unit = UNIT_TIME,
			.largest_first = true },
	[SELF_EVENTS] = { .id = "self_events",
			  .title = N_("Events"),
			  .help = N_("The events that it stands for, or the samples if they have no periods"),
			  .unit = UNIT_REAL,
			  .mixed = true,
			  .largest_first = true,
			  .hidden = true },
};

static void add_groups(const struct request *request, const struct chosen_profile *chosen, struct grouping *grouping)
{
	struct call_tree tree = filtered_tree(request, chosen, grouping, name_by_group);
	struct call_tree flat = call_tree_flatten(&tree);

	/* A report's totals include each other, so those of several functions do not add up. */
	bool has_totals = chosen->profile->stacks || grouping_has_key(grouping, PROFILE_KEY_FUNCTION);
	EACH(node, flat.nodes) {
		union cell *row = cells_of_group(grouping, node->name);
		row[SELF].real = node->self;
		row[TOTAL].real = has_totals ? node->total : NAN;
		row[SELF_TIME].integer = rounded(node->self / 100 * profile_ns(chosen->profile));
		if (row[SELF_TIME].integer == NONE)
			row[SELF_EVENTS].real = round(node->self / 100 * profile_events(chosen->profile));
	}

	call_tree_free(&tree);
	call_tree_free(&flat);
}

static void build(const struct request *request)
{
	struct chosen_profile chosen = explained_profile(request->selection, &request->query->filters);
	struct grouping grouping = grouping_start(request);

	/* Names are long, so the shares come before the one other key, which by default is the module. */
	if (grouping_has_key(&grouping, PROFILE_KEY_FUNCTION) && grouping.chosen == 2)
		request->table->lead = "function self_pct total_pct";

	if (chosen.records)
		add_groups(request, &chosen, &grouping);
	grouping_finish(&grouping, "-self_pct");
	records_release(chosen.records);
}

/* A group leads to its functions, and a function to its callers. */
static bool open_row(struct drill *drill)
{
	const char *function = table_text_at(drill->table, drill->row, "function");
	if (!function) {
		drill->next.view = &functions_view;
		drill_into_keys(drill);
		return true;
	}

	drill->next.view = &callers_view;
	drill_keep_profile(drill);
	drill->next.subject = subject_named(function);
	drill->label = function;
	return !isnan(table_real_at(drill->table, drill->row, "total_pct"));
}

const struct view functions_view = {
	.name = "functions",
	.title = N_("Functions"),
	.help = N_("Where the host's CPUs spend their time, from one profile by perf, VTune or uProf"),
	.useful_records = { RECORDS_FRAMES },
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
	[RELATION] = { .id = "relation",
		       .title = N_("Relation"),
		       .help = N_("caller, self or callee"),
		       .unit = UNIT_TEXT,
		       .term = true,
		       .key = true },
	[RELATIVE] = FUNCTION_COLUMN,
	[SHARE] = { .id = "share_pct",
		    .title = N_("Share%"),
		    .help = N_("Of the profile. The callers add up to the function's total, and so do the rest"),
		    .unit = UNIT_PERCENT,
		    .largest_first = true },
	[SHARE_BAR] = { .id = "bar",
			.title = "",
			.help = N_("That share"),
			.unit = UNIT_BAR,
			.parts = { "share_pct" } },
};

static void add_relatives(struct table *table, const char *relation, const function_shares *shares,
			  const char *function)
{
	EACH(share, *shares) {
		union cell *row = table_add_row(table);
		row[RELATION].text = share->function == function ? N_("self") : relation;
		row[RELATIVE].text = share->function;
		row[SHARE].real = share->pct;
	}
}

/* The interned name of the function that the query names, or else of the hottest. */
static const char *chosen_function(const struct request *request, const struct chosen_profile *chosen)
{
	struct text_pool *pool = request->context->dataset->pool;
	if (request->query->subject.name)
		return intern(pool, request->query->subject.name);

	struct call_tree functions = profile_functions(chosen);
	const char *hottest = intern(pool, functions.nodes.items[0].name);
	call_tree_free(&functions);
	return hottest;
}

static void add_callers_and_callees(const struct request *request, const struct chosen_profile *chosen,
				    struct grouping *grouping)
{
	const char *function = chosen_function(request, chosen);
	struct call_tree tree = filtered_function_tree(request, chosen, grouping);
	struct function_calls calls = calls_of_function(&tree, function);

	add_relatives(request->table, N_("caller"), &calls.callers, function);
	add_relatives(request->table, N_("callee"), &calls.callees, function);

	function_calls_free(&calls);
	call_tree_free(&tree);
}

static void build_callers(const struct request *request)
{
	struct table *table = request->table;
	struct chosen_profile chosen = explained_profile(request->selection, &request->query->filters);
	struct grouping grouping = grouping_start(request);

	if (request->query->group_by)
		table_fail(table, OUTCOME_USAGE, _("%s has no groups; its keys are only for filters."),
			   request->query->view->name);
	else if (require_stacks(request->selection, &chosen))
		add_callers_and_callees(request, &chosen, &grouping);

	table->when_empty = _("No sample has that function.");
	records_release(chosen.records);
}

static bool open_relative(struct drill *drill)
{
	const char *function = table_text_at(drill->table, drill->row, "function");

	drill_keep_profile(drill);
	drill->next.view = &callers_view;
	drill->next.subject = subject_named(function);
	drill->label = function;
	return function && !text_equal(function, drill->from->subject.name);
}

const struct view callers_view = {
	.name = "callers",
	.title = N_("Callers and callees"),
	.help = N_("Who calls the function that --item names, by default the hottest, and what it calls"),
	.useful_records = { RECORDS_FRAMES },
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
	[PROFILE_RUN] = { .id = "run",
			  .title = NC_("file", "Run"),
			  .help = N_("The file"),
			  .unit = UNIT_TEXT,
			  .key = true },
	[PROFILE_EVENT] = { .id = "event",
			    .title = N_("Event"),
			    .help = N_("What was sampled"),
			    .unit = UNIT_TEXT,
			    .key = true },
	[STACKS] = { .id = "stacks",
		     .title = N_("Stacks"),
		     .help = N_("Whether it has callers and a flame graph"),
		     .unit = UNIT_FLAG },
	[HOTTEST] = { .id = "hottest",
		      .title = N_("Hottest"),
		      .help = N_("The function with the most samples of its own"),
		      .unit = UNIT_TEXT },
	[HOTTEST_SHARE] = { .id = "self_pct",
			    .title = N_("Self%"),
			    .help = N_("Its share"),
			    .unit = UNIT_PERCENT,
			    .largest_first = true },
};

static void add_profile(const struct request *request, const struct chosen_profile *chosen)
{
	struct call_tree functions = profile_functions(chosen);
	const struct call_node *hottest = &functions.nodes.items[0];

	union cell *row = table_add_row(request->table);
	row[PROFILE_RUN].text = run_path(request->selection, chosen->profile->path);
	row[PROFILE_EVENT].text = chosen->profile->event;
	row[STACKS].integer = chosen->profile->stacks;
	row[HOTTEST].text = hottest->name;
	row[HOTTEST_SHARE].real = hottest->self;

	call_tree_free(&functions);
}

static void add_profiles(void *context, const struct capture *capture, const struct records *records)
{
	profiles_vector profiles = profiles_in(records);
	(void)capture;

	for (uint32_t i = 0; i < profiles.count; i++) {
		struct chosen_profile each = { .records = (struct records *)records,
					       .profile = &profiles.items[i],
					       .number = i };
		if (each.profile->whole > 0)
			add_profile(context, &each);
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
	.useful_records = { RECORDS_FRAMES },
	.columns = profile_columns,
	.column_count = COUNT_OF(profile_columns),
	.build = build_profiles,
	.open_row = open_profile,
};
