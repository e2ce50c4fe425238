/* How often the scheduler disturbs a thread, by rates that do not depend on the trace's length. */
#pragma once

#include "records/cpu.h"

enum thread_rate {
	RATE_SWITCHES, /* per second */
	RATE_MIGRATIONS, /* per second */
	RATE_INTERRUPTS, /* a percentage of the trace */
	THREAD_RATE_COUNT,
};

/* NAN if it is unknown. */
double thread_rate(const struct thread_total *thread, enum thread_rate rate);

/* The percentage of the trace that its CPU spent in the interrupt. */
double interrupt_cpu_pct(const struct interrupt_total *interrupt);

struct rate_limits {
	double warning, severe;
};

enum thread_severity { THREAD_NORMAL, THREAD_WARNING, THREAD_SEVERE };

/* The severity of the thread's worst rate. */
enum thread_severity thread_severity(const struct thread_total *thread,
				     const struct rate_limits limits[THREAD_RATE_COUNT]);
