/*
 * Pairs the sends and receives of long pipelines, in which more than two stages share one communicator. Each stage
 * numbers its calls for itself there, so equal names on two ranks mean nothing.
 */
#pragma once

#include "analysis/replay/members.h"

/* Marks those calls, and gives each a group to itself, counting down from `unused_group`. */
void separate_long_pipelines(member_list *members, const struct collectives *collectives, int64_t *unused_group);

/*
 * Pairs each stage's calls with those of the next, and aligns their clocks if no collective did. The members are on
 * their ranks' clocks, and `clock_ids` are from align_clocks. False if too much is left unpaired to trust a replay.
 */
bool pair_long_pipelines(member_list *members, rank_drafts *ranks, uint32_t *clock_ids,
			 const struct collectives *collectives);
