/* What the analyses of operators have to say to the user. */
#pragma once

#include "analysis/operators/pivot.h"

/* Calls pivot_of, and fails the table and gives NULL too if no compute kernel ran. */
const struct pivot *pivot_or_refusal(struct selection *selection, struct pivot_request request);

/* Notes on what the pivot's sources lack. */
void note_pivot_limits(struct table *table, const struct pivot *pivot);
