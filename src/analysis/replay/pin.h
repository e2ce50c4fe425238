/* Turns a joined draft into a graph whose unchanged replay gives the measured times. */
#pragma once

#include "analysis/replay/draft.h"

/* Orders the nodes, fits the latencies and pins the edges. It frees the draft. */
void pin_graph(struct graph *graph, struct draft *draft);
