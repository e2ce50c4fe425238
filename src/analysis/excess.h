/* One rank's operators beside those of a typical rank of its pipeline stage. */
#pragma once

#include "model/selection.h"

/* Per step: the rank's own, then the typical one's. */
struct operator_excess {
	const char *type;
	double calls[2], time[2];
};

/* Starts zeroed but for the rank, which may be NONE for the one that computes most above its stage. */
struct excess {
	int64_t rank, typical;
	VECTOR(struct operator_excess) list; /* largest excess first; the caller frees it */
};

/* False if that failed the table. */
bool excess_find(struct excess *excess, struct selection *selection);
