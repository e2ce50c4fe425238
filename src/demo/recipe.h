/* What a made-up job does, read from JSON like data/demo/training.json. Times are ns; texts belong to the JSON. */
#pragma once

#include <cJSON.h>

#include "records/kernels.h"

/* Groups of `size` ranks that lie `stride` apart. */
struct made_group {
	const char *name;
	int64_t size, stride;
};

/* A kernel or a collective that the steps run. */
struct made_op {
	const char *type; /* "MatMulV3", or for a collective "allReduce" */
	int64_t duration;
	int64_t gap; /* idle time before it */

	const char *host; /* the framework operator that launches it */
	const char *stall; /* what the host does during the gap, or NULL */
	const char *range; /* the user range that its block lies in, or NULL */
	const char *steps; /* a list of the steps that have it; NULL for all */

	/* These describe a kernel. */
	const char *core, *shapes, *output, *dtype, *format, *state;
	const char *ranks; /* a list of the ranks that run it; NULL for all */
	int64_t blocks;
	int64_t mhz; /* 0 for the usual clock */
	double ratios[PIPE_COUNT];
	bool cube, vector; /* it has counters for that kind of core */

	/* These describe a collective. */
	const struct made_group *group; /* NULL for a kernel */
	int64_t bytes;
	bool hidden; /* it runs beside what follows */
};

/* A rank that loses `delay` before or in each collective. */
struct lateness {
	int64_t rank, delay;
	const char *cause; /* "host", "compute" or "link" */
};

struct recipe {
	cJSON *json;
	const char *name;
	const char *outputs; /* a list of words that choose the files to write */
	bool unmarked; /* the job never calls profiler.step(); only kernel tables and traces can say so */
	int64_t seed, ranks, first_step, steps, noise_pct, clock_skew;

	VECTOR(struct made_group) groups;
	VECTOR(struct lateness) late;
	VECTOR(struct made_op) ops; /* those of one step */
};

/* False if the text is no JSON object. The caller frees the recipe either way. */
bool recipe_read(struct recipe *recipe, const char *text);
void recipe_free(struct recipe *recipe);

/* The rank at `place` in the group that holds `rank`. */
int64_t group_member(const struct made_group *group, int64_t rank, int64_t place);

/* The rank's number within its group. */
int64_t group_place(const struct made_group *group, int64_t rank);
