/* The stretches in which a device is known to wait for something, whatever call its host is in. */
#pragma once

#include "base/intervals.h"
#include "records/tracks.h"

enum known_wait { WAIT_FOR_COPY, WAIT_FOR_DATA, WAIT_FOR_CPU_COLLECTIVE, KNOWN_WAIT_COUNT };

/* Times are by the device's clock. It starts zeroed. */
struct known_waits {
	struct intervals times[KNOWN_WAIT_COUNT];
};

/* These three take the records that have tasks, graph steps and spans. `device` may be NONE. */
void find_copies(struct known_waits *waits, const struct records *tasks, int64_t device);
void find_data_waits(struct known_waits *waits, const struct records *graph_steps, int64_t device);
void find_cpu_collectives(struct known_waits *waits, const struct records *host);

/* A slice with no time yet, for such a wait. */
struct gap_slice known_wait_slice(enum known_wait wait);

void known_waits_free(struct known_waits *waits);
