/* The blocks of kernels that repeat inside a step, each folded into one typical layer. All times are ns. */
#pragma once

#include "model/result_cache.h"
#include "records/kernels.h"

/* The kernels that have the same position in each layer of a block. */
struct layer_kernel {
	struct signature example;
	double total_time, total_gap; /* the gap is the free time before a kernel */
	double mean_time, mean_gap;
	double share_pct; /* of its time and gap, in those of all the block's kernels */
};

/* The layers of a block that come at the same place in their passes. A length includes the gap before the layer. */
struct layer_place {
	double count, total_length;
	double mean_length;
	double of_median_pct; /* the mean length against that of the block's median place */
	bool slow;
};

struct layer_block {
	enum phase phase;
	double count; /* of its layers in all steps */
	int64_t longest_run; /* the most layers that follow each other directly */
	VECTOR(struct layer_kernel) kernels;
	VECTOR(struct layer_place) places; /* as many as a pass has layers */
	size_t slow_places;

	double mean_length; /* of a layer's kernels and gaps together */
	double free_pct; /* the gaps' share of that length */
};

struct layers {
	int64_t rank;
	VECTOR(struct layer_block) blocks; /* the one with the most kernels in all comes first */
};

extern const struct analysis layers_analysis;

/*
 * The layers of the first rank in scope that has kernels. NULL if that failed the table; else the caller releases them
 * with analysis_release.
 */
const struct layers *layers_of(struct selection *selection);
