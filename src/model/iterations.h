/* The iterations of a serving job, each with its phase. */
#pragma once

#include "read/reading.h"

/*
 * Call it on kernels just read. If `may_infer`, or with a marker, kernels that have no steps get their iterations'
 * numbers as steps. Marked steps count as iterations where they have a phase.
 */
void find_iterations(struct reading *reading, bool may_infer, const char *marker);
