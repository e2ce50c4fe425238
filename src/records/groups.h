/* A kernel table reduced to what the operator pivot needs. */
#pragma once

#include "base/dictionary.h"
#include "records/attribution.h"
#include "records/tally.h"

/* The compute calls that share a signature, device, stream and step. */
struct call_group {
	struct kernel like; /* a call that stands for them all: it has their total time, and no start */
	struct tally tally;

	/* Only the groups of a digest keep these apart. */
	enum pass pass;
	enum model_part part;
	bool from_host;
};

struct attribution attribution_of_group(const struct call_group *group);

void call_group_free(void *group);
size_t call_group_bytes(const void *group);

RECORD_VECTOR(call_groups, struct call_group, .free_record = call_group_free, .owned_bytes = call_group_bytes);

/* Sorts calls into groups, a batch at a time. It starts zeroed but for `into` and `attributions`. */
struct grouper {
	struct records *into; /* its steps_folded says whether the steps of one phase share their groups */
	const struct records *attributions; /* those of the calls, if passes and parts are to be kept apart */
	struct dictionary groups, marks;
	VECTOR(uint32_t) latest; /* by signature: its last call's group plus one, which mostly fits the next */

	struct kernel first_call;
	size_t taken; /* how many calls */
	bool has_repeats; /* the first call came again, as in a table that was appended to itself */
};

/* Adds a step mark for each new step among the first `count` calls. */
void grouper_mark_steps(struct grouper *grouper, const struct records *from, size_t count);

/* Adds the first `count` calls to their groups, and marks their steps. */
void grouper_take(struct grouper *grouper, const struct records *from, size_t count);

void grouper_free(struct grouper *grouper);

/* Returns new records, with groups in place of the calls. `attributions` are as for a grouper. */
struct records *group_kernels(const struct records *kernels, const struct records *attributions, bool fold_steps);
