/* Who the others waited for, and why. Times are ns per step. */
#pragma once

#include "analysis/communication/meetings.h"

enum cause { CAUSE_UNKNOWN, CAUSE_HOST, CAUSE_COMPUTE, CAUSE_LINK };

/* One for each party, in their order. */
struct straggler {
	double waited_for; /* by each other rank of the group that it held up most */
	double share; /* of that, where ranks that came late together divide it */
	double on_links; /* the part of it that is slow transfers */
	int64_t late_calls; /* in which it came last, or with the last */
	const struct attendance *worst; /* of another rank, in the call where it cost most; or NULL */
	bool slow;
	enum cause cause;
	double excess[PART_COUNT]; /* over the median of its pipeline stage; computing leaves out fused kernels */
	double scores[PART_COUNT]; /* in standard deviations from the mean of that stage */
	double from_mean; /* its computing less that mean */
	int64_t votes;
	double vote_score;
};

struct stragglers {
	struct straggler *of;
	double *link_delays; /* ns that slow transfers added to each meeting */
	uint32_t *link_culprits;
	double jitter; /* what an ordinary rank is waited for */
};

/* A rank is slow from `least_share` of the step above the jitter. */
struct stragglers stragglers_find(const struct meetings *meetings, double least_share);
void stragglers_free(struct stragglers *stragglers);
/* NULL for CAUSE_UNKNOWN. */
const char *cause_name(enum cause cause);
