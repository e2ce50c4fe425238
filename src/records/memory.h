/* The use of a device's memory. Sizes are MiB. */
#pragma once

#include "records/records.h"

/* How much an allocator or module held at one time. */
struct memory_level {
	const char *component;
	int64_t device, time;
	double allocated, reserved; /* NAN if it does not say */
};

/* They are in time order. */
RECORD_VECTOR(memory_levels, struct memory_level);

struct allocation {
	const char *name; /* the operator's */
	int64_t device, start;
	int64_t end; /* NONE if it outlived the capture */
	double size;
};

RECORD_VECTOR(allocations, struct allocation);

/* The most that one component held on one device, which a digest keeps in place of the levels. */
struct memory_peak {
	const struct capture *capture;
	const char *component;
	int64_t device;
	double allocated, reserved; /* NAN where unknown */
	int64_t time; /* when most was allocated */
	int64_t origin; /* the time of the device's first record */
	double growth; /* the mean rise of a step's least allocation over the step before, if it rose every time */
};

RECORD_VECTOR(memory_peaks, struct memory_peak);

/* Puts the levels in time order. */
void records_sort_levels(struct records *records);
