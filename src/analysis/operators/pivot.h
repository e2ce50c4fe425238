/* Compute calls grouped by any keys, over all ranks. */
#pragma once

#include "analysis/operators/chip.h"
#include "model/calls/call_keys.h"
#include "records/tally.h"

struct group {
	const union cell *keys; /* in the order of pivot.keys */
	struct signature example; /* of its first call */
	bool mixed; /* other calls differ from it in type or shapes */
	struct tally tally;
	double per_step; /* ns per step and rank */

	/* Over the ranks that ran it. */
	int64_t rank_count, rank_least, rank_most, slowest_rank;
};

/* Starts zeroed but for the keys, and the chip if the user gave one. */
struct pivot {
	enum call_key keys[KEY_COUNT];
	size_t key_count;
	struct chip chip;

	VECTOR(struct group) groups; /* largest total first */
	struct dictionary known;
	double compute_total, compute_per_step; /* ns, of all calls in scope, whatever the filters on signatures */
	int64_t rank_count;
	bool unmarked, totals_only, names_only, inferred; /* true of any rank */
};

/* Passes over unknown keys, which the query has refused by now. */
void pivot_set_keys(struct pivot *pivot, const char *list);

/* Conditions on keys pick calls before they are grouped; others are ignored. False if that failed the table. */
bool pivot_run(struct pivot *pivot, struct selection *selection, const struct conditions *conditions);
void pivot_free(struct pivot *pivot);
