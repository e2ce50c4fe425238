/* Moves kernel time between ranks, and keeps its sum. */
#pragma once

#include "analysis/replay/replay.h"

/*
 * Gives every pipeline stage the mean kernel time of the stages, as if layers could be divided at will. The host's work
 * of launching them moves with the kernels.
 */
void even_out_stages(struct scenario *scenario);

/* Gives every rank that has experts its stage's mean time in grouped matmuls. */
void even_out_experts(struct scenario *scenario);
