/* What the readers of CPU counters share. */
#pragma once

#include <math.h>

#include "read/reading.h"
#include "records/cpu.h"

/* A count of that run of the file, with no figures yet. The name must be interned. */
static inline struct count blank_count(const struct reading *reading, int64_t run, const char *name)
{
	return (struct count){
		.path = reading->path,
		.run = run,
		.name = name,
		.value = NAN,
		.least = NAN,
		.most = NAN,
		.active_pct = NAN,
		.spread_pct = NAN,
	};
}

static inline void count_add(struct count *count, double value)
{
	double so_far = isnan(count->value) ? 0 : count->value;
	count->value = value + so_far;
}

/* Widens the range from least to most, so that it holds the value of one interval. */
static inline void count_widen_range(struct count *count, double value)
{
	count->least = fmin(count->least, value);
	count->most = fmax(count->most, value);
}
