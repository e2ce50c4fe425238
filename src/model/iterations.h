/* The iterations of a serving job, each with its phase. */
#pragma once

#include "read/reading.h"

/*
 * Call it on kernels just read. If `may_infer`, or with a marker, kernels that have no steps get their iterations'
 * numbers as steps. Marked steps count as iterations where they have a phase.
 */
void find_iterations(struct reading *reading, bool may_infer, const char *marker);

/* Whether a long pause between two iterations was taken for a wait for requests, and so belongs to neither. */
bool iterations_pause(const struct records *records);

/* A pause in which the host compiled, collected garbage or the like is free time of the iteration before it. */
void count_worked_pauses(struct records *records, const struct records *host);
