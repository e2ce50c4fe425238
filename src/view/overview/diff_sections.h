/* The sections of a comparison, and the views that their figures are read from. */
#pragma once

#include "view/view.h"

enum kernel_source { OF_ANY_KERNEL, OF_SIMULATIONS, OF_OTHER_KERNELS };

struct diff_section {
	const char *name;
	enum family family; /* the sort of input that has this section */
	enum kernel_source source;

	const struct view *view;
	const char *keys; /* the columns that make the key, and the grouping if the view has one */
	const char *further_keys; /* it is grouped by these too, which then describe a key's largest row */
	struct condition only[2]; /* the rows that count; those with no column are unused */

	/* Any of these may be NULL. */
	const char *time_column, *share_column;
	const char *value_column, *second_value_column; /* the second stands in where the first is missing */
	const char *unit, *unit_column; /* of the value */

	bool groups_by_step; /* the view takes step as a further key */
	bool summed; /* the time is of all steps and ranks */
	bool replays; /* it is of the whole job, and needs the replay */
	bool lists_untimed; /* a row counts even if it has no figure */

	bool keys_are_terms; /* they are fixed words, which people see translated */
	bool vendor_specific; /* a GPU's keys never match an NPU's */
	bool needs_shapes;
	bool of_model; /* calls that lack the key are left out, and so is a section with only one key */
	bool optional; /* its absence on one side is not worth a note */
	const char *keys_without_types; /* if set, the keys to use when only one side has operator types */

	/* Enter on a row leads to that section, with both sides narrowed to the row's keys. */
	const char *below;
	bool only_below; /* it is given only that way */
};

extern const struct diff_section diff_sections[];
extern const size_t diff_section_count;

/* The first section of that name, or NULL. */
const struct diff_section *diff_section_named(const char *name);

/* The section of operators by the user's keys. */
struct diff_section diff_section_of_keys(const char *keys);
