/* The rank that a communication call waited for. */
#pragma once

#include "analysis/communication/collectives.h"

/* It points into the collectives. */
struct awaited {
	const struct rank_call *waiting; /* NULL if the rank was in no call at that time */
	const struct rank_call *arriving; /* the last rank's call; NULL if that rank was not captured, or is unknown */
	int64_t last_rank; /* NONE if it is unknown */
	int64_t wait; /* in ns */
};

/* `time` is on the rank's own clock. Of several calls that are open then, the latest counts. */
struct awaited find_awaited(const struct collectives *collectives, int64_t rank, int64_t time);
