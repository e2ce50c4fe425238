/* Moves kernel time between ranks, and keeps its sum. */
#pragma once

#include "analysis/replay/replay.h"

/* Moves kernel time from heavy pipeline stages to light ones as far as that pays, as if layers could be divided. */
void even_out_stages(struct scenario *scenario);

/* Gives every rank that has experts its stage's mean time in grouped matmuls. */
void even_out_experts(struct scenario *scenario);

/* In each step, the ranks of a stage get the same time in each type of kernel but the experts'. */
void even_out_data(struct scenario *scenario);
