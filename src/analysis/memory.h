/* The peaks of each device's memory, and how its floor moves from step to step. */
#pragma once

#include "model/selection.h"

/* Of one component on one device. Sizes are MiB, and NAN where unknown. */
struct memory_peak {
	const struct capture *capture;
	const char *component;
	int64_t device;
	double allocated, reserved;
	int64_t time, origin; /* of the peak of what is allocated; of the device's first record */
	double growth; /* the mean rise of a step's least allocation over the step before, if it rose every time */
};

struct memory_peaks {
	bool with_growth; /* set by the caller: that needs the kernels, for their steps */
	VECTOR(struct memory_peak) list; /* the owner frees it */
};

/* Of RECORDS_MEMORY or RECORDS_MODULE_MEMORY. False if that failed the table. */
bool memory_peaks_collect(struct memory_peaks *peaks, struct selection *selection, enum record_kind kind);
/* The first with the most allocated, or NULL. */
const struct memory_peak *highest_peak(const struct memory_peaks *peaks);
