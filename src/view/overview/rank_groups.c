#include "view/overview/rank_groups.h"

#include <inttypes.h>

#include "base/sort.h"
#include "base/text.h"
#include "model/calls/model_fields.h"

const struct column rank_keys[RANK_KEY_COUNT] = {
	[RANK_KEY_RANK] = { .id = "rank", .title = N_("Rank"), .help = N_("Global rank"), .unit = UNIT_ID },
	[RANK_KEY_HOST] = { .id = "host",
			    .title = N_("Host"),
			    .help = N_("Host name, where the capture tells"),
			    .unit = UNIT_TEXT },
	[RANK_KEY_PP] = { .id = "pp", .title = N_("PP"), .help = N_("Pipeline stage"), .unit = UNIT_ID },
	[RANK_KEY_DP] = { .id = "dp",
			  .title = N_("DP"),
			  .help = N_("Place in its data-parallel group"),
			  .unit = UNIT_ID },
	[RANK_KEY_TP] = { .id = "tp",
			  .title = N_("TP"),
			  .help = N_("Place in its tensor-parallel group"),
			  .unit = UNIT_ID },
	[RANK_KEY_EP] = { .id = "ep",
			  .title = "EP",
			  .help = N_("Place in its expert-parallel group"),
			  .unit = UNIT_ID },
	[RANK_KEY_STEP] = { .id = "step",
			    .title = N_("Step"),
			    .help = N_("Step number; missing if the job marked none"),
			    .unit = UNIT_ID },
	[RANK_KEY_LAYER] = { LAYER_FIELDS },
};

bool groups_by(const struct query *query, enum rank_key key)
{
	const char *chosen = query->group_by ? query->group_by : query->view->default_keys;

	return chosen && list_has(chosen, rank_keys[key].id);
}

/* MindSpeed names the group "exp". */
static int64_t expert_place(const struct split *split)
{
	struct communicators groups = split->capture->settings.groups;

	for (size_t i = 0; i < groups.count; i++) {
		const struct communicator *group = &groups.items[i];
		if (!text_equal(group->name, "ep") && !text_equal(group->name, "exp"))
			continue;

		for (size_t place = 0; place < group->size; place++)
			if (group->members[place] == split->sum.rank)
				return (int64_t)place;
	}

	return NONE;
}

static void sort_by_key(group_members *members, enum rank_key key)
{
	struct keyed *order = allocate(members->count, sizeof(*order));
	for (size_t i = 0; i < members->count; i++) {
		const struct group_member *member = &members->items[i];
		int64_t value = key == RANK_KEY_COUNT ? (int64_t)member->split->role : member->keys[key];
		order[i] = (struct keyed){ .key = value, .index = i };
	}

	sort_keyed(order, members->count);
	VECTOR_REORDER(*members, order);
	free(order);
}

static void set_keys(group_members *members)
{
	EACH(member, *members) {
		const struct split *split = member->split;
		const int64_t *place = split->capture->settings.place;

		member->keys[RANK_KEY_RANK] = split->sum.rank;
		member->keys[RANK_KEY_PP] = place[PARALLEL_PP];
		member->keys[RANK_KEY_DP] = place[PARALLEL_DP];
		member->keys[RANK_KEY_TP] = place[PARALLEL_TP];
		member->keys[RANK_KEY_EP] = expert_place(split);
		member->keys[RANK_KEY_STEP] = split->sum.id;
		member->keys[RANK_KEY_LAYER] = member->layer;
	}
	sort_by_key(members, RANK_KEY_RANK);

	struct dictionary hosts = { 0 };
	EACH(member, *members) {
		const char *host = member->split->capture->settings.host;
		member->keys[RANK_KEY_HOST] = host ? (int64_t)dictionary_add(&hosts, host, strlen(host)) : NONE;
	}
	dictionary_free(&hosts);
}

static bool are_in_one_group(const struct group_member *a, const struct group_member *b, const struct query *query)
{
	for (enum rank_key key = 0; key < RANK_KEY_COUNT; key++)
		if (a->keys[key] != b->keys[key] && groups_by(query, key))
			return false;

	return a->split->role == b->split->role;
}

/* The sorts are stable, so the last decides first. RANK_KEY_COUNT stands for the role. */
void arrange_in_groups(group_members *members, const struct query *query)
{
	set_keys(members);
	for (enum rank_key key = RANK_KEY_COUNT - 1; key > RANK_KEY_RANK; key--)
		if (groups_by(query, key))
			sort_by_key(members, key);
	sort_by_key(members, RANK_KEY_COUNT);

	EACH(member, *members)
		member->starts_group = member == members->items || !are_in_one_group(member - 1, member, query);
}

void add_group_name(struct buffer *out, const struct group_member *member, const struct query *query)
{
	for (enum rank_key key = 0; key < RANK_KEY_COUNT; key++) {
		if (!groups_by(query, key))
			continue;

		buffer_separate(out, " ");
		if (member->keys[key] == NONE)
			buffer_format(out, "%s ?", rank_keys[key].id);
		else if (key == RANK_KEY_HOST)
			buffer_add(out, member->split->capture->settings.host);
		else
			buffer_format(out, "%s %" PRId64, rank_keys[key].id, member->keys[key]);
	}
}
