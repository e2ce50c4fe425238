/* What the views of one profile share. */
#pragma once

#include "analysis/cpu/profiles.h"
#include "view/grouping.h"

/* The first pick a profile and its threads, and so keep stacks whole. */
enum { PROFILE_PICKING_KEYS = 4, PROFILE_KEY_COUNT = 6 };

extern const struct column profile_keys[PROFILE_KEY_COUNT];

/* As choose_profile, and says which it is if there are others. */
struct chosen_profile request_profile(const struct request *request);
/* False if the table has failed, now or before. */
bool require_stacks(const struct request *request, const struct chosen_profile *chosen);

struct frame_picker {
	const struct request *request;
	const struct chosen_profile *chosen;
	const struct grouping *grouping;
};

/* Given a frame_picker: the function, if the frame passes the filters. */
frame_namer name_function;

/* Carries the filters on those first keys over to the next query. */
void drill_keep_profile(struct drill *drill);

/* Leads to the flame graph of the profile or call tree that the query shows. It uses no row. */
void drill_to_flame(struct drill *drill);
