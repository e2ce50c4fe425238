/* Runs of framework operators that one torch_npu function replaces. */
#pragma once

#include "analysis/host/host_roles.h"
#include "records/tracks.h"

/* Sets the habit of the spans in such runs, and counts the runs. */
void mark_affinity(const struct records *host, struct role *roles, struct host_counts *counts);
/* The function for a habit from HABIT_AFFINITY up. */
const char *affinity_function(size_t fusable);
