/* Ranks grouped by their host or their place in the job, for the views of ranks. */
#pragma once

#include "model/splits.h"
#include "view/view.h"

/* The map has all of these keys, and the view of ranks those before RANK_KEY_STEP. */
enum rank_key {
	RANK_KEY_RANK,
	RANK_KEY_HOST,
	RANK_KEY_PP,
	RANK_KEY_DP,
	RANK_KEY_TP,
	RANK_KEY_EP,
	RANK_KEY_STEP,
	RANK_KEY_LAYER,
	RANK_KEY_COUNT,
};

extern const struct column rank_keys[RANK_KEY_COUNT];

/* A split, or its share of one layer. */
struct group_member {
	const struct split *split;
	int64_t layer; /* or NONE */
	int64_t layer_time; /* ns of computing, over the split's steps */
	int64_t keys[RANK_KEY_COUNT]; /* NONE where unknown. Hosts are numbered by their lowest rank */
	bool starts_group;
};

typedef VECTOR(struct group_member) group_members;

/* Whether the query groups by that key, or the view does by default. */
bool groups_by(const struct query *query, enum rank_key key);

/* Puts the members in the order of their roles, groups and ranks, and sets their keys and `starts_group`. */
void arrange_in_groups(group_members *members, const struct query *query);

/* Adds a name for the member's group, such as "node3" or "pp 1 dp 0". */
void add_group_name(struct buffer *out, const struct group_member *member, const struct query *query);
