#include "analysis/communication/rank_map.h"

#include "records/kernels.h"

void rank_map_learn(struct rank_map *map, uint64_t code, int64_t local_rank, int64_t global_rank)
{
	if (global_rank == NONE)
		return;
	if (local_rank != global_rank)
		dictionary_add(&map->renumbering, &code, sizeof(code));

	uint64_t key[] = { code, (uint64_t)local_rank };
	size_t number = NUMBER_FOR(&map->local_ranks, key, sizeof(key), map->global_ranks, global_rank);
	if (map->global_ranks.items[number] != global_rank)
		map->global_ranks.items[number] = NONE;
}

int64_t rank_map_find(const struct rank_map *map, const struct communicator *listed, uint64_t code, int64_t local_rank)
{
	if (listed) {
		bool is_member = local_rank >= 0 && local_rank < (int64_t)listed->size;
		return is_member ? wide_id(listed->members[local_rank]) : NONE;
	}

	uint64_t key[] = { code, (uint64_t)local_rank };
	size_t number = dictionary_find(&map->local_ranks, key, sizeof(key));
	if (number != NOT_FOUND)
		return map->global_ranks.items[number];

	bool renumbers = dictionary_find(&map->renumbering, &code, sizeof(code)) != NOT_FOUND;
	return renumbers ? NONE : local_rank;
}

void rank_map_free(struct rank_map *map)
{
	dictionary_free(&map->local_ranks);
	dictionary_free(&map->renumbering);
	free(map->global_ranks.items);
}
