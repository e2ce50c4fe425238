/* From a call's hardware counters, however the chip names them, to its nine pipe ratios. */
#pragma once

#include "read/syntax/csv_file.h"
#include "records/kernels.h"

enum counter {
	/* These are of chips with separate cube and vector cores, whose ratios are numbered as in enum pipe. */
	COUNTER_AIC_CYCLES = PIPE_COUNT,
	COUNTER_AIC_TIME,
	COUNTER_AIV_CYCLES,
	COUNTER_AIV_TIME,

	/* Other chips have one set, whichever core ran. */
	COUNTER_CYCLES,
	COUNTER_MAC,
	COUNTER_VEC,
	COUNTER_SCALAR,
	COUNTER_MTE1,
	COUNTER_MTE2,
	COUNTER_MTE3,
	COUNTER_FIXPIPE,

	COUNTER_COUNT,
};

/* A ratio read with this many decimals is in 1/RATIO_SCALE. */
enum { RATIO_DECIMALS = 4 };

extern const struct csv_field counter_fields[COUNTER_COUNT];

bool counter_is_time(enum counter counter);

/* The decimals with which a counter's CSV value becomes an integer: ratios in 1/RATIO_SCALE, times in ns. */
int counter_decimals(enum counter counter);

/* What the counters' meaning depends on in a signature. */
struct core_use {
	bool vector_only;
	int64_t blocks; /* 0 if unknown */
};

struct core_use core_use_of(const char *const texts[SIGNATURE_TEXT_COUNT]);

/*
 * Sets the ratios of a call that has its signature and duration. `values` are NONE where missing.
 * False, with no ratios for the core concerned, if the counters are impossible.
 */
bool counters_apply(struct records *records, struct kernel *kernel, const int64_t values[COUNTER_COUNT]);

/* Does what counters_apply does, on any thread. Sets `*clock_mhz` if that is 0 and the counters imply one. */
bool counters_take(struct kernel *kernel, struct core_use use, const int64_t values[COUNTER_COUNT], int64_t *clock_mhz);
