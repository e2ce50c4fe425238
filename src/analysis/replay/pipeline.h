/* The pipeline that a graph's pass blocks show: its stages, their layers, and whether they run the 1F1B schedule. */
#pragma once

#include "analysis/replay/graph.h"

enum { MOST_STAGES = 64, MOST_MICRO_BATCHES = 4096, MOST_LAYERS = 4096 };

enum pipeline_fault {
	PIPELINE_IS_1F1B, /* a job with no pipeline counts as one stage */
	PIPELINE_HAS_NO_PASSES,
	PIPELINE_STAGES_UNKNOWN, /* ranks send and receive, but nothing says which stage each is */
	PIPELINE_LACKS_STAGE,
	PIPELINE_TOO_LARGE,
	PIPELINE_IS_OTHER_SCHEDULE,
};

/* Only the first two fields are set unless it is 1F1B. */
struct pipeline {
	enum pipeline_fault fault;
	int64_t faulty_stage; /* the one that is lacking, or runs another schedule */

	int32_t stages, micro_batches;
	int32_t layers[MOST_STAGES]; /* 0 where they are not known */
};

struct pipeline pipeline_of(const struct graph *graph);

/* Whether every stage's layers are known. */
bool pipeline_has_layers(const struct pipeline *pipeline);

/* Its pipeline stage, which is 0 where there is no pipeline. */
int64_t stage_of_rank(const struct graph_rank *rank);

/* The forward and backward blocks of a rank between two optimizer steps. They are in one step. */
struct batch {
	const struct graph_block *blocks;
	size_t count;
};

/* Moves on to the rank's next batch, from a zeroed one to its first. False after the last. */
bool next_batch(const struct graph_rank *rank, struct batch *batch);

/* Whether the batch's blocks are those that the pipeline's schedule has for that stage. */
bool follows_schedule(const struct pipeline *pipeline, int64_t stage, struct batch batch);

/* How many forward passes a stage runs before it starts to alternate. */
int32_t warm_up_passes(int32_t stages, int32_t micro_batches, int32_t stage);

/* The pass that 1F1B has at that position on a stage with such a warm-up. */
enum pass scheduled_pass(int32_t warm_up, int32_t micro_batches, int32_t position);

/* The share of its time that a stage waits if all stages are equally fast, from 0 to 1. */
double theoretical_bubble(int32_t stages, int32_t micro_batches);
