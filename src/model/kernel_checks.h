/* What a capture's other files add to its kernel table, or say against it. */
#pragma once

#include "read/format.h"

/* Drops, with a note, the rows of a table that was appended to itself. */
void drop_repeated_calls(struct reading *reading);

/* Whether some compute kernel has no core type, as at Level0. */
bool lacks_core_types(const struct records *kernels);

/* Gives such calls the core type of the task that starts with them. */
void take_core_types(struct records *kernels, const struct records *tasks, struct text_pool *pool);

/*
 * Marks the reading's records as incomplete, with a note, if the kernel after the longest gap says that it waited far
 * less. `reader` is the one that read them.
 */
void check_against_waits(struct reading *reading, const struct format_reader *reader);

/* Marks the reading's records as incomplete, with a note, if they add up to clearly less than the steps compute. */
void check_against_steps(struct reading *reading, const struct records *steps);

/* Does the same if they add up to clearly less than the kernels, or the totals, of another file. */
void check_against_kernels(struct reading *reading, const struct records *other);

/* Notes it if the steps just read are not as long as those of another file. */
void check_steps_against_steps(struct reading *reading, const struct records *other);
