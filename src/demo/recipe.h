/* What a made-up job does, read from JSON like data/demo/training.json. Times are ns; texts belong to the JSON. */
#pragma once

#include <cJSON.h>

#include "records/kernels.h"

/* Groups of `size` ranks that lie `stride` apart. */
struct made_group {
	const char *name;
	int64_t size, stride;
};

struct made_op {
	const char *type; /* of a collective: "allReduce" */
	int64_t duration, gap; /* the gap is idle time before it */

	const char *core, *shapes, *output, *dtype, *format, *state;
	const char *host, *stall; /* the framework operator that launches it; what the host does during the gap */
	const char *ranks,
		*steps; /* lists of those that run this kernel, and of the steps that have it; NULL for all */
	const char *range; /* the user range that its block lies in */
	int64_t blocks, mhz; /* 0 MHz is the usual clock */
	double ratios[PIPE_COUNT];
	bool cube, vector;

	const struct made_group *group; /* set only for a collective */
	int64_t bytes;
	bool hidden; /* runs beside what follows */
};

/* A rank that loses `delay` before or in each collective. */
struct lateness {
	int64_t rank, delay;
	const char *cause; /* "host", "compute" or "link" */
};

struct recipe {
	cJSON *json;
	const char *name, *outputs;
	bool unmarked; /* the job never calls profiler.step(); only kernel tables and traces can say so */
	int64_t seed, ranks, first_step, steps, noise_pct, clock_skew;
	VECTOR(struct made_group) groups;
	VECTOR(struct lateness) late;
	VECTOR(struct made_op) ops; /* one step's */
};

/* False if the text is no JSON object. The caller frees the recipe either way. */
bool recipe_read(struct recipe *recipe, const char *text);
void recipe_free(struct recipe *recipe);

/* The rank at `place` in the group that holds `rank`, and a rank's own place. */
int64_t group_member(const struct made_group *group, int64_t rank, int64_t place);
int64_t group_place(const struct made_group *group, int64_t rank);
