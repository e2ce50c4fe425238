/* Runs npuscope digest on many hosts through ClusterShell, and saves what comes back. */
#pragma once

#include "model/selection.h"

struct gather_request {
	const char *nodes; /* a ClusterShell node set */
	const char *directory;
	const char *program; /* on the hosts; NULL for this one's path if they have that, and else npuscope */
	int64_t timeout; /* seconds for each host */
	const char *arguments; /* those of npuscope digest, as shell words */
	struct text_pool *pool;
};

/* The outcome is OUTCOME_DONE if any host's digest was saved. The other hosts are named on stderr. */
enum outcome gather_digests(const struct gather_request *request);
