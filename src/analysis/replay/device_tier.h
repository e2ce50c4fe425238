/* Builds a rank's graph from its kernel table alone. What follows what is inferred from when calls start and end. */
#pragma once

#include "analysis/communication/collectives.h"
#include "analysis/replay/draft.h"

void build_device_tier(struct rank_draft *rank);

/*
 * Makes a draft that was started on its replica's track stand for a rank with no kernel table. The replica's calls are
 * stretched to fit between that rank's communication calls. Both ranks must have the same number of those.
 */
void fit_to_replica(struct rank_draft *rank, const struct collectives *collectives, const struct rank *replica,
		    const struct rank *without_kernels);
