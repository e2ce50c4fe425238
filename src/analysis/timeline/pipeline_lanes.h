/* Fills a timeline with a simulated core's instructions, a lane to a pipe. */
#pragma once

#include "analysis/kernel/cores.h"
#include "analysis/timeline/timeline.h"

/*
 * Takes the core of that name, or the one that runs longest if `name` is NULL. `launch` is NULL for any launch.
 * Returns the core, or NULL if there is no such core or it has no pipeline.
 */
const struct core *timeline_gather_pipeline(struct timeline *timeline, struct selection *selection,
					    const struct cores *cores, const char *launch, const char *name);
