/* Telling the runs of an input apart: the directories or files directly below it, unless they are ranks of one job. */
#pragma once

#include "scan/survey.h"

/* Sets each capture's `run`, and the survey's count of them. The captures are named and in order. */
void find_runs(struct survey *survey, struct text_pool *pool);

/* When the capture ended, in ns since the epoch: as it says, or else as its newest file does. */
int64_t capture_time(const struct capture *capture);
