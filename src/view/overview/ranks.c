/* The step split of each rank, and of each of its steps. */
#include <inttypes.h>

#include "base/number.h"
#include "base/sort.h"
#include "base/text.h"
#include "model/roles.h"
#include "view/drill.h"
#include "view/overview/rank_groups.h"
#include "view/row_change.h"
#include "view/topics.h"

/* Both views have the columns up to BAR. */
enum {
	CAPTURE,
	HOST,
	RANK,
	DEVICE,
	PLACE,
	LENGTH = PLACE + PARALLELISM_COUNT,
	PARTS,
	OVERLAPPED = PARTS + PART_COUNT,
	BUBBLE,
	PREPARING,
	SHARES,
	SOURCE = SHARES + PART_COUNT,
	STEP_COUNT,
	OUTLIER,
	PATH,
	BAR,
	SHARED_COUNT,
};

enum { RANK_COUNT = SHARED_COUNT, EP, ROLE, EXCESS, MEMBERS };
enum { STEP = SHARED_COUNT };

static const struct column columns[] = {
#include "view/overview/split_columns.def"
	[RANK_COUNT] = { .id = "ranks",
			 .title = NC_("count", "Ranks"),
			 .help = N_("How many ranks the row adds up"),
			 .unit = UNIT_COUNT },
	[EP] = { .id = "ep",
		 .title = "EP",
		 .help = N_("Place in its expert-parallel group, when grouped by that"),
		 .unit = UNIT_ID },
	[ROLE] = { .id = "role",
		   .title = N_("Role"),
		   .help = N_("The kind of worker, in a job that has several"),
		   .unit = UNIT_TEXT,
		   .term = true },
	[EXCESS] = { .id = "outlier_points",
		     .title = N_("Points"),
		     .help = N_("By how many points it stands out"),
		     .unit = UNIT_PERCENT,
		     .largest_first = true,
		     .hidden = true },
	[MEMBERS] = { .id = "members", .title = N_("Members"), .help = N_("The ranks of a group"), .unit = UNIT_TEXT },
};

static const struct column step_columns[] = {
#include "view/overview/split_columns.def" /* NOLINT(readability-duplicate-include) */
	[STEP] = { .id = "step",
		   .title = N_("Step"),
		   .help = N_("Step number; missing if the job marked none"),
		   .unit = UNIT_ID,
		   .key = true },
};

static void fill_place(union cell *row, const struct split *split)
{
	const struct settings *settings = &split->capture->settings;

	row[CAPTURE].text = split->capture->name;
	row[HOST].text = settings->host;
	row[RANK].integer = split->sum.rank;
	row[DEVICE].integer = split->sum.device;
	for (size_t i = 0; i < PARALLELISM_COUNT; i++)
		row[PLACE + i].integer = settings->place[i];
}

static void fill_times(union cell *row, const struct split *split)
{
	for (size_t part = 0; part < PART_COUNT; part++) {
		row[PARTS + part].integer = split->sum.parts[part];
		if (split->shares[part] != NONE)
			row[SHARES + part].real = (double)split->shares[part] / 100;
	}

	row[LENGTH].integer = scale_rounded(split_length(split), 1, split->step_count);
	row[OVERLAPPED].integer = split->sum.overlapped;
	row[BUBBLE].integer = split->sum.bubble;
	row[PREPARING].integer = split->sum.preparing;
}

/* Gives a text such as "free +7.5", or NULL if no share stands out. */
static const char *outlier_text(struct table *table, const struct split *split)
{
	if (split->outlier == PART_COUNT)
		return NULL;

	return table_format(table, "%s +%.1f", _(part_name(split->outlier)), (double)split->excess / 100);
}

static union cell *add_row(struct table *table, const struct split *split)
{
	union cell *row = table_add_row(table);
	fill_place(row, split);
	fill_times(row, split);

	row[SOURCE].text = split->derived ? "derived" : "reported";
	row[STEP_COUNT].integer = split->step_count;
	row[OUTLIER].text = outlier_text(table, split);
	row[PATH].text = split->path;
	return row;
}

/* Adds the id to those seen. False if it is missing, or was there already. */
static bool add_distinct_id(struct dictionary *seen, int64_t id)
{
	return id != NONE && dictionary_add_new(seen, &id, sizeof(id));
}

