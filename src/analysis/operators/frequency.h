/* Kernel time lost to a core clock below its usual one. */
#pragma once

#include "model/calls/tracks.h"
#include "records/device.h"

/* Starts zeroed but for the first two. */
struct frequency_loss {
	double least_drop; /* as a share of the usual clock */
	int64_t known_mhz; /* the chip's clock if it is recorded or given, else 0: the highest sample is the usual */

	int64_t rank_count, slowed_calls; /* the ranks are those with samples */
	double lost, worst_lost; /* ns per step: the mean of those ranks, and the most of one */
	double usual_mhz, lowest_mhz;
	int64_t worst_rank;
};

/* False if no rank has both calls and samples. */
bool frequency_loss_find(struct frequency_loss *loss, struct selection *selection);

struct clocks {
	VECTOR(struct clock_time) list; /* the owner frees it */
};

struct clocks clocks_of_track(const struct selection *selection, const struct track *track);
