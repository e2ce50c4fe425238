/* The operators of one rank or step beside those of a typical one. */
#pragma once

#include "analysis/steps/latency.h"
#include "model/selection.h"

/* What one operator type took on one side of the comparison, per step. */
struct operator_load {
	double calls;
	double time; /* ns */
};

struct operator_excess {
	const char *type;
	struct operator_load examined, typical;
};

struct excess {
	int64_t examined, typical; /* the numbers of the two ranks or steps */
	VECTOR(struct operator_excess) list; /* largest excess first; the caller frees it */
	bool lacks_operators; /* iteration_excess could not read those of the two iterations */
};

/* Compares the two that the caller has set. `key` is "rank" or "step". False if that failed the table. */
bool excess_compare(struct excess *excess, struct selection *selection, const char *key);

/*
 * Compares a rank with the typical one of its pipeline stage. If `examined` is NONE, it becomes the rank that computes
 * most above that. False if that failed the table, or if no two ranks of a stage have kernels.
 */
bool excess_find(struct excess *excess, struct selection *selection);

/* The ns per step by which it took longer than on the typical side. */
double excess_time(const struct operator_excess *excess);

/* Compares an iteration's operators with those of its typical one. The caller frees the result's list. */
struct excess iteration_excess(struct selection *selection, const struct latency *latency,
			       const struct judged_iteration *judged);
