/* The arithmetic that some calls did for the model, from which their MFU follows. Times are ns per step and rank. */
#pragma once

#include "analysis/operators/pivot.h"

/* A pivot must have at least these keys for its groups to be added. */
#define WORKLOAD_KEYS "type,shapes,output_shapes,dtype,formats"

/* It starts zeroed. */
struct useful_work {
	double at_peak; /* what the arithmetic would take at the chip's peak */
	double known_time, unknown_time; /* in kernels whose arithmetic is known, and is not */
};

/* Recomputation is no use to the model, and adds only time. */
void add_useful_work(struct useful_work *work, const struct group *group, const struct chip *chip, enum pass pass);

void merge_useful_work(struct useful_work *into, const struct useful_work *from);

/* The MFU over that time, in percent. NAN if there is no arithmetic, or too much of it is unknown. */
double useful_work_pct(const struct useful_work *work, double time);
