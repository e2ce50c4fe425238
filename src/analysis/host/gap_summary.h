/* A device's gaps, reduced to the longest and to totals of the rest. */
#pragma once

#include "analysis/host/gaps.h"

/* Adds the gaps and their pieces, as those of the records' next track. */
void summarise_gaps(struct records *records, const struct device_gaps *device_gaps);
