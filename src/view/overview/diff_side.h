/* One side of a comparison, whose figures are asked of the ordinary views. */
#pragma once

#include "analysis/diff/side.h"
#include "view/view.h"

/* A section of the comparison, and the view that its figures are read from. */
struct diff_section {
	const char *name;
	enum family family; /* the sort of input that has this section */
	const struct view *view;
	const char *keys; /* the columns that make the key, and the grouping if the view has one */
	const char *time_column; /* NULL if there is only a share of samples */

	bool groups_by_step; /* the view takes step as a further key */
	bool summed; /* the time is of all steps and ranks */

	bool keys_are_terms; /* they are fixed words, which people see translated */
	bool vendor_specific; /* a GPU's keys never match an NPU's */
	bool needs_shapes;
	bool of_model; /* calls that lack the key are left out, and so is a section with only one key */
	const char *keys_without_types; /* if set, the keys to use when only one side has operator types */
};

struct side {
	const char *name; /* translated, for messages */
	struct context context;
	struct scope scope;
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
