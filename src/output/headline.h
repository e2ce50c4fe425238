/* The input and its verdict in a few words, the same on the screen and in the report. */
#pragma once

#include "output/glyphs.h"
#include "records/steps.h"
#include "scan/survey.h"
#include "table/table.h"

/* Adds a line such as "PyTorch, 4 ranks, step 13". `verdict` is that view's table, or NULL. */
void add_input_summary(struct buffer *out, const struct survey *survey, const struct table *verdict,
		       const struct glyphs *glyphs);

/* Each `verdict` from here on is that view's table, with its one row. PART_COUNT means no part is named. */
enum part verdict_part(const struct table *verdict);

/* Adds the rule that gave the verdict, and what qualifies it. */
void add_verdict_reasons(struct buffer *out, const struct table *verdict);

/* The part's share in percent. It is NAN unless the verdict is a job's. */
double verdict_share(const struct table *verdict, enum part part);

/* The part's name for people, translated. */
const char *part_label(enum part part);
