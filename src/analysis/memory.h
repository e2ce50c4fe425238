/* The peaks of each device's memory, and how its floor moves from step to step. */
#pragma once

#include "model/selection.h"
#include "records/memory.h"

struct memory_peaks {
	bool with_growth; /* set by the caller: that needs the kernels, for their steps */
	VECTOR(struct memory_peak) list; /* the owner frees it */
};

/* Of RECORDS_MEMORY or RECORDS_MODULE_MEMORY. False if that failed the table. */
bool memory_peaks_collect(struct memory_peaks *peaks, struct selection *selection, enum record_kind kind);
/* The first with the most allocated, or NULL. */
const struct memory_peak *highest_peak(const struct memory_peaks *peaks);
