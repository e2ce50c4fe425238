/* One side of a comparison, whose figures are asked of the ordinary views. */
#pragma once

#include "analysis/diff/side.h"
#include "view/overview/diff_sections.h"

struct side {
	const char *name; /* translated, for messages */
	struct context context;
	struct scope scope;
	struct conditions filters; /* that the comparison has been narrowed by */
	const struct job *job;
	struct table *table; /* the comparison's, which takes the warnings */
	struct side_summary summary; /* set by side_open */
};

/* False if the side has no usable capture, which fails the table. */
bool side_open(struct side *side);

/* Takes a side that was never opened too. */
void side_close(struct side *side);

/* Fills zeroed measures. False if the side lacks the section's data. */
bool side_measure(const struct side *side, const struct diff_section *section, struct measures *measures);
