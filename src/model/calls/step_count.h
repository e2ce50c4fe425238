/* How many steps a rank really has, which is what "per step" divides by. */
#pragma once

#include "model/calls/call_filter.h"

struct step_count {
	int64_t steps; /* 0 if there are none */
	bool on_calls; /* they are marked on the calls, so a call with no mark is in none */
};

/* Counts the steps that are marked on the device's calls and pass the filter, or else those of the step file. */
struct step_count count_steps(const struct selection *selection, const struct call_filter *filter,
			      const struct call_source *source, int32_t device);

/* Adds notes on a kernel table that cannot be narrowed to the steps in scope, or holds less than its step file says. */
void check_kernels(const struct selection *selection, const struct call_source *source, struct notes *notes);

/* Says that a capture without steps counts as one. */
void note_unmarked_steps(struct table *table);