/* The ids of the columns that tell the splits' devices apart. */
static const char *identifying_columns(const struct splits *splits)
{
	struct dictionary places = { 0 };
	struct dictionary ranks = { 0 };
	struct dictionary devices = { 0 };
	bool ranks_differ = true;
	bool devices_differ = true;

	EACH(split, splits->list) {
		int64_t place[] = { (int64_t)split->capture->index, split->sum.rank, split->sum.device };
		if (!dictionary_add_new(&places, place, sizeof(place)))
			continue;

		ranks_differ &= add_distinct_id(&ranks, split->sum.rank);
		devices_differ &= add_distinct_id(&devices, split->sum.device);
	}

	size_t place_count = places.keys.count;
	dictionary_free(&places);
	dictionary_free(&ranks);
	dictionary_free(&devices);

	if (ranks_differ)
		return "rank";
	if (devices_differ)
		return "device";
	return place_count > 1 ? "capture rank" : "";
}

/* The id of the column with the time that the topic is about, or "". The topic may be NULL. */
static const char *topic_column(const struct topic *topic)
{
	for (enum part part = 0; part < PART_COUNT; part++)
		if (topic == topic_of_part(part))
			return columns[PARTS + part].id;

	return "";
}

/* Leads with whatever tells the rows apart, and then with the time that the reader came for. */
static void choose_lead(const struct request *request, const struct splits *splits)
{
	struct table *table = request->table;
	const char *identity = identifying_columns(splits);
	const char *bubble = text_equal(request->query->sort, "-bubble_us") ? "bubble_us" : "";
	const char *of_topic = topic_column(request->query->topic);

	table->lead = table_format(table, "%s step %s %s %s", identity, bubble, of_topic, table->lead);
	table->columns.items[CAPTURE].hidden = !list_has(identity, "capture");
}

/* Beside a step's mean length, a sum over steps looks impossible unless it says what it is. */
static void mark_sums(struct table *table, const struct splits *splits)
{
	bool summed = false;
	EACH(split, splits->list)
		summed |= split->step_count > 1;

	table->columns.items[STEP_COUNT].hidden = !summed;
	if (!summed)
		return;

	table->columns.items[LENGTH].title = N_("Mean step");
	for (size_t i = PARTS; i < SHARES; i++)
		table->columns.items[i].title = table_format(table, _("%s sum"), _(columns[i].title));
}

/* A bubble of 0 does not mean that no stage waits. */
static bool has_bubble(const struct splits *splits)
{
	EACH(split, splits->list)
		if (split->sum.bubble > 0)
			return true;

	return false;
}

static void finish_table(const struct request *request, const struct splits *splits)
{
	mark_sums(request->table, splits);
	request->table->columns.items[BUBBLE].hidden = !has_bubble(splits);
}

static union cell *add_rank_row(struct table *table, const struct split *split, const struct roles *roles)
{
	union cell *row = add_row(table, split);
	row[RANK_COUNT].integer = 1;
	if (roles->list.items)
		row[ROLE].text = roles->list.items[split->role].name;
	if (split->outlier != PART_COUNT)
		row[EXCESS].real = (double)split->excess / 100;

	return row;
}

/* `first` starts a group, which ends at `limit` or where the next one starts. */
static void describe_group(const struct request *request, union cell *row, const struct group_member *first,
			   const struct group_member *limit)
{
	static const size_t key_columns[RANK_KEY_STEP] = {
		[RANK_KEY_RANK] = RANK,
		[RANK_KEY_HOST] = HOST,
		[RANK_KEY_PP] = PLACE + PARALLEL_PP,
		[RANK_KEY_DP] = PLACE + PARALLEL_DP,
		[RANK_KEY_TP] = PLACE + PARALLEL_TP,
		[RANK_KEY_EP] = EP,
	};

	row[CAPTURE].text = NULL;
	row[PATH].text = NULL;
	row[DEVICE].integer = NONE;
	row[EP].integer = first->keys[RANK_KEY_EP];
	for (enum rank_key key = 0; key < RANK_KEY_STEP; key++) {
		if (groups_by(request->query, key))
			continue;

		if (key == RANK_KEY_HOST)
			row[HOST].text = NULL;
		else
			row[key_columns[key]].integer = NONE;
	}

	VECTOR(int64_t) ranks = { 0 };
	const struct group_member *member = first;
	do {
		if (member->split->sum.rank != NONE)
			VECTOR_PUSH(ranks, member->split->sum.rank);
	} while (++member < limit && !member->starts_group);

	row[RANK_COUNT].integer = member - first;
	row[MEMBERS].text = rank_list(ranks.items, ranks.count, request->selection->dataset->pool);
	free(ranks.items);
}

static void add_group_rows(const struct request *request, const struct splits *splits, const struct roles *roles)
{
	group_members members = { 0 };
	EACH(split, splits->list)
		VECTOR_PUSH(members, (struct group_member){ .split = split, .layer = NONE });
	arrange_in_groups(&members, request->query);

	struct splits groups = { 0 };
	EACH(member, members) {
		if (member->starts_group)
			VECTOR_PUSH(groups.list, *member->split);
		else if (groups.list.items)
			split_add(&groups.list.items[groups.list.count - 1], member->split);
	}
	splits_mark_outliers(&groups);

	size_t number = 0;
	EACH(member, members)
		if (member->starts_group && groups.list.items) {
			union cell *row = add_rank_row(request->table, &groups.list.items[number++], roles);
			describe_group(request, row, member, members.items + members.count);
		}

	struct table *table = request->table;
	table->lead = table_format(table, "%s ranks %s", request->query->group_by, table->lead);
	finish_table(request, &groups);
	free(groups.list.items);
	free(members.items);
}

