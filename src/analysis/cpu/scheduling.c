#include "analysis/cpu/scheduling.h"

#include <math.h>

double thread_rate(const struct thread_total *thread, enum thread_rate rate)
{
	if (thread->traced <= 0)
		return NAN;

	double traced = (double)thread->traced;
	if (rate == RATE_INTERRUPTS)
		return thread->interrupted == NONE ? NAN : 100 * (double)thread->interrupted / traced;

	int64_t events = rate == RATE_SWITCHES ? thread->switches : thread->migrations;
	return 1e9 * (double)events / traced;
}

double interrupt_cpu_pct(const struct interrupt_total *interrupt)
{
	return 100 * (double)interrupt->total / (double)MAX(interrupt->traced, 1);
}

enum thread_severity thread_severity(const struct thread_total *thread,
				     const struct rate_limits limits[THREAD_RATE_COUNT])
{
	enum thread_severity severity = THREAD_NORMAL;

	for (enum thread_rate rate = 0; rate < THREAD_RATE_COUNT; rate++) {
		double value = thread_rate(thread, rate);
		bool past_warning = value >= limits[rate].warning;
		bool past_severe = value > limits[rate].severe;

		if (past_warning && past_severe)
			return THREAD_SEVERE;
		if (past_warning || past_severe)
			severity = THREAD_WARNING;
	}

	return severity;
}
