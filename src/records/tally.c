#include "records/tally.h"

#include <math.h>

#include "base/number.h"

static void add_calls(struct tally *tally, int64_t calls, int64_t total, int64_t shortest, int64_t longest)
{
	/* NONE is below every number, so an unknown shortest stays unknown by itself. */
	tally->shortest = tally->calls ? MIN(tally->shortest, shortest) : shortest;

	if (longest == NONE || (tally->calls && tally->longest == NONE))
		tally->longest = NONE;
	else
		tally->longest = MAX(tally->longest, longest);

	tally->calls += calls;
	if (__builtin_add_overflow(tally->total, total, &tally->total))
		tally->total = INT64_MAX;
}

void tally_add(struct tally *tally, const struct kernel *kernel)
{
	add_calls(tally, 1, kernel->duration, kernel->duration, kernel->duration);
	histogram_add(&tally->durations, kernel->duration);

	for (size_t pipe = 0; pipe < PIPE_COUNT; pipe++) {
		if (kernel->ratios[pipe] == NO_RATIO)
			continue;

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

	/* Once the total has overflowed, the pipes' times could too. */
	if (into->total == INT64_MAX)
		return;

	for (size_t pipe = 0; pipe < PIPE_COUNT; pipe++) {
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
	if (tally->totals_only)
		return NONE;

	int64_t value = histogram_percentile(&tally->durations, percent);
	if (value == NONE)
		return NONE;
	return CLAMP(value, tally->shortest, tally->longest);
}

double tally_ratio(const struct tally *tally, enum pipe pipe)
{
	if (!tally->pipes[pipe].time)
		return NAN;

	return tally->pipes[pipe].weighted / (double)tally->pipes[pipe].time / RATIO_SCALE;
}

static const enum bound pipe_bounds[PIPE_COUNT] = {
	[PIPE_AIC_MAC] = BOUND_CUBE,	  [PIPE_AIC_SCALAR] = BOUND_SCALAR,  [PIPE_AIC_MTE1] = BOUND_MEMORY,
	[PIPE_AIC_MTE2] = BOUND_MEMORY,	  [PIPE_AIC_FIXPIPE] = BOUND_MEMORY, [PIPE_AIV_VEC] = BOUND_VECTOR,
	[PIPE_AIV_SCALAR] = BOUND_SCALAR, [PIPE_AIV_MTE2] = BOUND_MEMORY,    [PIPE_AIV_MTE3] = BOUND_MEMORY,
};

/* A cube or vector unit that is busy for this share of the time is the limit. */
static const double saturated_share = 0.8;

/* Latency is the limit if no pipe is busy for this share of the time. */
static const double latency_bound_share = 0.5;

/* The ns for which the best-covered pipe has counters. */
static int64_t measured_time(const struct tally *tally)
{
	int64_t measured = 0;
	for (size_t pipe = 0; pipe < PIPE_COUNT; pipe++)
		measured = MAX(measured, tally->pipes[pipe].time);
	return measured;
}

static size_t limiting_pipe(const struct tally *tally, int64_t measured)
{
	/* Pipes are compared by busy time, not ratio: a group's calls may have run on different cores. */
	size_t limiting = 0;
	for (size_t pipe = 0; pipe < PIPE_COUNT; pipe++)
		if (tally->pipes[pipe].weighted > tally->pipes[limiting].weighted)
			limiting = pipe;

	/* Loads run ahead of a saturated cube or vector unit and look as busy, but are not what it waits for. */
	double saturated = saturated_share * RATIO_SCALE * (double)measured;
	for (size_t pipe = 0; pipe < PIPE_COUNT; pipe++) {
		bool computes = pipe_bounds[pipe] == BOUND_CUBE || pipe_bounds[pipe] == BOUND_VECTOR;
		if (computes && tally->pipes[pipe].weighted >= saturated)
			limiting = pipe;
	}
	return limiting;
}

enum bound tally_bound(const struct tally *tally, double *busy)
{
	int64_t measured = measured_time(tally);
	if (!measured) {
		if (busy)
			*busy = NAN;
		return BOUND_UNKNOWN;
	}

	size_t pipe = limiting_pipe(tally, measured);
	double share = tally->pipes[pipe].weighted / RATIO_SCALE / (double)measured;
	if (busy)
		*busy = share;

	return share < latency_bound_share ? BOUND_LATENCY : pipe_bounds[pipe];
}

const char *bound_name(enum bound bound)
{
	static const char *const names[] = {
		[BOUND_UNKNOWN] = NULL,	       [BOUND_CUBE] = N_("cube"),     [BOUND_VECTOR] = N_("vector"),
		[BOUND_MEMORY] = N_("memory"), [BOUND_SCALAR] = N_("scalar"), [BOUND_LATENCY] = N_("latency"),
	};

	return names[bound];
}
