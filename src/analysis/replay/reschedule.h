/*
 * What other layers on each stage, or another number of micro-batches, would do. The graph cannot be rewired for that,
 * so the schedule is simulated with the replay's pass times, once as it is and once changed.
 */
#pragma once

#include "analysis/replay/one_f_one_b.h"
#include "analysis/replay/replay.h"

struct rescheduling {
	struct pipeline_model before, after;
	double growth; /* the ns that the change adds to a step */
};

/* False unless the pipeline is 1F1B, and the scope has a whole batch of each stage. */
bool reschedule(struct rescheduling *result, const struct replay *replay, const struct scope *scope);
