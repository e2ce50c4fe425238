/* Turns a stretch of a host thread's time into edges, and remembers which functions it was spent in. */
#pragma once

#include "analysis/host/host_roles.h"
#include "analysis/replay/draft.h"

/* From `start` until the next one, a thread's innermost call is at one site. */
struct site_change {
	int64_t start;
	uint32_t site; /* NO_INDEX outside every call */
};

struct thread_sites {
	int64_t thread;
	VECTOR(struct site_change) changes;
};

/* It starts zeroed but for the first three. */
struct host_work {
	struct rank_draft *rank;
	const struct records *host;
	const struct role *roles;

	int64_t main_thread; /* it answers for the time that another framework thread is in no call; may be NONE */
	struct dictionary site_keys;
	VECTOR(struct thread_sites) threads;
	VECTOR(struct host_slice) slices; /* those of the stretch in hand */
	uint32_t activities[IDLE_CAUSE_COUNT][FUSABLE_LIMIT]; /* 0 until it is looked up */
};

/* Adds the edges of what the thread did between two nodes: one for each cause, with nodes between them. */
void add_host_work(struct host_work *work, int64_t thread, uint32_t from, uint32_t to);

void host_work_free(struct host_work *work);
