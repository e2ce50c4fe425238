/* Moves kernel time between ranks, and keeps its sum. */
#pragma once

#include "analysis/replay/replay.h"

/* Moves kernel time from heavy pipeline stages to light ones as far as that pays, as if layers could be divided. */
void even_out_stages(struct scenario *scenario);

/* Gives every rank that has experts its stage's mean time in grouped matmuls. */
void even_out_experts(struct scenario *scenario);
