/* How steps divide into computing, exposed communication and free time. */
#pragma once

#include "model/selection.h"

enum { WHOLE = 10000 }; /* shares are in hundredths of a percent */

/* What one split adds up. */
enum grain {
	GRAIN_STEP,
	GRAIN_DEVICE,
	GRAIN_FILE, /* but a device, where derived */
};

struct split {
	const struct capture *capture;
	const char *path;
	bool derived;
	struct step sum; /* its id is set only for GRAIN_STEP */
	int64_t step_count, first_step, last_step;
	int64_t shares[PART_COUNT];
	enum part outlier; /* the share that stands out from those of its peers, or PART_COUNT */
	int64_t excess; /* of that share over their median */
};

struct splits {
	bool by_iteration; /* set by the caller: inferred iterations stand for a capture that has no steps, as they do
			      anyway for a scope of steps or a phase */
	VECTOR(struct split) list; /* the owner frees it, even after a failure */
};

bool splits_collect(struct splits *splits, struct selection *selection, enum grain grain);
void splits_mark_outliers(struct splits *splits);

/* The sum of the three parts. */
int64_t split_length(const struct split *split);

/* As in column ids: "computing". */
const char *part_name(enum part part);
