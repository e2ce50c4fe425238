/* The steps of a training job, and the iterations of a serving one. */
#pragma once

#include "records/records.h"

/* These three partition a step. */
enum part { PART_COMPUTING, PART_COMMUNICATION, PART_FREE, PART_COUNT };

struct step {
	int64_t id; /* NONE if the job marked no steps */
	int64_t device;
	int64_t rank; /* only where one file covers many ranks */
	int64_t parts[PART_COUNT]; /* never missing; communication is the exposed part */
	int64_t overlapped, bubble, preparing;
};

RECORD_VECTOR(steps, struct step);

enum phase { PHASE_UNKNOWN, PHASE_PREFILL, PHASE_DECODE, PHASE_COUNT };

/* A step of the kernels, marked or inferred. */
struct iteration {
	struct step split;
	int64_t start, kernels;
	int64_t tokens; /* the rows of its matmuls, or NONE */
	int64_t drafts, draft_time; /* its passes after the first has picked a token, as in speculative decoding */
	enum phase phase;
};

/* A forward pass that a serving engine marked, as vLLM and SGLang do. It stands for a step. */
struct engine_step {
	int64_t id;
	enum phase phase;
};

/* They are numbered from 0, in order. */
RECORD_VECTOR(engine_steps, struct engine_step);

/* They are in order of device, then step. Training has none, nor has a capture in which nothing repeats. */
RECORD_VECTOR(iterations, struct iteration);

/* The sum of the three parts. */
int64_t step_length(const struct step *step);

/* NULL for PHASE_UNKNOWN. */
const char *phase_name(enum phase phase);

/* NULL if there is none. */
const struct iteration *records_iteration(const struct records *records, int64_t device, int64_t step);
