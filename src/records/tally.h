/* The mergeable summary of some calls. */
#pragma once

#include "base/histogram.h"
#include "records/kernels.h"

/* A tally starts zeroed. Its times are ns. */
struct tally {
	int64_t calls, total, shortest, longest;
	struct histogram durations;
	bool totals_only; /* some calls are known only as a sum, so there are no percentiles */

	struct {
		double weighted; /* the sum of ratio times duration */
		int64_t time; /* of the calls that have this ratio */
	} pipes[PIPE_COUNT];
};

void tally_add(struct tally *tally, const struct kernel *kernel);
void tally_add_total(struct tally *tally, const struct kernel_total *total);
void tally_merge(struct tally *into, const struct tally *from);
void tally_free(struct tally *tally);

/* These give NONE or NAN where the figure is unknown. */
int64_t tally_mean(const struct tally *tally);
int64_t tally_percentile(const struct tally *tally, int percent);
double tally_ratio(const struct tally *tally, enum pipe pipe);

enum bound { BOUND_UNKNOWN, BOUND_CUBE, BOUND_VECTOR, BOUND_MEMORY, BOUND_SCALAR, BOUND_LATENCY };

/* What holds these calls back. `*busy`, if given, becomes the share of their time that the busiest pipe worked. */
enum bound tally_bound(const struct tally *tally, double *busy);

/* NULL for BOUND_UNKNOWN. */
const char *bound_name(enum bound bound);
