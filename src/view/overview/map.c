/* Every rank as one cell, laid out by host, by its place in the job, or step by step or layer by layer. */
#include <inttypes.h>

#include "analysis/operators/pivot.h"
#include "base/number.h"
#include "model/roles.h"
#include "view/drill.h"
#include "view/overview/rank_groups.h"
#include "view/request.h"
#include "view/row_change.h"

enum {
	GROUP = PLACE_COLUMN_COUNT,
	HOST,
	STEP,
	LAYER,
	LENGTH,
	PARTS,
	SHARES = PARTS + PART_COUNT,
	OUTLIER = SHARES + PART_COUNT,
	LINE,
	CELL
};

static const struct column columns[] = {
	PLACE_COLUMNS,
	[GROUP] = { .id = "group",
		    .title = N_("Group"),
		    .help = N_("Its values of the keys that lay the map out"),
		    .unit = UNIT_TEXT,
		    .key = true },
	[HOST] = { .id = "host",
		   .title = N_("Host"),
		   .help = N_("Host name, where the capture tells"),
		   .unit = UNIT_TEXT },
	[STEP] = { .id = "step",
		   .title = N_("Step"),
		   .help = N_("Only in a map by step"),
		   .unit = UNIT_ID,
		   .hidden = true },
	[LAYER] = { .id = "layer",
		    .title = N_("Layer"),
		    .help = N_("Only in a map by layer, which has only the time of kernels that do not communicate"),
		    .unit = UNIT_ID,
		    .hidden = true },
	[LENGTH] = { .id = "step_us",
		     .title = N_("Step len"),
		     .help = N_("Mean length of a step"),
		     .unit = UNIT_TIME,
		     .largest_first = true },
	[PARTS + PART_COMPUTING] = { .id = "computing_us",
				     .title = N_("Computing"),
				     .help = N_("Time a step in which a compute kernel ran"),
				     .unit = UNIT_TIME,
				     .largest_first = true },
	[PARTS + PART_COMMUNICATION] = { .id = "communication_us",
					 .title = N_("Exposed"),
					 .help = N_("Communication a step that no computing hid"),
					 .unit = UNIT_TIME,
					 .largest_first = true },
	[PARTS + PART_FREE] = { .id = "free_us",
				.title = N_("Free"),
				.help = N_("Time a step with neither"),
				.unit = UNIT_TIME,
				.largest_first = true },
	[SHARES + PART_COMPUTING] = { .id = "computing_pct",
				      .title = N_("Comp%"),
				      .help = N_("Computing as a share of the step"),
				      .unit = UNIT_PERCENT,
				      .largest_first = true },
	[SHARES + PART_COMMUNICATION] = { .id = "communication_pct",
					  .title = N_("Comm%"),
					  .help = N_("Exposed communication as a share of the step"),
					  .unit = UNIT_PERCENT,
					  .largest_first = true },
	[SHARES + PART_FREE] = { .id = "free_pct",
				 .title = N_("Free%"),
				 .help = N_("Free time as a share of the step"),
				 .unit = UNIT_PERCENT,
				 .largest_first = true },
	[OUTLIER] = { .id = "outlier",
		      .title = N_("Stands out"),
		      .help = N_("The share that is at least 5 points above the median of its pipeline stage"),
		      .unit = UNIT_TEXT,
		      .term = true,
		      .alerts = true },
	[LINE] = { .id = "group_number",
		   .title = N_("Group no."),
		   .help = N_("The group's place on the map, from 0"),
		   .unit = UNIT_ID,
		   .hidden = true },
	[CELL] = { .id = "cell",
		   .title = N_("Cell"),
		   .help = N_("The rank's place in its group, from 0"),
		   .unit = UNIT_ID,
		   .hidden = true },
};

static void fill_times(union cell *row, const struct group_member *member)
{
	const struct split *split = member->split;
	if (member->layer != NONE) {
		row[PARTS + PART_COMPUTING].integer = scale_rounded(member->layer_time, 1, split->step_count);
		return;
	}

	row[LENGTH].integer = scale_rounded(split_length(split), 1, split->step_count);
	for (size_t part = 0; part < PART_COUNT; part++) {
		row[PARTS + part].integer = scale_rounded(split->sum.parts[part], 1, split->step_count);
		if (split->shares[part] != NONE)
			row[SHARES + part].real = (double)split->shares[part] / 100;
	}
	if (split->outlier != PART_COUNT)
		row[OUTLIER].text = part_name(split->outlier);
}

static void add_rows(const struct request *request, group_members members, const struct roles *roles)
{
	struct table *table = request->table;
	const char *group = NULL;
	int64_t line = -1;
	int64_t cell = 0;

	EACH(member, members) {
		if (member->starts_group) {
			struct buffer name = { 0 };
			if (roles->list.items)
				buffer_add(&name, roles->list.items[member->split->role].name);
			add_group_name(&name, member, request->query);
			group = table_take_text(table, &name);
			line++;
			cell = 0;
		}

		const struct split *split = member->split;
		union cell *row = table_add_row(table);
		row[PLACE_CAPTURE].text = split->capture->name;
		row[PLACE_RANK].integer = split->sum.rank;
		row[PLACE_DEVICE].integer = split->sum.device;
		row[GROUP].text = group;
		row[HOST].text = split->capture->settings.host;
		row[STEP].integer = split->sum.id;
		row[LAYER].integer = member->layer;
		row[LINE].integer = line;
		row[CELL].integer = cell++;
		fill_times(row, member);
	}
}

