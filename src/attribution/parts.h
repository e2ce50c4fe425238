/* Splits a pass into the embedding, the layers with their attention and MLP, the head and the loss. */
#pragma once

#include "attribution/step_calls.h"

/*
 * These two set the part and layer of each call in one block, and return its number of layers. What follows the head
 * of a forward pass is the loss if the job trains, and else sampling.
 */
size_t find_forward_parts(struct step_calls block, bool trains);
size_t find_backward_parts(struct step_calls block);
