/* Compute calls grouped by any keys, over all ranks. */
#pragma once

#include "analysis/operators/chip.h"
#include "model/calls/call_keys.h"
#include "model/result_cache.h"
#include "records/tally.h"

struct group {
	const union cell *keys; /* in the order of pivot.keys */
	struct signature example; /* that of its first call */
	bool mixed; /* other calls differ from the example in type or shapes */
	struct tally tally;
	double per_step; /* ns per step and rank */

	/* These describe the totals of the ranks that ran it. */
	int64_t rank_count, rank_least, rank_most, slowest_rank;
};

struct pivot {
	enum call_key keys[KEY_COUNT];
	size_t key_count;
	VECTOR(struct group) groups; /* largest total first */
	struct dictionary group_numbers; /* it holds the groups' keys */

	struct chip chip; /* the user's, or else the captures' */
	double compute_total, compute_per_step; /* ns of all calls in scope, whatever the filters on signatures */
	int64_t rank_count;

	/* Where keys or filters are about the model, these are the ns that the host did not place, and that nothing
	 * did. */
	double inferred_total, unplaced_total;

	bool no_compute; /* no compute kernel ran in the scope, and no filter is the reason */

	/* Each is true if it holds for any rank. */
	bool unmarked; /* it has no steps */
	bool inferred; /* its steps are inferred iterations */
	bool incomplete; /* some kernel table is cut short or sampled */
	bool totals_only; /* it has totals by type, and no single calls */
	bool names_only; /* its kernels have no types, shapes or counters */
};

struct pivot_request {
	const char *keys; /* such as "type,shapes"; unknown ones are passed over, as the query has refused them */
	const struct conditions *conditions; /* those on keys pick calls before they are grouped; may be NULL */
	struct chip chip; /* the user's, or zeroed */
	bool without_host; /* passes and parts are inferred, so that no trace is read */
};

extern const struct analysis pivot_analysis;

/* NULL if that failed the table. The caller releases it with analysis_release. */
const struct pivot *pivot_of(struct selection *selection, struct pivot_request request);

/* The group's share of all compute time in scope. */
double group_share_pct(const struct pivot *pivot, const struct group *group);
