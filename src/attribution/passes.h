/* Splits a step into forward, backward, recompute and optimizer passes. */
#pragma once

#include "attribution/step_calls.h"

/* Sets each call's pass, and marks those that start a block. */
void find_passes(struct step_calls step);
