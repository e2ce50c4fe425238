/* Tells the cores that work from those that only start and end, and averages the first. */
#pragma once

#include "analysis/kernel/cores.h"

/* Sets each core's `idle`, and adds the mean cores. */
void find_working_cores(struct cores *cores);
