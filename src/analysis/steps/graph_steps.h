/* The iterations of a job in graph mode, put in order. */
#pragma once

#include "records/device.h"

/*
 * Gives each iteration once, in order of device, model and number. A missing data wait is worked out from the iteration
 * before, if that is there. The caller frees the items.
 */
graph_steps_vector ordered_graph_steps(const struct records *records);
