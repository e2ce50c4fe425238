/* How many steps a rank really has, which is what "per step" divides by. */
#pragma once

#include "analysis/call_keys.h"

/* Those marked on the device's calls and in scope, else those of the step file. 0 if there are none. */
int64_t count_steps(const struct selection *selection, const struct call_source *source, int32_t device);

/* Says that a capture without steps counts as one. */
void note_unmarked_steps(struct table *table);
