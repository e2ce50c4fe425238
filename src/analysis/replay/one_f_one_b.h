/*
 * Runs the 1F1B schedule as Megatron does: between its passes a stage exchanges tensors with a neighbour, and each
 * exchange begins when both have reached it. Times are ns.
 */
#pragma once

#include "analysis/replay/pipeline.h"

/* What one pass of one micro-batch takes on a stage. */
struct pass_cost {
	double fixed; /* outside the layers, as in the embedding, head and loss */
	double per_layer;
};

struct pipeline_model {
	struct pipeline shape;
	struct pass_cost forward[MOST_STAGES], backward[MOST_STAGES];
	double exchange;
};

/* The time of one such pass with the model's layers. */
double pass_time(const struct pipeline_model *model, int32_t stage, enum pass pass);

/*
 * Returns the time from the first stage's first pass to the end of its last. Unless `starts` is NULL, it gets the start
 * of each pass, stage after stage.
 */
double simulate_pipeline(const struct pipeline_model *model, double *starts);

/* Moves layers between the model's stages until no move shortens the batch. Each stage keeps one at least. */
void choose_best_split(struct pipeline_model *model);
