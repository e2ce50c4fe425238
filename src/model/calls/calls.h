/* Single calls from all ranks, as references into their records. */
#pragma once

#include "model/calls/call_keys.h"

/* A copy of what a capture's calls need, so that the list can outlive the dataset. */
struct call_owner {
	struct capture capture; /* it has only its index, name, kind, settings and devices */
	struct records *records;
	struct records *attributions; /* NULL unless they were needed */
};

struct call {
	uint32_t owner, index;
};

/* Starts zeroed, but for `needs`. */
struct calls {
	unsigned needs; /* the flags of enum call_need that the caller wants beyond those of the conditions */
	VECTOR(struct call_owner) owners;
	VECTOR(struct call) list;
	bool totals_only; /* some capture has totals by type, and no single calls */
};

/* Conditions on keys pick the calls; others are ignored. False if that failed the table. */
bool calls_collect(struct calls *calls, struct selection *selection, const struct conditions *conditions);
void calls_sort_by_start(struct calls *calls);
void calls_free(struct calls *calls);

const struct kernel *call_kernel(const struct calls *calls, struct call call);
struct call_source call_source_of(const struct calls *calls, struct call call);

/* Its start from its rank's first task, or NONE. */
int64_t call_start(const struct calls *calls, struct call call);
