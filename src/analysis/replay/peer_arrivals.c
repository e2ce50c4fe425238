/* When each peer of a collective arrived, from the waits with which the call opens. */
#include "analysis/replay/stream_order.h"
#include "base/sort.h"

enum {
	OPENING_NS = 100000, /* a wait that starts so soon after its call is for the peer's arrival */
	LEAST_LATE_NS = 100000, /* a shorter wait says nothing of the peer */
	ROUNDING_NS = 1500,
};

typedef VECTOR(const struct peer_wait *) wait_list;

/* The device's waits in time order. Where they are listed both with and without their peers, those with them. */
static wait_list list_waits(const struct records *host, int64_t device, bool only_device)
{
	bool named = false;
	EACH(wait, peer_waits_in(host))
		named |= wait->peer != NO_ID;

	wait_list waits = { 0 };
	EACH(wait, peer_waits_in(host)) {
		bool on_device = only_device || wait->device == NO_ID || wait->device == device;
		if (on_device && named == (wait->peer != NO_ID))
			VECTOR_PUSH(waits, wait);
	}

	struct keyed *order = allocate(waits.count, sizeof(*order));
	for (size_t i = 0; i < waits.count; i++)
		order[i] = (struct keyed){ .key = waits.items[i]->start, .index = i };
	sort_keyed(order, waits.count);
	VECTOR_REORDER(waits, order);
	free(order);
	return waits;
}

/* Its place among the waits by sub-task number. */
static int32_t position_among(const struct peer_wait *const *waits, size_t count, const struct peer_wait *wait)
{
	int32_t position = 0;
	for (size_t i = 0; i < count; i++)
		if (waits[i]->subtask < wait->subtask)
			position++;

	return position;
}

static bool repeats_peer(const struct peer_wait *const *waits, size_t place)
{
	for (size_t i = 0; waits[place]->peer != NO_ID && i < place; i++)
		if (waits[i]->peer == waits[place]->peer)
			return true;

	return false;
}

static void add_arrivals_of_call(struct rank_draft *rank, uint32_t call, const struct peer_wait *const *opening,
				 size_t count)
{
	for (size_t i = 0; i < count; i++) {
		const struct peer_wait *wait = opening[i];
		int64_t end = wait->start + wait->duration;
		bool within_call = end <= rank->collectives.items[call].end + ROUNDING_NS;
		if (wait->duration < LEAST_LATE_NS || !within_call || repeats_peer(opening, i))
			continue;

		struct peer_arrival arrival = {
			.call = call,
			.local_rank = wait->local_rank,
			.peer = wait->peer,
			.position = position_among(opening, count, wait),
			.peers = (int32_t)count,
			.time = MIN(end, rank->collectives.items[call].end),
		};
		VECTOR_PUSH(rank->arrivals, arrival);
	}
}

void add_peer_arrivals(struct rank_draft *rank, const struct records *host, bool only_device)
{
	wait_list waits = list_waits(host, rank->rank.device, only_device);
	size_t first = 0;

	for (uint32_t call = 0; call < rank->collectives.count; call++) {
		int64_t start = rank->collectives.items[call].start;
		int64_t limit = MIN(start + OPENING_NS, rank->collectives.items[call].end);
		while (first < waits.count && waits.items[first]->start < start - ROUNDING_NS)
			first++;

		size_t end = first;
		while (end < waits.count && waits.items[end]->start < limit)
			end++;
		if (end > first)
			add_arrivals_of_call(rank, call, waits.items + first, end - first);
		first = end;
	}

	free(waits.items);
}
