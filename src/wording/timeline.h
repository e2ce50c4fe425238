/* What is said of a timeline and its lanes. */
#pragma once

#include "analysis/timeline/pipeline_lanes.h"

/* Gives the lanes of a job their labels, which are interned or constant. */
void label_lanes(struct timeline *timeline, struct text_pool *pool);

/* Says that ranks past TIMELINE_RANK_LIMIT were left out. */
void note_timeline_rank_limit(struct table *table);

void refuse_untraced_core(struct table *table, const struct core *core);

/* Captions the timeline of those cores. */
void explain_pipeline(struct table *table, const struct cores *cores, const struct shown_cores *shown);
