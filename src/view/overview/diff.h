/* What a table of the view diff says of the whole step. */
#pragma once

#include "table/table.h"

/* By how many percent the step grew. NAN if a side has no step times. */
double diff_growth_pct(const struct table *table);
