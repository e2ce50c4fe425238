/* What a comparison has to say to the user. */
#pragma once

#include "analysis/diff/changes.h"
#include "analysis/diff/likeness.h"

/* Why a section is left out. */
enum omission { OMISSION_NONE, OMISSION_GPU_AND_NPU, OMISSION_NO_SHAPES, OMISSION_BASE_LACKS, OMISSION_NEW_LACKS };

void note_omitted_section(struct table *table, const char *section, enum omission omission);

/* The untranslated word for a column, or NULL for CHANGE_PLAIN. */
const char *change_kind_name(enum change_kind kind);

/* Gives a sentence such as "The step went from 1.0 s to 1.1 s: +10.0%.", which the table owns. */
const char *step_change_caption(struct table *table, const struct side_summary *base, const struct side_summary *new,
				double growth_pct);

/* The same for a kernel's Task Duration. NULL if a side lacks it, or it is just that of the slowest core. */
const char *task_change_caption(struct table *table, const struct side_summary *base, const struct side_summary *new);

/* Warns that only the other side has steps. */
void note_side_without_steps(struct table *table, const char *side_name);

/* Notes what differs, and returns a sentence on whether the sides can be compared; or NULL. */
const char *explain_likeness(struct table *table, const struct likeness *likeness, const struct side_summary *base,
			     const struct side_summary *new);
