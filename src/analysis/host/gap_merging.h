/* Makes one gap of many, so that what is kept of a device does not grow with its calls. */
#pragma once

#include "analysis/host/gaps.h"

/* What keeps gaps apart, beside their slices' causes and places, their phase and their length. */
struct gap_likeness {
	bool by_step; /* without it, only the first step is told from the others, if `by_first_step` */
	bool by_first_step, by_next;
	bool closely; /* also their main cause, and lengths that differ by over 3% */
	size_t kept_apart; /* so many of the longest stay as they are */
};

/* Merges the gaps that every rule treats alike. */
void merge_alike_gaps(struct device_gaps *device, struct gap_likeness likeness);

/* Leaves one gap with one slice for each total of that grouping, from which add_up_gaps gets the same totals. */
void merge_gaps_into_totals(struct device_gaps *device, struct gap_grouping grouping);
