/* Marks where a rank's steps start and end among its nodes. */
#pragma once

#include "analysis/replay/draft.h"

/* Goes by the steps of the rank's calls. Without any, one window runs from `start`, or the first call for NO_INDEX. */
void add_windows_of_calls(struct rank_draft *rank, uint32_t start);

/* Adds a node that follows `after`, which may be NO_INDEX, and the calls from `first` up to `end`. */
uint32_t add_node_after_calls(struct rank_draft *rank, uint32_t after, size_t first, size_t end);

/* The host may be ahead of the device, so each step lasts until what it launched is done, and the next starts then. */
void extend_windows_to_calls(struct rank_draft *rank);
