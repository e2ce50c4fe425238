/* What the last rank of each collective did more than the others since they were last level. */
#pragma once

#include "analysis/communication/collectives.h"

enum lateness_reason {
	LATE_UNKNOWN,
	LATE_DATA, /* it had larger shapes, more kernels or longer attention */
	LATE_EXPERTS, /* its grouped matmuls took longer */
	LATE_CARD, /* it did the same work more slowly */
	LATE_HOST, /* its device idled */
	LATENESS_REASON_COUNT,
};

/* Waiting for one reason, where no rank is late throughout. Times are ns per step and rank. */
struct moving_lateness {
	double lost;
	int64_t collectives, ranks; /* those in which it arose, and the ranks that came last to any of them */

	/* In the collective that lost most, these are the last rank and its work over the others' mean. */
	const struct rank_call *worst;
	double worst_ratio;
};

/* For each rank, what the others lost to it. */
struct rank_lateness {
	double lasting[LATENESS_REASON_COUNT]; /* where it is late throughout */
	double moving; /* where other ranks are late as often */
};

struct lateness {
	struct moving_lateness moving[LATENESS_REASON_COUNT];
	struct rank_lateness *ranks; /* one for each of collectives.ranks; the owner frees them */
};

struct lateness explain_lateness(const struct collectives *collectives);

/* The reason for half or more of what was lost to the rank, or LATE_UNKNOWN. */
enum lateness_reason main_reason(const struct rank_lateness *rank);

/* NULL for LATE_UNKNOWN. */
const char *lateness_reason_name(enum lateness_reason reason);

/* Gives each of one rank's calls, which are in time order, the kernels that started since the one before. */
void measure_work_before(struct rank_call *calls, size_t count, const struct records *kernels, int64_t device);
