/* Each rank's communication calls, with what its kernels and sub-tasks add to them. */
#pragma once

#include "analysis/communication/collectives.h"

/*
 * Fills in the ranks and their calls, which are not yet matched and have no costs. False if that failed the table.
 * The struct starts zeroed, and the caller frees it either way.
 */
bool rank_calls_collect(struct collectives *collectives, struct selection *selection, const struct peer_plan *plan);
