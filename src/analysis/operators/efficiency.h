/* How well a group of like calls uses the chip. */
#pragma once

#include "analysis/operators/pivot.h"
#include "analysis/operators/workload.h"

/* A figure is NAN where it is unknown. */
struct efficiency {
	struct workload workload;
	bool causal; /* it is attention that ran too fast to have had no mask */
	double flops; /* of one call, with the causal mask if it is taken to have one */
	double tflops, gbps;
	double intensity; /* FLOPs to a byte */
	double peak_tflops;
	double mfu; /* 0 to 1 */

	/* These are the MFU of attention under each guess at its mask. */
	double unmasked_mfu_pct, causal_mfu_pct;
};

struct efficiency efficiency_of(const struct group *group, const struct chip *chip);
