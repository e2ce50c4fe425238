/* The slices of gaps, added up by what they share. */
#pragma once

#include "analysis/host/gaps.h"
#include "base/sums.h"

/* What the slices of one total share. The fields that the grouping leaves out are zero. */
struct gap_key {
	const char *cause, *host, *code, *next, *place;
	int64_t rank, step, outside;
};

struct gap_total {
	struct gap_key key;
	int64_t gaps; /* those that it has a part in */
	int64_t time; /* ns */
	double share_pct; /* of all the time that is included */
	double per_step; /* ns per step and rank */
	int64_t longest; /* its largest part of one gap; NONE if a digest has merged that away */

	/* These lie in the gaps that were added up. */
	const struct gap *first_gap;
	const struct gap_slice *first_slice;
};

struct gap_totals {
	VECTOR(struct gap_total) list; /* in the order of their first slices */
};

/* The caller frees the list. */
struct gap_totals add_up_gaps(const struct gaps *gaps, struct gap_grouping grouping);

/* The ns of one of the device's gaps by the name of their cause. The caller frees the sums. */
struct sums gap_time_by_cause(const struct device_gaps *device, const struct gap *gap);
