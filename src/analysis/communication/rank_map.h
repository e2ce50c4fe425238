/* Maps a communicator's local ranks to global ranks. */
#pragma once

#include "base/dictionary.h"
#include "read/shared/communicator.h"

/* What the captures have shown of communicators that the metadata does not list. It starts zeroed. */
struct rank_map {
	struct dictionary local_ranks; /* a key is a communicator's code and a local rank */
	VECTOR(int64_t) global_ranks; /* one for each of local_ranks, or NONE where captures disagree */
	struct dictionary renumbering; /* the codes of communicators in which a local rank differs from the global */
};

/* The code tells communicators apart. It is a communicator's hash, or the digits in a call's name. */
void rank_map_learn(struct rank_map *map, uint64_t code, int64_t local_rank, int64_t global_rank);

/*
 * The global rank, or NONE. It comes from `listed` unless that is NULL, and else from what was learnt. In a
 * communicator whose known local ranks all equal their global ones, the rest are taken to do so too.
 */
int64_t rank_map_find(const struct rank_map *map, const struct communicator *listed, uint64_t code, int64_t local_rank);

void rank_map_free(struct rank_map *map);
