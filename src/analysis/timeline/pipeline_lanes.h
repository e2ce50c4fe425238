/* Fills a timeline with a simulated core's instructions, a lane to a pipe. */
#pragma once

#include "analysis/timeline/timeline.h"
#include "model/selection.h"

/* `core` is a name, with "LAUNCH/" before it if need be, or NULL for the slowest. False if that failed the table. */
void timeline_gather_pipeline(struct timeline *timeline, struct selection *selection, const char *core);
