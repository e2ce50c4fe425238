/* What the analyses of iterations and layers have to say to the user. */
#pragma once

#include "analysis/operators/layers.h"
#include "analysis/steps/latency.h"

/* Calls latency_of, and fails the table and gives NULL too if there are no iterations. */
const struct latency *latency_or_refusal(struct selection *selection, double slow_factor);

/* Adds "Rank 0.", if the rank is known and has blocks. */
void add_layers_rank(struct buffer *out, const struct layers *layers);

/* Adds a sentence on each block, such as "Block 0: 8 layers a step, each 1.2 ms and 3% free." */
void add_block_summaries(struct buffer *out, const struct layers *layers);
