#include "analysis/timeline/clocks.h"

/* NONE if the rank has no part in the anchor. */
static int64_t anchored_end(const struct clock_anchor *anchor, int64_t rank)
{
	for (size_t i = 0; anchor->is_set && i < COUNT_OF(anchor->ranks); i++)
		if (anchor->ranks[i] == rank)
			return anchor->ends[i];

	return NONE;
}

static int64_t offset_by_shared_call(struct rank_clocks *clocks, int64_t origin, call_ends calls)
{
	EACH(call, calls) {
		int64_t key[] = { (intptr_t)call->name, call->step };
		size_t number = dictionary_find(&clocks->collectives, key, sizeof(key));
		if (number < clocks->ends.count)
			return call->time - clocks->ends.items[number];
	}

	return origin;
}

int64_t align_clock(struct rank_clocks *clocks, int64_t rank, int64_t origin, call_ends calls)
{
	int64_t offset = offset_by_shared_call(clocks, origin, calls);

	int64_t end = anchored_end(&clocks->anchor, rank);
	if (end != NONE && clocks->anchor_is_placed) {
		offset = end - clocks->anchor_end;
	} else if (end != NONE) {
		clocks->anchor_is_placed = true;
		clocks->anchor_end = end - offset;
	}

	EACH(call, calls) {
		int64_t key[] = { (intptr_t)call->name, call->step };
		if (dictionary_add_new(&clocks->collectives, key, sizeof(key)))
			VECTOR_PUSH(clocks->ends, call->time - offset);
	}
	return offset;
}

void rank_clocks_free(struct rank_clocks *clocks)
{
	dictionary_free(&clocks->collectives);
	free(clocks->ends.items);
}
