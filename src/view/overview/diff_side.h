/* One side of a comparison, measured through the ordinary views. */
#pragma once

#include "view/query.h"

/* NAN where unknown. Times are ns per step and rank. */
struct measure {
	const char *key, *type;
	double time, calls;
	double share_pct; /* of the step, or of the samples */
	double deviation; /* of the time from step to step */
};

/* Starts zeroed. Keys are matched in any case. */
struct measures {
	struct dictionary known;
	VECTOR(struct measure) list;
};

/* How a section of the comparison is read from a view. */
struct gauge {
	const char *section;
	enum family family;
	const struct view *view;
	const char *keys; /* the columns that make the key, and the grouping if the view has one */
	const char *time; /* its column; NULL if there is only a share of samples */
	bool stepped; /* the view can be grouped by step too */
	bool summed; /* the time is of all steps and ranks */
};

struct side {
	const char *name;
	struct context context;
	struct scope scope;
	const struct job *job;
	struct table *table; /* takes the warnings */
	/* These are set by side_open. */
	enum family family;
	bool gpu, marked, typed, shaped;
	double step, steps; /* its mean length; their number over all ranks */
};

/* Measures the step, or a kernel's duration. False if the side has no usable capture, which fails the table. */
bool side_open(struct side *side, struct measures *step);
/* False if the side lacks that data. */
bool side_measure(const struct side *side, const struct gauge *gauge, struct measures *measures);

/* NULL if there is none. */
const struct measure *measure_of(const struct measures *measures, const char *key);
void measures_free(struct measures *measures);
