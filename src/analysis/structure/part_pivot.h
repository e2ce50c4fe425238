/* The operator pivot by the places of calls in the model, and what it says about a pipeline's stages. */
#pragma once

#include "analysis/operators/pivot.h"

/*
 * The pivot by stage, pass and part, then by module and code where the host's calls can be read, and by `keys`. NULL if
 * that failed the table; else the caller releases it with analysis_release.
 */
const struct pivot *part_pivot_of(struct selection *selection, const char *keys, struct chip chip, bool with_host);

/* Where a group of such a pivot belongs. */
struct group_place {
	int64_t stage; /* may be NONE */
	enum pass pass;
	enum model_part part;
	const char *module, *code; /* either may be NULL */
};

struct group_place place_of_group(const struct pivot *pivot, const struct group *group);

/* How the stage with most computing differs from that with least. Times are ns per step and rank. */
struct stage_imbalance {
	int64_t heavy, light; /* NONE unless there are two stages */
	double heavy_time, light_time;
	double excess[MODEL_PART_COUNT]; /* what the heavy stage has more of each part; it may be negative */
};

struct stage_imbalance stage_imbalance_of(const struct pivot *pivot);
