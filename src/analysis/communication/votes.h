/* msprof-analyze's vote for a slow rank, which goes to the one whose call is an outlier for shortness. */
#pragma once

#include "analysis/communication/collectives.h"

/* Adds to `votes`, which has a count for each captured rank. */
void count_votes(const struct collectives *collectives, int64_t *votes);
