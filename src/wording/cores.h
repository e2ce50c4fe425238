/* What is said of a single kernel's cores. */
#pragma once

#include "analysis/kernel/cores.h"

/*
 * Calls cores_of, and warns of cores that have no duration. If there are no cores, it fails the table and returns NULL.
 * The caller gives the result to analysis_release.
 */
const struct cores *explained_cores(struct selection *selection);

void refuse_unknown_core(struct table *table, const char *name);

/* Words such as "16 vector cores" for the working cores behind a mean core. The table owns them. */
const char *working_cores_text(struct table *table, const struct core *mean);

/* Says which launch is described, if there are several. */
void note_longest_launch(struct table *table, const struct cores *cores);
