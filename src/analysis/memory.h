/* The peaks of each device's memory, and how its least allocation moves from step to step. */
#pragma once

#include "model/result_cache.h"
#include "records/memory.h"

struct memory_options {
	enum record_kind kind; /* RECORDS_MEMORY or RECORDS_MODULE_MEMORY */
	bool with_growth; /* this reads the kernels too, for their steps */
};

/* There is a peak for each component of each device, over the whole capture. */
struct memory_peaks {
	VECTOR(struct memory_peak) list;
};

extern const struct analysis memory_peaks_analysis;

/* NULL if that failed the table. The caller gives the result to analysis_release. */
const struct memory_peaks *memory_peaks_of(struct selection *selection, struct memory_options options);

/* The first with the most allocated, or NULL if none has allocated anything. */
const struct memory_peak *highest_peak(const struct memory_peaks *peaks);

/* The first peak of that component with the most reserved, or NULL. */
const struct memory_peak *highest_peak_of_component(const struct memory_peaks *peaks, const char *component);

/* Whether GE's memory changed at that time. GE allocates on the launch queue's thread, and torch on the caller's. */
bool ge_memory_changes_at(const struct records *records, int64_t time);

/* The share of the reserved memory that even the peak allocation left free. NAN if nothing was reserved. */
double peak_unused_pct(const struct memory_peak *peak);

/*
 * The allocations that were alive at the peak. What they leave unexplained was allocated before the capture, and comes
 * last, with no name or times. The caller frees the items.
 */
allocations_vector allocations_at_peak(const struct records *records, const struct memory_peak *peak);