static void build_ranks(const struct request *request)
{
	bool is_grouped = !groups_by(request->query, RANK_KEY_RANK) && *request->query->group_by;
	if (is_grouped)
		drop_reruns(request->selection);

	struct splits splits = { 0 };
	if (!splits_collect(&splits, request->selection, GRAIN_DEVICE)) {
		free(splits.list.items);
		return;
	}

	struct roles roles = find_roles(&splits, request->selection->dataset->pool);
	if (!is_grouped) {
		splits_mark_outliers(&splits);
		EACH(split, splits.list)
			add_rank_row(request->table, split, &roles);

		choose_lead(request, &splits);
		finish_table(request, &splits);
		request->table->columns.items[RANK_COUNT].hidden = true;
	} else {
		add_group_rows(request, &splits, &roles);
	}

	free(roles.list.items);
	free(splits.list.items);
}

static void build_steps(const struct request *request)
{
	struct splits splits = { 0 };

	if (splits_collect(&splits, request->selection, GRAIN_STEP)) {
		splits_mark_outliers(&splits);
		EACH(split, splits.list)
			add_row(request->table, split)[STEP].integer = split->sum.id;

		choose_lead(request, &splits);
		finish_table(request, &splits);
	}

	free(splits.list.items);
}

static bool narrow_to_rank(struct drill *drill)
{
	const char *members = table_cell(drill->table, drill->row, MEMBERS).text;
	if (!members) {
		drill_to_rank(drill);
		return true;
	}

	drill->next.scope.ranks = intern(drill->pool, members);
	drill->label = intern_format(drill->pool, _("ranks %s"), members);
	return true;
}

static bool open_rank(struct drill *drill)
{
	bool about_communication = drill->from->topic == &topics[TOPIC_COMMUNICATION];

	narrow_to_rank(drill);
	if (table_cell(drill->table, drill->row, MEMBERS).text)
		drill->next.view = &ranks_view;
	else
		drill->next.view = about_communication ? &collective_calls_view : &steps_view;
	return true;
}

static bool narrow_to_step(struct drill *drill)
{
	int64_t step = table_cell(drill->table, drill->row, STEP).integer;
	if (step == NONE)
		return false;

	drill->next.scope.steps = intern_format(drill->pool, "%" PRId64, step);
	drill->label = intern_format(drill->pool, _("step %" PRId64), step);
	return true;
}

static bool open_step(struct drill *drill)
{
	drill_to_rank(drill);
	const char *rank_label = drill->label;
	bool has_step = narrow_to_step(drill);

	/* The label names the rank, unless the breadcrumb has done so already. */
	bool rank_is_named = drill->from->scope.name != NULL;
	if (has_step && !rank_is_named)
		drill->label = intern_format(drill->pool, "%s, %s", rank_label, drill->label);
	else if (!has_step && rank_is_named)
		drill->label = _("whole capture");

	bool about_free_time = drill->from->topic == &topics[TOPIC_HOST_BOUND];
	drill->next.view = about_free_time ? &gaps_view : &operators_view;
	return true;
}

static const char lead[] =
	"role computing_pct communication_pct free_pct split step_us outlier computing_us communication_us "
	"free_us overlapped_us bubble_us preparing_us device pp dp tp steps source host";

const struct view ranks_view = {
	.name = "ranks",
	.title = N_("Ranks"),
	.help = N_("How each rank's time divides; times are sums over its steps"),
	.needs = RECORDS_STEPS,
	.columns = columns,
	.column_count = COUNT_OF(columns),
	.keys = rank_keys,
	.key_count = RANK_KEY_STEP,
	.default_keys = "rank",
	.keys_make_a_section = true,
	.lead = lead,
	.build = build_ranks,
	.open_row = open_rank,
	.narrow_row = narrow_to_rank,
	.change_of_row = change_of_rank,
};

const struct view steps_view = {
	.name = "steps",
	.title = N_("Steps"),
	.help = N_("How each step of each rank divides"),
	.needs = RECORDS_STEPS,
	.columns = step_columns,
	.column_count = COUNT_OF(step_columns),
	.lead = lead,
	.build = build_steps,
	.open_row = open_step,
	.narrow_row = narrow_to_step,
	.suggests = { .comparing = true },
};
