/* How well a group of like calls uses the chip. */
#pragma once

#include "analysis/operators/pivot.h"
#include "analysis/operators/workload.h"

/* NAN where unknown. */
struct efficiency {
	struct workload workload;
	bool causal; /* attention that ran too fast to have had no mask */
	double flops; /* of a call, with that mask */
	double tflops, gbps, intensity; /* FLOPs to a byte */
	double peak_tflops, mfu; /* 0 to 1 */
};

struct efficiency efficiency_of(const struct group *group, const struct chip *chip);
