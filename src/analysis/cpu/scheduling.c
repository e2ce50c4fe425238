#include "analysis/cpu/scheduling.h"

#include <math.h>

const char *const strain_rules[STRAIN_COUNT] = { "thread-switches", "thread-migrations", "thread-interrupts" };

double strain_rate(const struct thread_total *thread, enum strain strain)
{
	if (thread->traced <= 0)
		return NAN;
	if (strain == STRAIN_INTERRUPTS)
		return thread->interrupted == NONE ? NAN : 100 * (double)thread->interrupted / (double)thread->traced;
	return 1e9 * (double)(strain == STRAIN_SWITCHES ? thread->switches : thread->migrations) /
	       (double)thread->traced;
}
