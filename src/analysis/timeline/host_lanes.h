/* The lanes of a host's threads. */
#pragma once

#include "analysis/timeline/timeline.h"

/* Adds the framework's, CANN's and Python's calls to the last owner, with a group of lanes for each thread. */
void add_host_lanes(struct timeline *timeline, const struct records *host, int64_t offset, const struct job *job);
