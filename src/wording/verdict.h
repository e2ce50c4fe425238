/* The verdict on a job, in words. The table owns the texts that are made for it. */
#pragma once

#include "analysis/steps/verdict.h"

/* The untranslated headline, such as "HOST-BOUND". It takes PART_COUNT for no verdict. */
const char *verdict_title(enum part part);

/* Gives a text such as "exposed communication is 43.25% of the 810.0 ms step". */
const char *verdict_summary(struct table *table, const struct verdict *verdict);

/* Lists the rules in order with their numbers, up to the one that matched. */
const char *verdict_rules_tried(struct table *table, const struct verdict *verdict);

/* Lists the rules that match besides the deciding one. NULL if there are none. */
const char *verdict_later_matches(struct table *table, const struct verdict *verdict);

/* Warns if the verdict averages several captures of one rank. */
void note_repeated_ranks(struct table *table, const struct verdict *verdict);
