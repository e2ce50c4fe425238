/* Fills a timeline from the captures. */
#pragma once

#include "analysis/timeline/timeline.h"
#include "model/selection.h"

/* Of the first few ranks in scope. False if that failed the table. */
bool timeline_gather(struct timeline *timeline, struct selection *selection);
