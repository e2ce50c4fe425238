/* Iterations beside their like: those of the same rank and phase. */
#pragma once

#include "model/selection.h"

struct lap {
	struct iteration iteration; /* its start is from its rank's first task, and its split has the rank */
	const struct capture *capture;
	size_t typical; /* the number of the lap with the median length */
	double excess; /* ns above that one, for a prefill at as many tokens */
	bool slow;
};

/* Starts zeroed. */
struct laps {
	VECTOR(struct lap) list; /* rank by rank, in time order */
	size_t rank_count;
	bool inferred;
};

/* A slow one takes `factor` times the typical one. False if that failed the table; the caller frees the list. */
bool laps_collect(struct laps *laps, struct selection *selection, double factor);
