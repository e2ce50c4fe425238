/* The lanes of one device. Each function adds to the last owner, whose clock is `offset` ahead of the axis. */
#pragma once

#include "analysis/communication/collectives.h"
#include "analysis/timeline/timeline.h"
#include "model/calls/tracks.h"
#include "records/device.h"

/* Adds its steps, the band of what it is doing, its streams and its communication. */
void add_device_lanes(struct timeline *timeline, const struct track *track, int64_t offset, struct text_pool *pool);

void add_subtask_lanes(struct timeline *timeline, const struct track *track, subtask_runs_vector runs, int64_t offset);
void add_counter_lanes(struct timeline *timeline, const struct track *track, samples_vector samples, int64_t offset);

/* For a rank without kernels. Its calls are in time order. */
void add_collective_lanes(struct timeline *timeline, const struct rank_call *calls, size_t count, int64_t offset,
			  struct text_pool *pool);
