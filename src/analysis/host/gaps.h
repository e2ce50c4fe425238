/*
 * The stretches in which a device neither computes nor communicates, and what its host did meanwhile. Views and rules
 * ask through wording/gaps.h, which first narrows the captures to those whose host calls can be read.
 */
#pragma once

#include "analysis/host/thread_join.h"
#include "model/result_cache.h"
#include "records/tracks.h"

struct device_gaps {
	const struct capture *capture;
	int64_t rank;
	struct track_total total;
	struct records *host; /* its host calls while they are in use, or if stacks were asked for; else NULL */
	enum join_outcome scheduler_join, sample_join; /* of the ftrace and the perf files beside the capture */
	int64_t first_step; /* of the capture, in scope or not; NONE if that is not known */
	int64_t gap_count; /* however they are merged; the time before the first kernel is none */
	bool steps_folded; /* its gaps do not say in which step they lie */
	VECTOR(struct gap) gaps; /* in time order, unless they are from a digest */
	VECTOR(struct gap_slice) slices; /* gap by gap */
};

struct gaps {
	VECTOR(struct device_gaps) devices;

	/* The last digest that cannot tell the steps in scope from the others, or NULL. */
	const struct capture *digest_without_steps;
};

/* What sets totals apart. */
struct gap_grouping {
	bool by_cause, by_host, by_code, by_next, by_rank, by_step;
	bool by_place; /* only then is the time before the first kernel included */
	bool by_iteration_or_not;
};

/* What a caller needs of each device's gaps. */
enum gap_detail {
	GAPS_ONE_BY_ONE,
	GAPS_FOR_RULES, /* many of them may be merged, where they are alike */
	GAPS_FOR_TOTALS, /* they may be merged into the totals of one grouping */
};

/* It is compared as bytes, so its fields leave no padding. */
struct gap_options {
	uint8_t detail; /* an enum gap_detail */
	struct gap_grouping grouping; /* for totals */
	bool with_causes; /* the host's calls are read */
	bool with_stacks; /* they are kept too, and the gaps point into them; no digest has them */
};

/* What makes gaps, or their causes, less than certain. */
struct gap_limits {
	bool misses_graph_work; /* of some device */
	bool replays_graphs; /* of some host */
	int64_t longest_lead; /* ns of a first step before its first kernel */
	int64_t unexplained_devices; /* those that have no host calls */
	int64_t unlinked_gaps, all_gaps;
	enum join_outcome scheduler_join, sample_join; /* the best of any device */
};

extern const struct analysis gaps_analysis;

/* The shared gaps, which have no stacks. NULL if that failed the table; else the caller calls analysis_release. */
const struct gaps *gaps_of(struct selection *selection, struct gap_options options);

/* Fills zeroed gaps that are not shared. False if that failed the table. The caller frees them either way. */
bool gaps_find(struct gaps *gaps, struct selection *selection, struct gap_options options);

void gaps_free(struct gaps *gaps);

struct gap_limits gap_limits_of(const struct gaps *gaps);

/* Whether it has little but attention kernels, as when those of a replayed graph were not recorded. */
bool device_misses_graph_work(const struct device_gaps *device);
