/* Finds, for each rank with no kernel table, a rank that has one and runs the same part of the model. */
#pragma once

#include "analysis/communication/collectives.h"

struct replica {
	const struct rank *without_kernels, *replica;
};

/* The owner frees the items. */
typedef VECTOR(struct replica) replica_list;

/* A replica is in the same pipeline stage, and has the same communication calls. Lists at most `most`. */
replica_list find_replicas(const struct collectives *collectives, size_t most);
