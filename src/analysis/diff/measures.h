/* What one side of a comparison spends on each key, such as an operator type. */
#pragma once

#include "base/dictionary.h"

enum { KEY_PART_LIMIT = 4 };

/* Times are ns per step and rank, and NAN is unknown. The texts are interned or constant. */
struct measure {
	const char *key;
	const char *parts[KEY_PART_LIMIT]; /* its values in the columns that it was grouped by */
	const char *type, *shapes; /* of an operator or shape; otherwise NULL */
	double time;
	double calls; /* per step and rank */
	double share_pct; /* of the step, or of a host profile's samples */
	double deviation; /* the standard deviation of the time from step to step */

	/* What is no time has a value, such as a count or a rate. It is the mean of all that were added. */
	double value;
	const char *unit;
	size_t value_count;
};

/* It starts zeroed. Keys are matched in any case. */
struct measures {
	struct dictionary keys;
	VECTOR(struct measure) list;
};

/* The ns that a key took in one step, over all ranks. */
struct step_total {
	const char *key;
	int64_t step;
	double time;
};

/* A measure of that key whose figures are all unknown. */
struct measure unknown_measure(const char *key);

/* If its key is there already, the times, calls and shares add up. */
void measures_add(struct measures *measures, struct measure measure);

/* NULL if there is none with that key. */
const struct measure *measures_find(const struct measures *measures, const char *key);

/* Sets each measure's deviation, if the totals cover more than one step. */
void measures_set_deviations(struct measures *measures, const struct step_total *totals, size_t count);

void measures_free(struct measures *measures);
