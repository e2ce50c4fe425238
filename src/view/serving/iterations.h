/* What the views of a serving job's iterations share. */
#pragma once

#include "analysis/steps/latency.h"
#include "view/view.h"

/* clang-format off */
#define PHASE_COLUMN_FIELDS \
	.id = "phase", .title = N_("Phase"), .help = N_("prefill or decode; missing where the kernels do not say"), \
	.unit = UNIT_TEXT
/* clang-format on */

/*
 * The iterations, judged by the factor of the rule on slow ones. NULL if there are none, which fails the table; else
 * the caller releases them with analysis_release.
 */
const struct latency *request_latency(const struct request *request);

/* It serves as a view's open_outliers. */
void open_slow_iterations(struct drill *drill);
