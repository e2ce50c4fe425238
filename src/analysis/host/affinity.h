/* Runs of framework operators that one torch_npu function replaces. */
#pragma once

#include "analysis/host/host_roles.h"

/* Sets `fusable` in the roles of the spans that are in such runs, and counts the runs. */
void mark_affinity(const struct records *host, struct role *roles, struct host_counts *counts);

/* The function that replaces a run, given its value of enum fusable. NULL if that value is no pattern's. */
const char *affinity_function(size_t fusable);
