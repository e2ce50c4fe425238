/* Where in the model each call belongs: its pass, part, layer and micro-batch, and the host code that launched it. */
#pragma once

#include "records/kernels.h"

enum pass { PASS_UNKNOWN, PASS_FORWARD, PASS_BACKWARD, PASS_RECOMPUTE, PASS_OPTIMIZER, PASS_COUNT };

/* They are in the order in which a model runs them. */
enum model_part {
	MODEL_EMBEDDING,
	MODEL_ATTENTION,
	MODEL_MLP,
	MODEL_MOE,
	MODEL_HEAD,
	MODEL_LOSS,
	MODEL_SAMPLING,
	MODEL_OPTIMIZER,
	MODEL_OTHER,
	MODEL_PART_COUNT,
};

/* What a communication call is for. */
enum purpose {
	PURPOSE_NONE, /* it is a compute kernel */
	PURPOSE_PART, /* it serves its part, as tensor and expert parallelism do */
	PURPOSE_PIPELINE,
	PURPOSE_GRADIENTS,
	PURPOSE_TIED_EMBEDDING,
	PURPOSE_PARAMETERS,
	PURPOSE_COUNT,
};

/* It has no padding, so that its bytes can be a dictionary's key. */
struct attribution {
	const char *module; /* the class of the innermost one */
	const char *operator_name; /* the outermost framework operator */
	const char *code; /* the innermost call site in the user's code */
	int32_t layer; /* from 0 on each stage, or NO_ID */
	int32_t micro_batch; /* from 1, or NO_ID */
	enum pass pass;
	enum model_part part;
	enum purpose purpose;
	uint32_t from_host; /* 1 if the host's calls named its pass or part, and 0 if both are inferred */
};

#define NO_ATTRIBUTION ((struct attribution){ .layer = NO_ID, .micro_batch = NO_ID, .part = MODEL_OTHER })

/* The distinct ones. */
RECORD_VECTOR(attributions, struct attribution);

/* For each call of the kernel table, in its order, the number of its attribution. */
RECORD_VECTOR(attribution_numbers, uint32_t);

/* One pass of one micro-batch on a device, or its optimizer step. A backward block includes its recomputation. */
struct pass_block {
	int32_t device, step;
	enum pass pass;
	int32_t micro_batch; /* NO_ID for the optimizer */
	int32_t layers;
	bool ends_model; /* it has the embedding or the head */
	int32_t exchanges_before; /* the pipeline's sends and receives since the block before, or since the step began
				   */
	uint32_t first_call, last_call; /* its first and last compute kernels, by their numbers in the kernel table */
	uint32_t first_layer_call, last_layer_call; /* the same within its layers, if it has any */
	int64_t start, end;
};

/* They are in order of device, step and start. */
RECORD_VECTOR(pass_blocks, struct pass_block);

/* That of the call with that number in the kernel table, or NULL if the records have none for it. */
const struct attribution *attribution_at(const struct records *attributions, size_t call);

/* NULL for PASS_UNKNOWN. */
const char *pass_name(enum pass pass);

const char *model_part_name(enum model_part part);

/* NULL for PURPOSE_NONE. */
const char *purpose_name(enum purpose purpose);

/* Whether the part repeats in each layer. */
bool is_layer_part(enum model_part part);
