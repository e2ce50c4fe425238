/* Works out a kernel's cores from simulated instructions, the simulator's trace, and on-board metrics. */
#pragma once

#include "analysis/kernel/cores.h"

/* Fills zeroed cores from whichever of those records there are. It never fails the table. */
void measure_cores(struct cores *cores, struct selection *selection);
