/* What the analyses of operators have to say to the user. */
#pragma once

#include "analysis/operators/efficiency.h"
#include "analysis/operators/pivot.h"
#include "analysis/operators/sequences.h"

/* Calls pivot_of, and fails the table and gives NULL too if no compute kernel ran. */
const struct pivot *pivot_or_refusal(struct selection *selection, struct pivot_request request);

/* Notes on what the pivot's sources lack. */
void note_pivot_limits(struct table *table, const struct pivot *pivot);

/* Adds "the peak is that of 20 cube cores at 1650 MHz (from info.json)", or why MFU is unknown. */
void add_chip_description(struct buffer *out, const struct chip *chip);

/* Adds "M=32 N=4096 K=9216", or nothing if the sizes are unknown. */
void add_workload_sizes(struct buffer *out, const struct workload *workload);

/* Why the figures are unknown, or how far to trust them. It is untranslated, and NULL if there is nothing to say. */
const char *efficiency_remark(const struct efficiency *efficiency);

void add_sequence_types(struct buffer *out, const struct sequence *sequence, const char *separator);

/* It is one of the notes of note_pivot_limits. */
void note_inferred_parts(struct table *table, const struct pivot *pivot);
