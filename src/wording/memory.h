/* What the analysis of device memory has to say to the user. */
#pragma once

#include "analysis/memory.h"

/* Calls memory_peaks_of for the newest capture of each rank, and warns if the scope chooses steps. */
const struct memory_peaks *explained_memory_peaks(struct selection *selection, struct memory_options options);

/* Copies the highest peak in scope, of one component unless that is NULL. False if that failed the table. */
bool choose_memory_peak(struct selection *selection, const char *component, struct memory_peak *chosen);

/* Gives "rank 3", which the table owns, or the capture's name if it has no rank. */
const char *peak_place(struct table *table, const struct memory_peak *peak);
