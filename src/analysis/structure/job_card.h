/* What job the captures are of. A field is NONE, NULL or NAN unless they show it. */
#pragma once

#include "analysis/operators/chip.h"
#include "model/selection.h"

enum job_kind { JOB_UNKNOWN, JOB_TRAINING, JOB_SERVING, JOB_BENCHMARK };

struct job_card {
	enum job_kind kind;
	const char *framework;
	bool on_gpu;
	struct chip chip;

	int64_t ranks, captured_ranks;
	struct layout_sizes sizes;

	int64_t micro_batches;
	int64_t layers; /* of the whole model */
	int64_t tokens; /* in a step, over all replicas */
	double step; /* ns */
	int64_t decode, prefill; /* the median ns of such an iteration */
	double mfu_pct; /* of the whole step, on the mean stage */
};

/* It reads the kernels of one rank of each stage. `chip` is the user's, or zeroed. */
struct job_card job_card_of(struct selection *selection, struct chip chip);

/* NULL for JOB_UNKNOWN. */
const char *job_kind_name(enum job_kind kind);
