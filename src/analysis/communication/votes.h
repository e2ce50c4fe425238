/* msprof-analyze's vote for a slow rank: the one whose call is an outlier for shortness. */
#pragma once

#include "analysis/communication/meetings.h"

/* Adds each party's to `votes`. */
void count_votes(const struct meetings *meetings, int64_t *votes);
