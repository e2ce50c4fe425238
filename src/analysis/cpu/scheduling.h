/* How hard the scheduler is on a thread, by rates that do not depend on the trace's length. */
#pragma once

#include "records/cpu.h"

enum strain { STRAIN_SWITCHES, STRAIN_MIGRATIONS, STRAIN_INTERRUPTS, STRAIN_COUNT };

/* Of the rule that has its thresholds. */
extern const char *const strain_rules[STRAIN_COUNT];

/* Per second, or for interrupts a percentage of the trace. NAN if unknown. */
double strain_rate(const struct thread_total *thread, enum strain strain);
