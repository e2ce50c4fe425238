/* Whom advice is for, as the job's card tells it. */
#pragma once

#include "analysis/structure/job_card.h"

struct rule_context;

/*
 * Advice is written for PyTorch on Ascend. Under the same key with one of these before it, a rule may have other advice
 * for other jobs. The first that fits the job and that the rule has is taken.
 */
enum audience { FOR_BENCHMARK, FOR_GPU, FOR_SERVING, FOR_MEGATRON, FOR_PLAIN, AUDIENCE_COUNT };

/* It starts zeroed, and is filled in when it is first asked about. */
struct known_job {
	bool known;
	struct job_card card;
	bool fits[AUDIENCE_COUNT];
};

/* Such as "gpu_". */
const char *audience_prefix(enum audience audience);

bool is_audience(struct rule_context *context, enum audience audience);

/* The card of the job, which is zeroed for files of the host's CPUs. */
const struct job_card *job_card(struct rule_context *context);
