/* Finds the calls that waited for room in a full queue, which would otherwise pass for work of the host's. */
#pragma once

#include "analysis/replay/host_points.h"

/* Sets `released_by` in such launches and enqueues. All points and tasks must have their nodes. */
void find_full_queues(struct host_chains *chains, const struct device_tasks *tasks);
