/* Sums over communication calls. Times are ns. */
#pragma once

#include "analysis/communication/collectives.h"

/* It starts zeroed. A real sum is NAN if any of its calls lacks the value. */
struct call_totals {
	int64_t calls, duration;
	double per_step; /* the duration per step and rank */
	double exposed, transit;
	double late; /* the exposed time before the last rank arrived */
	struct traffic traffic;
};

/* What the calls of one sum have in common, and so what its per_step is not divided by. */
struct totals_grain {
	bool one_rank, one_step;
};

void call_totals_add(struct call_totals *totals, const struct collectives *collectives,
		     const struct rank_call *rank_call, struct totals_grain grain);

/* The waiting that counts against no rank, per step and rank. */
struct unblamed_waits {
	double between_stages; /* pipeline stages' waits for each other */
	double maybe_uncaptured; /* the cost of calls that may be waits for an uncaptured rank */
};

struct unblamed_waits sum_unblamed_waits(const struct collectives *collectives);
