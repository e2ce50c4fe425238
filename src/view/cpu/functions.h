/* What the views of one profile share. */
#pragma once

#include "view/grouping.h"
#include "wording/profiles.h"

enum profile_key {
	PROFILE_KEY_RUN,
	PROFILE_KEY_EVENT,
	PROFILE_KEY_THREAD,
	PROFILE_KEY_TID,
	PROFILE_KEY_MODULE,
	PROFILE_KEY_FUNCTION,
	PROFILE_KEY_COUNT,
};

/* This many keys, from the first, pick a profile and its threads, and so keep stacks whole. */
enum { PROFILE_PICKING_KEYS = PROFILE_KEY_TID + 1 };

extern const struct column profile_keys[PROFILE_KEY_COUNT];

/* The profile_tree by function, of the frames that pass the grouping's filters. */
struct call_tree filtered_function_tree(const struct request *request, const struct chosen_profile *chosen,
					struct grouping *grouping);

/* Carries the filters that pick a profile and its threads over to the next query. */
void drill_keep_profile(struct drill *drill);

/* Leads to the flame graph of the profile or call tree that the query shows. It uses no row. */
void drill_to_flame(struct drill *drill);
