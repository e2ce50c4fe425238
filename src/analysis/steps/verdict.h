/* What limits the job, by the mean shares of its step files. */
#pragma once

#include "model/splits.h"

/* A share above its limit, in hundredths of a percent, gives that verdict. */
struct limits {
	int64_t of[PART_COUNT];
};

extern const struct limits default_limits;

struct verdict {
	enum part part; /* PART_COUNT if no rule matches */
	struct limits limits;
	int64_t shares[PART_COUNT];
	const struct split *highest[PART_COUNT];
	int64_t step_length; /* the mean over the files */
	bool marked; /* if not, a "step" is the whole capture */
};

/* `splits` is not empty, and outlives the verdict. */
struct verdict verdict_reach(const struct splits *splits, const struct limits *limits);

/* "hostbound", and "HOST-BOUND". */
const char *verdict_name(enum part part);
const char *verdict_title(enum part part);

/* "exposed communication is 43.25% of the 810.0 ms step" */
void add_verdict_summary(struct buffer *out, const struct verdict *verdict);

/* The rules in order with their numbers, up to the one that matched; and the later ones that match too. */
void add_verdict_rule(struct buffer *out, const struct verdict *verdict);
void add_later_matches(struct buffer *out, const struct verdict *verdict);
