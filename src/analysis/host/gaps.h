/* The stretches in which a device neither computes nor communicates, and what its host did meanwhile. */
#pragma once

#include "analysis/host/host_roles.h"
#include "model/selection.h"
#include "records/tracks.h"

struct device_gaps {
	const struct capture *capture;
	int64_t rank;
	struct track_total total;
	struct records *host; /* its host calls, while it is explained or if stacks were asked for; else NULL */
	bool steps_folded; /* its gaps do not say in which step they lie */
	VECTOR(struct gap) gaps; /* in time order, unless from a summary */
	VECTOR(struct gap_slice) slices; /* gap by gap */
};

/* Starts zeroed but for the first. */
struct gaps {
	bool with_stacks; /* keeps the host calls that the gaps point into, which no summary has */
	VECTOR(struct device_gaps) devices;
};

/* False if that failed the table. */
bool gaps_find(struct gaps *gaps, struct selection *selection);
void gaps_free(struct gaps *gaps);
int64_t device_gap_count(const struct device_gaps *device_gaps);
/* Whether it has little but attention kernels, as when those of a replayed graph were not recorded. */
bool device_misses_graph_work(const struct device_gaps *device_gaps);
