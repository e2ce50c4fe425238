#include "records/tally.h"

#include <math.h>

#include "base/number.h"

static void add_calls(struct tally *tally, int64_t calls, int64_t total, int64_t shortest, int64_t longest)
{
	/* NONE is below every number, so an unknown shortest stays unknown by itself. */
	bool unknown_longest = longest == NONE || (tally->calls && tally->longest == NONE);
	tally->shortest = tally->calls ? MIN(tally->shortest, shortest) : shortest;
	tally->longest = unknown_longest ? NONE : MAX(tally->longest, longest);
	tally->calls += calls;
	if (__builtin_add_overflow(tally->total, total, &tally->total))
		tally->total = INT64_MAX;
}

void tally_add(struct tally *tally, const struct kernel *kernel)
{
	add_calls(tally, 1, kernel->duration, kernel->duration, kernel->duration);
	histogram_add(&tally->durations, kernel->duration);
	for (size_t pipe = 0; pipe < PIPE_COUNT; pipe++)
		if (kernel->ratios[pipe] != NO_RATIO) {
			tally->pipes[pipe].weighted += (double)kernel->ratios[pipe] * (double)kernel->duration;
			tally->pipes[pipe].time += kernel->duration;
		}
}

void tally_add_total(struct tally *tally, const struct kernel_total *total)
{
	add_calls(tally, total->calls, total->total, total->shortest, total->longest);
	tally->totals_only = true;
}

void tally_merge(struct tally *into, const struct tally *from)
{
	if (!from->calls)
		return;
	add_calls(into, from->calls, from->total, from->shortest, from->longest);
	histogram_merge(&into->durations, &from->durations);
	into->totals_only |= from->totals_only;
	for (size_t pipe = 0; into->total < INT64_MAX && pipe < PIPE_COUNT; pipe++) {
		into->pipes[pipe].weighted += from->pipes[pipe].weighted;
		into->pipes[pipe].time += from->pipes[pipe].time;
	}
}

void tally_free(struct tally *tally)
{
	histogram_free(&tally->durations);
}

int64_t tally_mean(const struct tally *tally)
{
	return tally->calls ? scale_rounded(tally->total, 1, tally->calls) : NONE;
}

int64_t tally_percentile(const struct tally *tally, int percent)
{
	int64_t value = tally->totals_only ? NONE : histogram_percentile(&tally->durations, percent);
	return value == NONE ? NONE : CLAMP(value, tally->shortest, tally->longest);
}

double tally_ratio(const struct tally *tally, enum pipe pipe)
{
	return tally->pipes[pipe].time ? tally->pipes[pipe].weighted / (double)tally->pipes[pipe].time / RATIO_SCALE :
					 NAN;
}

enum bound tally_bound(const struct tally *tally, double *busy)
{
	static const enum bound bounds[PIPE_COUNT] = {
		[PIPE_AIC_MAC] = BOUND_CUBE,	  [PIPE_AIC_SCALAR] = BOUND_SCALAR,  [PIPE_AIC_MTE1] = BOUND_MEMORY,
		[PIPE_AIC_MTE2] = BOUND_MEMORY,	  [PIPE_AIC_FIXPIPE] = BOUND_MEMORY, [PIPE_AIV_VEC] = BOUND_VECTOR,
		[PIPE_AIV_SCALAR] = BOUND_SCALAR, [PIPE_AIV_MTE2] = BOUND_MEMORY,    [PIPE_AIV_MTE3] = BOUND_MEMORY,
	};
	static const double saturated = 0.8, idle = 0.5;
	/* Pipes are compared by busy time, not ratio: a group's calls may have run on different cores. */
	size_t busiest = 0;
	int64_t measured = 0;
	for (size_t pipe = 0; pipe < PIPE_COUNT; pipe++) {
		busiest = tally->pipes[pipe].weighted > tally->pipes[busiest].weighted ? pipe : busiest;
		measured = MAX(measured, tally->pipes[pipe].time);
	}
	/* Loads run ahead of a saturated cube or vector unit and look as busy, but are not what it waits for. */
	for (size_t pipe = 0; pipe < PIPE_COUNT; pipe++)
		if (bounds[pipe] <= BOUND_VECTOR && measured &&
		    tally->pipes[pipe].weighted >= saturated * RATIO_SCALE * (double)measured)
			busiest = pipe;
	double share = measured ? tally->pipes[busiest].weighted / RATIO_SCALE / (double)measured : NAN;
	if (busy)
		*busy = share;
	return !measured ? BOUND_UNKNOWN : share < idle ? BOUND_LATENCY : bounds[busiest];
}

const char *bound_name(enum bound bound)
{
	static const char *const names[] = {
		NULL, N_("cube"), N_("vector"), N_("memory"), N_("scalar"), N_("latency")
	};
	return names[bound];
}
