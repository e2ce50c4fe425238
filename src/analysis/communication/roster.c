#include "analysis/communication/roster.h"

#include "records/kernels.h"

void roster_learn(struct roster *roster, uint64_t group, int64_t place, int64_t rank)
{
	uint64_t key[] = { group, (uint64_t)place };
	if (rank == NONE)
		return;
	if (place != rank)
		dictionary_add(&roster->shifted, &group, sizeof(group));
	size_t number = dictionary_add(&roster->places, key, sizeof(key));
	if (number == roster->ranks.count)
		VECTOR_PUSH(roster->ranks, rank);
	else if (roster->ranks.items[number] != rank)
		roster->ranks.items[number] = NONE;
}

int64_t roster_rank(const struct roster *roster, const struct communicator *listed, uint64_t group, int64_t place)
{
	if (listed)
		return place >= 0 && place < (int64_t)listed->size ? wide_id(listed->members[place]) : NONE;
	uint64_t key[] = { group, (uint64_t)place };
	size_t number = dictionary_find(&roster->places, key, sizeof(key));
	if (number != NOT_FOUND)
		return roster->ranks.items[number];
	return dictionary_find(&roster->shifted, &group, sizeof(group)) == NOT_FOUND ? place : NONE;
}

void roster_free(struct roster *roster)
{
	dictionary_free(&roster->places);
	dictionary_free(&roster->shifted);
	free(roster->ranks.items);
}
