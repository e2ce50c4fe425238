/* Ranks and whole hosts that the others wait for, told from step times alone. All times are ns a step. */
#pragma once

#include "model/splits.h"

/* A rank that computes or idles longer than its stage's median rank, and waits that much less. */
struct slow_card {
	const struct split *split;
	enum part part; /* PART_COMPUTING or PART_FREE */
	double excess, typical; /* in that part; the second is the median */
	bool on_slow_host;
};

/* A host with several ranks, of which at least three in four are slow in the same part. */
struct slow_host {
	const char *name;
	enum part part;
	double excess, typical; /* the means over its slow ranks */
	size_t slow_count, rank_count;
};

struct slow_hosts {
	VECTOR(struct slow_card) cards; /* both lists have the largest excess first */
	VECTOR(struct slow_host) hosts;
	size_t host_count;
	bool knows_stages;
};

/* Of each device's single steps, the median by the time not spent waiting. The caller frees the list. */
struct splits typical_steps(const struct splits *steps);

/* The splits are of devices, and outlive the result. `least_share` is of the step, from 0 to 1. */
struct slow_hosts find_slow_hosts(const struct splits *splits, double least_share);
void slow_hosts_free(struct slow_hosts *slow);
