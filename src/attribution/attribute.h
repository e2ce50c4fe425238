/* Works out where in the model each call of a capture belongs. */
#pragma once

#include "records/attribution.h"
#include "scan/capture.h"

/*
 * Fills `into` with the attributions and pass blocks of the kernels. `host` are the capture's spans; if it is NULL, or
 * silent about a call, the call's place is inferred from the order and types of the kernels.
 */
void attribute_calls(struct records *into, const struct capture *capture, const struct records *kernels,
		     const struct records *host, struct text_pool *pool);
