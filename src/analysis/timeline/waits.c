#include "analysis/timeline/waits.h"

#include "analysis/timeline/timeline.h"

static const struct rank_call *call_open_at(const struct collectives *collectives, int64_t rank, int64_t time)
{
	const struct rank_call *found = NULL;

	EACH(rank_call, collectives->calls) {
		const struct collective_call *call = &rank_call->call;
		if (rank_of(collectives, rank_call)->number != rank || call->start == NONE)
			continue;

		if (call->start - TIMELINE_ROUNDING_NS <= time && time <= call->start + call->duration)
			found = rank_call;
	}

	return found;
}

struct awaited find_awaited(const struct collectives *collectives, int64_t rank, int64_t time)
{
	struct awaited awaited = { .waiting = call_open_at(collectives, rank, time), .last_rank = NONE };
	if (!awaited.waiting)
		return awaited;

	const struct collective *collective = collective_of(collectives, awaited.waiting);
	if (has_last_rank(collective)) {
		awaited.last_rank = collectives->ranks.items[collective->last_rank_index].number;
		awaited.wait = time_ahead(collectives, awaited.waiting);
	}

	if (collective->uncaptured_wait) {
		awaited.answer = WAIT_PROBABLY_FOR_UNCAPTURED;
		awaited.wait += collective->uncaptured_wait;
	} else if (awaited.last_rank == NONE) {
		awaited.answer = WAIT_NO_PEER;
	} else if (collective->last_inferred) {
		awaited.answer = WAIT_FOR_UNCAPTURED;
	} else {
		awaited.answer = awaited.last_rank == rank ? WAIT_FOR_NO_ONE : WAIT_FOR_CAPTURED;
	}

	const struct rank_call *last = shortest_call(collectives, collective);
	if (awaited.answer == WAIT_FOR_CAPTURED && last->call.start != NONE)
		awaited.arriving = last;
	return awaited;
}
