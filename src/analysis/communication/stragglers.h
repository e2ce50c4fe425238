/* Which ranks the others waited for, and why. Times are ns per step, unless a comment says otherwise. */
#pragma once

#include "analysis/communication/lateness.h"

enum cause { CAUSE_UNKNOWN, CAUSE_HOST, CAUSE_COMPUTE, CAUSE_LINK };

/* How one rank held up the others. Its cohort is the ranks of its pipeline stage and serving role. */
struct straggler {
	double waited_for; /* by each other rank of the communicator that it held up most */
	double share; /* its part of waited_for, which ranks that came late together divide */
	double on_links; /* the part of waited_for that is slow transfers */
	int64_t late_calls; /* the calls to which it came last, or with the last */
	const struct rank_call *worst; /* the first rank's call in the collective where it cost most, or NULL */
	bool slow;
	enum cause cause; /* CAUSE_UNKNOWN unless it is slow */
	enum lateness_reason reason; /* likewise, and only where kernels show it */

	/* In these three, fused kernels count as communication and not as computing. */
	double excess[PART_COUNT]; /* over the median of its cohort's ranks that are not slow */
	double scores[PART_COUNT]; /* in standard deviations from its cohort's mean */
	double computing_over_mean; /* its computing less its cohort's mean */

	int64_t votes; /* by msprof-analyze's test, or NONE for an uncaptured rank */
	double vote_score; /* its votes in standard deviations from the mean */
};

/* What slow transfers added to one collective. */
struct link_delay {
	double time; /* in ns, or 0 if none was slow */
	uint32_t rank_index; /* the rank whose transfers were slowest */
};

struct stragglers {
	const struct collectives *collectives; /* which last as long as the stragglers */
	struct straggler *ranks; /* one for each of collectives.ranks */
	struct link_delay *link_delays; /* one for each of collectives.list */
	struct lateness lateness;
	double jitter; /* how long an ordinary rank is waited for */
};

struct straggler_options {
	struct peer_plan plan;
	double least_share; /* a rank is slow from this share of the step above the jitter */
};

extern const struct analysis stragglers_analysis;

/* NULL if that failed the table; else the caller releases it with analysis_release. */
const struct stragglers *stragglers_of(struct selection *selection, struct straggler_options options);

bool any_rank_is_slow(const struct stragglers *stragglers);

/* Whether a rank could have been found slow, which takes two ranks of one communicator and stage, or a peer's name. */
bool ranks_were_compared(const struct collectives *collectives);

/* Whether msprof-analyze would call the rank slow. */
bool is_voted_slow(const struct straggler *straggler);

/*
 * "slow" for a card that computes more and communicates less than its cohort, "fast" for the reverse, or NULL. Both
 * scores must pass `least_score`, and the computing must differ by 1 percent of the step.
 */
const char *card_speed_name(const struct straggler *straggler, double step, double least_score);

/* NULL for CAUSE_UNKNOWN. */
const char *cause_name(enum cause cause);
