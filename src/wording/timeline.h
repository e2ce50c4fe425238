/* What is said of a timeline and its lanes. */
#pragma once

#include "analysis/kernel/cores.h"
#include "analysis/timeline/timeline.h"

/* Gives the lanes of a job their labels, which are interned or constant. */
void label_lanes(struct timeline *timeline, struct text_pool *pool);

/* Says that ranks past TIMELINE_RANK_LIMIT were left out. */
void note_timeline_rank_limit(struct table *table);

/* Says which core the table shows. For NULL it fails the table, unless that has failed already. */
void explain_pipeline(struct table *table, const struct core *shown, bool core_was_named);
