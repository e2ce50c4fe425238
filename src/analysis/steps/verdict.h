/* What limits the job, by the mean shares of its step files. */
#pragma once

#include "model/splits.h"

/* A share above its limit, in hundredths of a percent, gives that verdict. */
struct limits {
	int64_t of[PART_COUNT];
};

extern const struct limits default_limits;

/* The parts in the order in which their rules are tried. The first that matches decides. */
extern const enum part verdict_rule_order[PART_COUNT];

struct verdict {
	enum part part; /* PART_COUNT if no rule matches */
	struct limits limits;

	int64_t shares[PART_COUNT]; /* means over the files, in hundredths of a percent */
	const struct split *highest[PART_COUNT]; /* the first file with the highest share */
	int64_t step_length; /* the mean over the files, in ns */

	size_t file_count;
	size_t derived_count; /* the files whose figures were derived from kernel times */
	int64_t first_step, last_step; /* NONE if no steps are marked, and a "step" is the whole capture */
	bool repeats_ranks; /* some rank has several files */
};

/* `splits` is not empty, and outlives the verdict. */
struct verdict verdict_reach(const struct splits *splits, const struct limits *limits);

/* Whether that part's share is above its limit, whether or not an earlier rule decided. */
bool verdict_rule_matches(const struct verdict *verdict, enum part part);

/* The untranslated word for a column, such as "hostbound". PART_COUNT gives "none". */
const char *verdict_name(enum part part);
