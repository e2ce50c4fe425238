/* The rank that a communication call waited for. */
#pragma once

#include "analysis/communication/collectives.h"

enum wait_answer {
	WAIT_NO_CALL, /* the rank was in no call at that time */
	WAIT_NO_PEER, /* no other rank is known to be in the call */
	WAIT_FOR_NO_ONE,
	WAIT_FOR_CAPTURED,
	WAIT_FOR_UNCAPTURED,
	WAIT_PROBABLY_FOR_UNCAPTURED, /* the call is long even on the last rank that was captured */
};

/* It points into the collectives. */
struct awaited {
	enum wait_answer answer;
	const struct rank_call *waiting;
	const struct rank_call *arriving; /* the last captured rank's call, if it can be shown; else NULL */
	int64_t last_rank; /* NONE if it is unknown */
	int64_t wait; /* in ns */
};

/* `time` is on the rank's own clock. Of several calls that are open then, the latest counts. */
struct awaited find_awaited(const struct collectives *collectives, int64_t rank, int64_t time);
