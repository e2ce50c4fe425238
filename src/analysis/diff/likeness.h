/* Whether two sides were captured alike, and are of one workload. */
#pragma once

#include "analysis/diff/side.h"

/* Each flag is false where a side does not say. */
struct likeness {
	bool level_differs, ranks_differ, chip_differs, steps_differ, calls_differ, mix_differs;
	bool flag_differs[SETTING_FLAG_COUNT];
	bool operator_differs, only_one_is_simulated;

	double base_calls, new_calls; /* compute kernels in a step of one rank */
	double shared_pct; /* of the kernels: by time or by count, whichever is more. NAN if they cannot be matched */
	bool unrelated;
};

struct likeness likeness_of(const struct side_summary *base, const struct side_summary *new);

/* The steps that each of its ranks has; NAN if unknown. */
double steps_of_rank(const struct side_summary *side);
