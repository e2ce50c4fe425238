/* The timeline of simulated cores: a group of lanes for each of their pipes. */
#pragma once

#include "analysis/kernel/cores.h"
#include "analysis/timeline/timeline.h"

/* They are of one launch. The owner frees the list. */
struct shown_cores {
	VECTOR(const struct core *) list;
	bool lane_for_each_core; /* there are too many to show their pipes apart */
};

/*
 * `name` is a core, an AI core such as "core3", "all", or NULL for the longest core. The siblings of a core are the
 * other parts of its AI core. `launch` is as for core_named.
 */
struct shown_cores choose_cores(const struct cores *cores, const char *launch, const char *name, bool with_siblings);

/* False if they have no events. */
bool timeline_gather_pipeline(struct timeline *timeline, struct selection *selection, const struct shown_cores *shown);
