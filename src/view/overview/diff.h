/* What a table of the view diff says as a whole. */
#pragma once

#include "analysis/diff/changes.h"
#include "view/view.h"

#define DIFF_STEP_SECTION "step"

/* It is the table's source.context, and has a change for each row. */
struct comparison {
	VECTOR(struct change) changes;
	bool unrelated; /* the sides seem to be of different jobs */
};

static inline const struct comparison *comparison_of(const struct table *table)
{
	return table->source.context;
}

/* The row's section, untranslated. */
const char *diff_section_at(const struct table *table, size_t row);

/*
 * By how many percent a section grew, or one of its keys if that is not NULL. It is infinite for what was added, and
 * NAN if there is no such figure.
 */
double diff_growth_pct(const struct table *table, const char *section, const char *key);

/* A row leads one level down on both sides, and at the bottom to the new side's calls. */
bool open_diff_row(struct drill *drill);
