/* What a report in HTML leads with. */
#pragma once

#include "action/report.h"

/* The report has a summary of its job. */
void write_job_card(FILE *out, const struct report *report);

/* The report has a critical path. */
void write_path_and_plan(FILE *out, const struct report *report);
