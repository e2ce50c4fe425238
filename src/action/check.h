/* What npuscope check makes of the validity table. */
#pragma once

#include "output/output.h"
#include "view/query.h"

/* Keeps the first capture and the faulty ones, and sums up the rest in a note. */
void abridge_check(struct result *result);

/* An invalid capture outweighs an unparsed one, and both give way to a failure `so_far`. */
enum outcome check_outcome(const struct table *validity, enum outcome so_far);

/* The form that Chinese readers know: a labelled line for each thing that there is to say, never wrapped. */
void write_check_lines(FILE *out, const struct excerpt *validity);
