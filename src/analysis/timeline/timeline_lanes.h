/* Fills a timeline from the captures of a job. */
#pragma once

#include "analysis/timeline/clocks.h"
#include "analysis/timeline/timeline.h"
#include "model/selection.h"

enum { TIMELINE_RANK_LIMIT = 8 };

/* Past this many bytes of traces and databases, further ranks get no lanes for their hosts and sub-tasks. */
#define TIMELINE_HOST_BYTES (1024 * MIB)

/* What a timeline leaves out. */
struct timeline_omissions {
	bool ranks, hosts;
};

/*
 * Takes the newest captures of the first ranks. Only the lanes of counters get a label. A failure is left in the
 * selection's table.
 */
struct timeline_omissions timeline_gather(struct timeline *timeline, struct selection *selection,
					  struct clock_anchor anchor);
