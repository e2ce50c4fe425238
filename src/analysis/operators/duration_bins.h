/* A histogram of the durations of any calls. */
#pragma once

#include "model/calls/calls.h"

enum { MOST_DURATION_BINS = 16 };

/* Its times are ns. */
struct duration_bin {
	int64_t from, below;
	int64_t calls, total;
	double share_pct; /* of the total of all bins */
};

struct duration_bins {
	struct duration_bin items[MOST_DURATION_BINS]; /* shortest first */
	size_t count;
};

/* The bins are of equal width, or of equal ratio where the range is wide. */
struct duration_bins duration_bins_of(const struct calls *calls);
