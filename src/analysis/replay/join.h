/* Joins the ranks' drafts into one, in which the members of each collective wait for the last to arrive. */
#pragma once

#include "analysis/replay/members.h"

/*
 * Fills the draft, and the graph's ranks, transfers and peers. It takes over the ranks' drafts, and frees them.
 * `collectives` may be NULL.
 */
void join_ranks(struct draft *joined, struct graph *graph, rank_drafts *ranks, const struct collectives *collectives);
