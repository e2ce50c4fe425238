#include "analysis/communication/peer_arrivals.h"

#include "base/sort.h"
#include "records/kernels.h"

enum {
	OPENING_NS = 100000, /* a wait that starts so soon after its call is for the peer's arrival */
	LEAST_LATE_NS = 100000, /* a shorter wait says nothing of the peer */
	ROUNDING_NS = 1500,
};

typedef VECTOR(const struct peer_wait *) wait_list;

/* The device's waits in time order. Where they are listed both with and without their peers, those with them. */
static wait_list list_waits(const struct records *host, int64_t device)
{
	bool named = false;
	EACH(wait, peer_waits_in(host))
		named |= wait->peer != NO_ID;

	wait_list waits = { 0 };
	EACH(wait, peer_waits_in(host)) {
		bool on_device = device == NONE || wait->device == NO_ID || wait->device == device;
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

static void add_arrivals_of_call(peer_arrivals *arrivals, uint32_t call, int64_t call_end,
				 const struct peer_wait *const *opening, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		const struct peer_wait *wait = opening[i];
		int64_t end = wait->start + wait->duration;
		bool within_call = end <= call_end + ROUNDING_NS;
		if (wait->duration < LEAST_LATE_NS || !within_call || repeats_peer(opening, i))
			continue;

		struct peer_arrival arrival = {
			.call = call,
			.local_rank = wait->local_rank,
			.peer = wait->peer,
			.position = position_among(opening, count, wait),
			.peers = (int32_t)count,
			.time = MIN(end, call_end),
		};
		VECTOR_PUSH(*arrivals, arrival);
	}
}

peer_arrivals find_peer_arrivals(const struct interval *calls, size_t count, const struct records *host, int64_t device)
{
	wait_list waits = list_waits(host, device);
	peer_arrivals arrivals = { 0 };
	size_t first = 0;

	for (uint32_t call = 0; call < count; call++) {
		int64_t start = calls[call].start;
		int64_t limit = MIN(start + OPENING_NS, calls[call].end);
		while (first < waits.count && waits.items[first]->start < start - ROUNDING_NS)
			first++;

		size_t end = first;
		while (end < waits.count && waits.items[end]->start < limit)
			end++;
		if (end > first)
			add_arrivals_of_call(&arrivals, call, calls[call].end, waits.items + first, end - first);
		first = end;
	}

	free(waits.items);
	return arrivals;
}

/* HCCL opens a call with a wait for each peer, from the next one on. */
struct local_ranks local_ranks_of(const struct peer_arrival *arrival, const struct communicator *listed, int64_t rank)
{
	struct local_ranks ranks = { .waiter = wide_id(arrival->local_rank), .peer = wide_id(arrival->peer) };
	for (size_t i = 0; listed && i < listed->size; i++)
		if (listed->members[i] == rank)
			ranks.waiter = (int64_t)i;

	int64_t size = arrival->peers + 1;
	if (ranks.waiter == NONE && !listed && rank < size)
		ranks.waiter = rank;

	if (ranks.peer == NONE && ranks.waiter != NONE && size > 0 && (!listed || (int64_t)listed->size == size))
		ranks.peer = (ranks.waiter + 1 + arrival->position) % size;
	return ranks;
}
