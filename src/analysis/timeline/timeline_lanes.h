/* Fills a timeline from the captures of a job. */
#pragma once

#include "analysis/timeline/timeline.h"
#include "model/selection.h"

enum { TIMELINE_RANK_LIMIT = 8 };

/* Narrows the selection to the newest captures of its first ranks. True if ranks past the limit were left out. */
bool timeline_choose_ranks(struct selection *selection);

/* Only the lanes of counters get a label. False if that failed the table. */
bool timeline_gather(struct timeline *timeline, struct selection *selection);
