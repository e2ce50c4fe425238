/* Chooses how much of a job to replay: with its hosts, from its kernel tables alone, or only a sample. */
#pragma once

#include "analysis/replay/graph.h"

struct extent {
	bool with_host;
	struct graph_sample sample; /* `steps` is 0 for all */
	size_t calls_per_rank, most_calls;
};

/* Narrows the selection to the ranks of the sample. It reads the first kernel table, to see how large they are. */
struct extent choose_extent(struct selection *selection);
