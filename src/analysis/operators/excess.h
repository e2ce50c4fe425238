/* The operators of one rank or step beside those of a typical one. */
#pragma once

#include "model/selection.h"

/* Per step: its own, then the typical one's. */
struct operator_excess {
	const char *type;
	double calls[2], time[2];
};

struct excess {
	int64_t own, typical;
	VECTOR(struct operator_excess) list; /* largest excess first; the caller frees it */
};

/* These are false if they failed the table. `key` is "rank" or "step". */
bool excess_compare(struct excess *excess, struct selection *selection, const char *key);
/* Picks the typical rank from its pipeline stage; and for NONE its own, the one that computes most above that. */
bool excess_find(struct excess *excess, struct selection *selection);
