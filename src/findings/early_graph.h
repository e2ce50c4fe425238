/* Reads the host's calls and builds the replay's graph on another thread, while the rules run. */
#pragma once

#include "analysis/replay/graph.h"

struct early_graph {
	struct selection fork;
	const struct graph *graph; /* NULL if that failed the fork's table */

	struct selection readers; /* the captures whose host calls are awaited */
	pthread_t thread;
	bool started;
};

/* It starts no thread where that would not save time. The struct must not move until early_graph_end. */
void early_graph_start(struct early_graph *early, const struct selection *selection, bool may_read_now);

/* Waits for the graph, or builds it now. Its notes and any failure are in the fork's table. */
const struct graph *early_graph_wait(struct early_graph *early);

/* The fork is joined to the selection, unless that is NULL. */
void early_graph_end(struct early_graph *early, struct selection *selection);
