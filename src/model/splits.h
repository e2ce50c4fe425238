/* How steps divide into computing, exposed communication and free time. */
#pragma once

#include "model/selection.h"

enum { WHOLE = 10000 }; /* shares are in hundredths of a percent */

/* What one split adds up. */
enum grain {
	GRAIN_STEP,
	GRAIN_DEVICE,
	GRAIN_FILE, /* a step file, but each device apart where the steps are derived */
};

struct split {
	const struct capture *capture;
	const char *path;
	bool derived;
	struct step sum; /* its id is set only for GRAIN_STEP */
	int64_t step_count, first_step, last_step;
	int64_t shares[PART_COUNT];
	enum part outlier; /* the share that stands out from those of its peers, or PART_COUNT */
	int64_t excess; /* how far that share lies above their median */
	size_t role; /* its place in the list of find_roles, or 0 */
};

struct splits {
	/*
	 * The caller sets it to let inferred iterations stand for a capture that has no steps. They do so anyway in a
	 * scope of steps or a phase.
	 */
	bool by_iteration;

	VECTOR(struct split) list; /* the owner frees it, even after a failure */
};

/* False if that failed the table. */
bool splits_collect(struct splits *splits, struct selection *selection, enum grain grain);

/* Sets `outlier` and `excess` in each split. */
void splits_mark_outliers(struct splits *splits);

/* Adds the steps of another split, and sets the shares anew. */
void split_add(struct split *split, const struct split *other);

/* Sorts the ranks, and gives them interned as --rank takes them. NULL if there are none. */
const char *rank_list(int64_t *ranks, size_t count, struct text_pool *pool);

/* The sum of the three parts. */
int64_t split_length(const struct split *split);

/* Its name in column ids, such as "computing". */
const char *part_name(enum part part);
