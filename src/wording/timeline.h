/* What is said of a timeline and its lanes. */
#pragma once

#include "analysis/timeline/pipeline_lanes.h"
#include "analysis/timeline/timeline_lanes.h"
#include "analysis/timeline/waits.h"

/* Gives the lanes of a job their labels, which are interned or constant. */
void label_lanes(struct timeline *timeline, struct text_pool *pool);

void note_omissions(struct table *table, struct timeline_omissions omitted);

/* Says whom `rank` waited for, if the timeline is of a wait, and which ranks have no kernels. */
void caption_job_timeline(struct table *table, const struct timeline *timeline, int64_t rank,
			  const struct awaited *awaited);

void refuse_untraced_core(struct table *table, const struct core *core);

/* Captions the timeline of those cores. */
void explain_pipeline(struct table *table, const struct cores *cores, const struct shown_cores *shown);
