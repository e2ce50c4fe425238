/* The iterations of a serving job, each beside its like: those of the same rank and phase. */
#pragma once

#include "analysis/steps/verdict.h"
#include "model/result_cache.h"
#include "records/steps.h"

struct judged_iteration {
	struct iteration iteration; /* its start is from its rank's first task, and its split has the rank */
	const struct capture *capture;
	size_t typical; /* the position in the list of the one with the median length among its like */
	double excess; /* ns above the typical one, for a prefill at as many tokens */
	bool slow;
};

/* It covers all steps, whatever the scope, so that an iteration is always judged against the same ones. */
struct latency {
	VECTOR(struct judged_iteration) iterations; /* rank by rank, in time order; there may be none */
	size_t rank_count;
	bool inferred; /* some rank marked no steps */
};

extern const struct analysis latency_analysis;

/*
 * A slow iteration takes `slow_factor` times the typical one. NULL if that failed the table; else the caller releases
 * the result with analysis_release.
 */
const struct latency *latency_of(struct selection *selection, double slow_factor);

/* Its length in ns. */
int64_t latency_ns(const struct judged_iteration *judged);

const struct judged_iteration *typical_iteration(const struct latency *latency, const struct judged_iteration *judged);

/* Some iterations of a struct latency, shortest first. The owner frees the items. */
typedef VECTOR(const struct judged_iteration *) iterations_by_length;

/* Those whose index is among the scope's steps. */
iterations_by_length iterations_in_scope(const struct latency *latency, const struct scope *scope);

/* Its times are ns. */
struct latency_summary {
	int64_t count, slow_count;
	int64_t p50, p99, longest, total;
	int64_t shares[PART_COUNT]; /* in hundredths of a percent */
	enum part verdict; /* PART_COUNT if no rule matches */
};

/* There must be one iteration at least. */
struct latency_summary summarise_latency(const iterations_by_length *iterations, const struct limits *limits);
