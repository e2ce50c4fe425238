/* Lines the ranks' clocks up on one axis. A collective ends at one moment on all its ranks. */
#pragma once

#include "base/dictionary.h"

/* When a rank's call of a collective ended, on its own clock. */
struct call_end {
	const char *name; /* interned */
	int64_t step, time;
};

typedef VECTOR(struct call_end) call_ends;

/* The ends of one collective on two ranks, which are to meet whatever other calls say. */
struct clock_anchor {
	bool is_set;
	int64_t ranks[2], ends[2];
};

/* It starts zeroed, but for any anchor. */
struct rank_clocks {
	struct clock_anchor anchor;
	bool anchor_is_placed;
	int64_t anchor_end; /* on the axis */

	/* The collectives of the ranks so far by name and step, and when each ends on the axis. */
	struct dictionary collectives;
	VECTOR(int64_t) ends;
};

/* The next rank's clock less the axis. If it shares no call with an earlier rank, its `origin` is 0 on the axis. */
int64_t align_clock(struct rank_clocks *clocks, int64_t rank, int64_t origin, call_ends calls);

void rank_clocks_free(struct rank_clocks *clocks);
