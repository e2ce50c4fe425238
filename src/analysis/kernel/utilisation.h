/* What each launch of a kernel does as a whole, and how much of the chip that is. NAN is unknown. */
#pragma once

#include "analysis/kernel/cores.h"
#include "analysis/operators/chip.h"

/* The bytes that all cores move along each path. */
enum data_path {
	PATH_READ, /* from global memory, whether or not the L2 cache has it */
	PATH_MISSED, /* the part of that which it does not have */
	PATH_WRITTEN,
	PATH_TO_UB,
	PATH_TO_L1,
	PATH_FROM_UB,
	PATH_FROM_L0C,
	DATA_PATH_COUNT,
};

/* Its texts are interned. */
struct utilisation {
	const char *launch, *operator_name;
	double duration; /* ns: the Task Duration, or else the slowest core's */
	const struct core *limiting; /* a mean core; NULL if there are no cores */

	struct chip chip;
	const char *chip_name; /* as the capture has it, or NULL */

	double bytes[DATA_PATH_COUNT];
	double cube_operations, vector_operations;
	double cube_narrow_lead, vector_narrow_lead; /* above 0 if the narrower of its data types takes more time */
	VECTOR(const char *) advice; /* the vendor's, once each */
};

/* It starts zeroed. The launches point into the cores. */
struct utilisations {
	const struct cores *cores;
	VECTOR(struct utilisation) list;
};

/* `chip` is the user's, or zeroed. The list is empty if there is no launch, which does not fail the table. */
struct utilisations utilisations_of(struct selection *selection, const struct chip *chip);
void utilisations_free(struct utilisations *all);

/* The launch that the slowest core is of, or else the first. There must be one. */
const struct utilisation *longest_launch(const struct utilisations *all);

/* How many cores of that kind the chip has, or else were launched. */
size_t available_cores(const struct utilisation *launch, const struct core *mean);

/* The rates of all traffic to and from global memory, and of the part that passes the L2 cache by. */
double total_gbps(const struct utilisation *launch);
double memory_gbps_used(const struct utilisation *launch);

/* The share of reads that the L2 cache answers; without their sizes, the mean of the limiting cores' rates. */
double l2_hit_pct(const struct utilisation *launch);

/* These are of the kind of core that does more operations. */
double operations_done(const struct utilisation *launch);
double tflops_used(const struct utilisation *launch);
double peak_tflops(const struct utilisation *launch);
