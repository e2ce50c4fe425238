/* The runs of an input, and how long each takes. */
#pragma once

#include "analysis/operators/chip.h"
#include "model/selection.h"

/* Its texts are interned or constant, and NAN or NONE is unknown. */
struct run {
	const char *name;
	const char *scope_name; /* what --run takes for it; of a kernel's repeats, the launch with the median time */
	double time; /* ns: a job's step, a kernel's duration, or a program's elapsed time */
	double spread_pct; /* the standard deviation of its repeats, against their mean */
	int64_t repeats, ranks;
	int64_t ended_at; /* ns since the epoch */

	/* Only a kernel has these. */
	int64_t working_cores;
	const char *pipe;
	double gbps, l2_hit_pct;
};

typedef VECTOR(struct run) run_list;

/* The fastest is first. The selection is open, and `chip` is the user's or zeroed. The caller frees the items. */
run_list runs_of(struct selection *selection, const struct chip *chip);
