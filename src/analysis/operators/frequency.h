/* Kernel time lost to a core clock below its usual one. */
#pragma once

#include "model/calls/tracks.h"
#include "records/device.h"

struct frequency_options {
	double least_drop; /* as a share of the usual clock */
	int64_t known_mhz; /* the chip's clock if it is stated; if 0, the highest sample is the usual clock */
};

/* What one rank loses to its clock. The clocks are set only if it loses anything. */
struct rank_frequency_loss {
	int64_t rank;
	double lost; /* ns per step */
	double usual_mhz, lowest_mhz;
};

struct frequency_loss {
	VECTOR(struct rank_frequency_loss) ranks; /* those that have samples; the owner frees them */
	int64_t slowed_calls;
	double lost; /* ns per step, as the mean of those ranks */
	struct rank_frequency_loss worst;
};

/* False if no rank has both calls and samples. */
bool frequency_loss_find(struct frequency_loss *loss, struct selection *selection, struct frequency_options options);

struct clocks {
	VECTOR(struct clock_time) list; /* the owner frees it */
};

/* The calls and time that a track spends at each frequency that was sampled on its device. */
struct clocks clocks_of_track(const struct selection *selection, const struct track *track);
