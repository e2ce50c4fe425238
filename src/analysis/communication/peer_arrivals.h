/* When each peer of a collective arrived, from the waits with which the call opens. */
#pragma once

#include "base/intervals.h"
#include "read/shared/communicator.h"
#include "records/streams.h"

/* The end of a collective's first wait for one peer, which is when that peer arrived. */
struct peer_arrival {
	uint32_t call; /* its number among the calls that were asked about */
	int32_t local_rank, peer; /* numbered within the communicator; NO_ID if only the position is known */
	int32_t position, peers; /* its place among the call's opening waits, and their number */
	int64_t time;
};

typedef VECTOR(struct peer_arrival) peer_arrivals;

/*
 * `calls` are in order of start, and the arrivals come in theirs. A `device` of NONE takes all the waits. The caller
 * frees the list.
 */
peer_arrivals find_peer_arrivals(const struct interval *calls, size_t count, const struct records *host,
				 int64_t device);

/* Two ranks by their numbers within a communicator. Either may be NONE. */
struct local_ranks {
	int64_t waiter, peer;
};

/* `rank` is the global one that waited, and `listed` its communicator or NULL. */
struct local_ranks local_ranks_of(const struct peer_arrival *arrival, const struct communicator *listed, int64_t rank);
