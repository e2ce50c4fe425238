/* Tells prefill from decode, by the kinds of attention kernel and the rows of the matmuls. */
#pragma once

#include "records/kernels.h"

/* Whether the kernels have attention, and neither its gradient nor an optimizer. */
bool looks_like_serving(const struct records *kernels);

/* Sets each iteration's tokens and phase. Returns whether any has a phase. */
bool label_phases(struct records *kernels);
