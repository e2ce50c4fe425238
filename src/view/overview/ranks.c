/* The step split of each rank, or of each group of ranks. */
#include "model/roles.h"
#include "view/drill.h"
#include "view/overview/rank_groups.h"
#include "view/overview/split_rows.h"
#include "view/row_change.h"
#include "view/topics.h"

enum { RANK_COUNT = SHARED_COUNT, EP, ROLE, EXCESS, MEMBERS };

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

static union cell *add_rank_row(struct table *table, const struct split *split, const struct roles *roles)
{
	union cell *row = add_split_row(table, split);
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
	finish_split_table(request, &groups);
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

		choose_split_lead(request, &splits);
		finish_split_table(request, &splits);
		request->table->columns.items[RANK_COUNT].hidden = true;
	} else {
		add_group_rows(request, &splits, &roles);
	}

	free(roles.list.items);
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
	.lead = split_lead,
	.build = build_ranks,
	.open_row = open_rank,
	.narrow_row = narrow_to_rank,
	.change_of_row = change_of_rank,
};
