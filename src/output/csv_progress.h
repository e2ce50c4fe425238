/* Writing CSV while another thread watches, and may stop it. */
#pragma once

#include <stdio.h>

#include "base/job.h"
#include "output/layout.h"

/* Keeps `rows_written` up to date, and stops at the end of a row once the job is cancelled. The job may be NULL. */
void write_csv_with_progress(FILE *out, const struct table *table, struct rows rows, const struct layout *layout,
			     const struct job *job, atomic_size_t *rows_written);