/* Layers are inferred from the kernels, so that no trace is read. False if that failed the table. */
static bool add_layer_members(group_members *members, const struct request *request, const struct splits *splits)
{
	/* A kernel that communicates also waits, which would level the ranks. */
	struct conditions filters = {
		.items = { { .column = "category", .relation = RELATION_UNEQUAL, .value = "fused-communication" } },
		.count = 1
	};
	struct pivot_request wanted = { .keys = "rank,layer", .conditions = &filters, .without_host = true };
	const struct pivot *pivot = pivot_of(request->selection, wanted);
	if (!pivot)
		return false;

	struct dictionary ranks = { 0 };
	const struct split **split_of = allocate(splits->list.count, sizeof(const struct split *));
	EACH(split, splits->list)
		split_of[dictionary_add(&ranks, &split->sum.rank, sizeof(int64_t))] = split;

	EACH(group, pivot->groups) {
		size_t number = dictionary_find(&ranks, &group->keys[0].integer, sizeof(int64_t));
		struct group_member member = { .layer = group->keys[1].integer, .layer_time = group->tally.total };
		if (number == NOT_FOUND || member.layer == NONE)
			continue;

		member.split = split_of[number];
		VECTOR_PUSH(*members, member);
	}

	request->table->when_empty = _("No block of kernels repeats inside a step.");
	free(split_of);
	dictionary_free(&ranks);
	analysis_release(pivot);
	return true;
}

/* The map opens on free time if a rank stands out more in that than any does in computing. */
static const char *first_order(const struct request *request, const struct splits *splits)
{
	int64_t most[PART_COUNT + 1] = { 0 };
	EACH(split, splits->list)
		most[split->outlier] = MAX(most[split->outlier], split->excess);

	bool idles = most[PART_FREE] > most[PART_COMPUTING] && !groups_by(request->query, RANK_KEY_LAYER);
	return idles ? "-free_us" : "-computing_us";
}

static void build_from_splits(const struct request *request, struct splits *splits, const struct roles *roles)
{
	group_members members = { 0 };
	splits_mark_outliers(splits);

	if (!groups_by(request->query, RANK_KEY_LAYER)) {
		EACH(split, splits->list)
			VECTOR_PUSH(members, (struct group_member){ .split = split, .layer = NONE });
	} else if (!add_layer_members(&members, request, splits)) {
		return;
	}

	arrange_in_groups(&members, request->query);
	add_rows(request, members, roles);
	free(members.items);

	struct table *table = request->table;
	const struct selection *selection = request->selection;
	table->columns.items[PLACE_CAPTURE].hidden =
		ranks_tell_apart(selection->captures.items, selection->captures.count);
	table->columns.items[HOST].hidden = groups_by(request->query, RANK_KEY_HOST);
	table->plot = (struct plot){ .x = "cell", .y = "group_number", .series = "group", .is_rank_map = true };
	table_sort(table, first_order(request, splits));
}

static void build(const struct request *request)
{
	bool by_step = groups_by(request->query, RANK_KEY_STEP);
	if (by_step && groups_by(request->query, RANK_KEY_LAYER)) {
		table_fail(request->table, OUTCOME_USAGE,
			   _("A map is by step or by layer; --step picks the step for one by layer."));
		return;
	}

	struct splits splits = { .by_iteration = true };
	drop_reruns(request->selection);
	if (splits_collect(&splits, request->selection, by_step ? GRAIN_STEP : GRAIN_DEVICE)) {
		struct roles roles = find_roles(&splits, request->selection->dataset->pool);
		build_from_splits(request, &splits, &roles);
		free(roles.list.items);
	}

	free(splits.list.items);
}

static bool narrow_to_cell(struct drill *drill)
{
	drill_to_rank(drill);

	int64_t step = table_cell(drill->table, drill->row, STEP).integer;
	if (step != NONE) {
		drill->next.scope.steps = intern_format(drill->pool, "%" PRId64, step);
		drill->label = intern_format(drill->pool, _("%s, step %" PRId64), drill->label, step);
	}
	return true;
}

static bool open_cell(struct drill *drill)
{
	bool has_layer = table_cell(drill->table, drill->row, LAYER).integer != NONE;
	narrow_to_cell(drill);

	if (has_layer)
		drill_into(drill, "layer");
	drill->next.view = has_layer || drill->next.scope.steps ? &operators_view : &steps_view;
	return true;
}

const struct view map_view = {
	.name = "map",
	.title = N_("Cluster map"),
	.help = N_("A cell for each rank, as high as its value in the sorted column; times are means over its steps"),
	.needs = RECORDS_STEPS,
	.columns = columns,
	.column_count = COUNT_OF(columns),
	.lead = "rank group computing_us communication_us free_us step_us outlier",
	.keys = rank_keys + RANK_KEY_HOST,
	.key_count = RANK_KEY_COUNT - RANK_KEY_HOST,
	.default_keys = "host",
	.keys_make_a_section = true,
	.titled_with_keys = true,
	.build = build,
	.open_row = open_cell,
	.narrow_row = narrow_to_cell,
	.change_of_row = change_of_rank,
};
