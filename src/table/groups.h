/* A kernel table reduced to what the operator pivot needs. */
#pragma once

#include "base/dictionary.h"
#include "table/records.h"

/* Starts zeroed but for the first. */
struct grouper {
	struct records *into; /* its steps_folded says whether the steps of one phase share their groups */
	struct dictionary groups, marks;
	VECTOR(uint32_t) latest; /* by signature: its last call's group plus one, which mostly fits the next */
};

/* These add the first `count` calls to the marks, and to the marks and groups. */
void grouper_mark_steps(struct grouper *grouper, const struct records *from, size_t count);
void grouper_take(struct grouper *grouper, const struct records *from, size_t count);
void grouper_free(struct grouper *grouper);

/* New records, with groups in place of the calls. */
struct records *group_kernels(const struct records *kernels, bool fold_steps);
