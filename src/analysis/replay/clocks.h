/* Puts the ranks on one clock, by setting the clock_shift of each. */
#pragma once

#include "analysis/replay/members.h"

/* This much error may remain between two ranks after alignment. */
enum { MOST_CLOCK_ERROR_NS = 200000 };

/*
 * Aligns the ranks that share collectives. The members are in order of group, and on their ranks' clocks.
 * Returns an id for each rank, which is equal for ranks that were aligned with each other. The caller frees the ids.
 */
uint32_t *align_clocks(rank_drafts *ranks, const member_list *members);

/* Adds `shift` to the clocks of `moved_rank` and of all that are aligned with it, and gives them the other rank's id.
 */
void join_clocks(rank_drafts *ranks, uint32_t *clock_ids, uint32_t fixed_rank, uint32_t moved_rank, int64_t shift);
