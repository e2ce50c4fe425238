/* Sorts the ranks' communication calls into the collectives that they ran together, and aligns the ranks' clocks. */
#pragma once

#include "analysis/communication/collectives.h"
#include "analysis/replay/draft.h"

typedef VECTOR(struct rank_draft) rank_drafts;

/* One rank's call of a collective. */
struct member {
	uint32_t rank; /* among the drafts */
	uint32_t call; /* among that draft's collectives */
	const struct rank_call *matched; /* NULL if the matching of collectives does not list it */
	int64_t start, end; /* on the common clock, once list_members has returned */
	int64_t group; /* members with the same number ran together */
	bool in_long_pipeline; /* it is a send or receive on a communicator of more than two ranks */
};

/* They are in order of group. The owner frees the items. */
typedef VECTOR(struct member) member_list;

/* Sets each rank's clock_shift and the quality's exchanges_unpaired too. `collectives` may be NULL. */
member_list list_members(rank_drafts *ranks, const struct collectives *collectives, struct graph_quality *quality);

/* Whether it is a send, a receive, or a batch of them. */
bool is_exchange(const struct member *member);

/* The place of the first member after `first` that is in another group, or the count. */
size_t end_of_group(const member_list *members, size_t first);
