/* Finds where the iterations of an unmarked capture start, from the order of its kernels alone. */
#pragma once

#include "records/kernels.h"

/* Positions in the sequence. Iteration i runs from cut i up to cut i + 1. The owner frees them. */
struct cuts {
	VECTOR(size_t) list;
};

/* `calls` are one device's compute kernels in time order. `marker` may be NULL. No cuts if nothing clearly repeats. */
struct cuts find_cuts(const struct records *records, const struct kernel *const *calls, size_t count,
		      const char *marker);
