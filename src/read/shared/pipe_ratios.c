#include "read/shared/pipe_ratios.h"

#include "base/number.h"
#include "base/text.h"
#include "read/shared/decimals.h"

const struct csv_field counter_fields[COUNTER_COUNT] = {
	[PIPE_AIC_MAC] = { .names = { "aic_mac_ratio" }, .numeric = true },
	[PIPE_AIC_SCALAR] = { .names = { "aic_scalar_ratio" }, .numeric = true },
	[PIPE_AIC_MTE1] = { .names = { "aic_mte1_ratio" }, .numeric = true },
	[PIPE_AIC_MTE2] = { .names = { "aic_mte2_ratio" }, .numeric = true },
	[PIPE_AIC_FIXPIPE] = { .names = { "aic_fixpipe_ratio" }, .numeric = true },
	[PIPE_AIV_VEC] = { .names = { "aiv_vec_ratio" }, .numeric = true },
	[PIPE_AIV_SCALAR] = { .names = { "aiv_scalar_ratio" }, .numeric = true },
	[PIPE_AIV_MTE2] = { .names = { "aiv_mte2_ratio" }, .numeric = true },
	[PIPE_AIV_MTE3] = { .names = { "aiv_mte3_ratio" }, .numeric = true },
	[COUNTER_AIC_CYCLES] = { .names = { "aic_total_cycles" } },
	[COUNTER_AIC_TIME] = { .names = { "aicore_time(us)", "aic_total_time" }, .numeric = true },
	[COUNTER_AIV_CYCLES] = { .names = { "aiv_total_cycles" } },
	[COUNTER_AIV_TIME] = { .names = { "aiv_time(us)", "aiv_total_time" }, .numeric = true },
	[COUNTER_CYCLES] = { .names = { "total_cycles" } },
	[COUNTER_MAC] = { .names = { "mac_ratio", "mac_exe_ratio" }, .numeric = true },
	[COUNTER_VEC] = { .names = { "vec_ratio", "vec_exe_ratio" }, .numeric = true },
	[COUNTER_SCALAR] = { .names = { "scalar_ratio", "scalar_exe_ratio" }, .numeric = true },
	[COUNTER_MTE1] = { .names = { "mte1_ratio", "mte1_exe_ratio" }, .numeric = true },
	[COUNTER_MTE2] = { .names = { "mte2_ratio", "mte2_exe_ratio" }, .numeric = true },
	[COUNTER_MTE3] = { .names = { "mte3_ratio", "mte3_exe_ratio" }, .numeric = true },
	[COUNTER_FIXPIPE] = { .names = { "fixpipe_ratio", "fixpipe_exe_ratio" }, .numeric = true },
};

/* Real counter times reach 1.03 of the duration; garbage is hundreds of times it. */
enum { TIME_FACTOR_LIMIT = 4, TIME_SLACK_NS = 5000 };

enum { RATIO_LIMIT = RATIO_SCALE * 3 / 2, CORE_PIPE_LIMIT = 7 };

/* One set of counters, and the pipes that it fills. */
struct core {
	enum counter cycles, time;
	size_t pipe_count;
	struct {
		int counter;
		enum pipe pipe;
	} ratios[CORE_PIPE_LIMIT];
};

static const struct core cube_core = {
	.cycles = COUNTER_AIC_CYCLES,
	.time = COUNTER_AIC_TIME,
	.pipe_count = 5,
	.ratios = {
		{ .counter = PIPE_AIC_MAC, .pipe = PIPE_AIC_MAC },
		{ .counter = PIPE_AIC_SCALAR, .pipe = PIPE_AIC_SCALAR },
		{ .counter = PIPE_AIC_MTE1, .pipe = PIPE_AIC_MTE1 },
		{ .counter = PIPE_AIC_MTE2, .pipe = PIPE_AIC_MTE2 },
		{ .counter = PIPE_AIC_FIXPIPE, .pipe = PIPE_AIC_FIXPIPE },
	},
};

static const struct core vector_core = {
	.cycles = COUNTER_AIV_CYCLES,
	.time = COUNTER_AIV_TIME,
	.pipe_count = 4,
	.ratios = {
		{ .counter = PIPE_AIV_VEC, .pipe = PIPE_AIV_VEC },
		{ .counter = PIPE_AIV_SCALAR, .pipe = PIPE_AIV_SCALAR },
		{ .counter = PIPE_AIV_MTE2, .pipe = PIPE_AIV_MTE2 },
		{ .counter = PIPE_AIV_MTE3, .pipe = PIPE_AIV_MTE3 },
	},
};

/* This is for a chip with one set of counters, and a call that may use the cube. */
static const struct core single_core = {
	.cycles = COUNTER_CYCLES,
	.time = COUNTER_AIC_TIME,
	.pipe_count = 7,
	.ratios = {
		{ .counter = COUNTER_MAC, .pipe = PIPE_AIC_MAC },
		{ .counter = COUNTER_SCALAR, .pipe = PIPE_AIC_SCALAR },
		{ .counter = COUNTER_MTE1, .pipe = PIPE_AIC_MTE1 },
		{ .counter = COUNTER_MTE2, .pipe = PIPE_AIC_MTE2 },
		{ .counter = COUNTER_FIXPIPE, .pipe = PIPE_AIC_FIXPIPE },
		{ .counter = COUNTER_VEC, .pipe = PIPE_AIV_VEC },
		{ .counter = COUNTER_MTE3, .pipe = PIPE_AIV_MTE3 },
	},
};

/* This is for a chip with one set of counters, and a call on vector cores alone. */
static const struct core single_vector_core = {
	.cycles = COUNTER_CYCLES,
	.time = COUNTER_AIC_TIME,
	.pipe_count = 4,
	.ratios = {
		{ .counter = COUNTER_VEC, .pipe = PIPE_AIV_VEC },
		{ .counter = COUNTER_SCALAR, .pipe = PIPE_AIV_SCALAR },
		{ .counter = COUNTER_MTE2, .pipe = PIPE_AIV_MTE2 },
		{ .counter = COUNTER_MTE3, .pipe = PIPE_AIV_MTE3 },
	},
};

bool counter_is_time(enum counter counter)
{
	return counter == COUNTER_AIC_TIME || counter == COUNTER_AIV_TIME;
}

int counter_decimals(enum counter counter)
{
	if (counter_is_time(counter))
		return US_AS_NS;
	if (counter == COUNTER_AIC_CYCLES || counter == COUNTER_AIV_CYCLES || counter == COUNTER_CYCLES)
		return 0;
	return RATIO_DECIMALS;
}

/*
 * Sets the ratios of one core, and is false if its counters are impossible. This runs three times for every call.
 * Inlined and unrolled, each table becomes straight code.
 */
__attribute__((always_inline)) static inline bool take_core(struct kernel *kernel, const struct core *core,
							    const int64_t values[COUNTER_COUNT])
{
	int64_t lowest = INT64_MAX;
	int64_t highest = NONE;
#pragma GCC unroll 7
	for (size_t i = 0; i < core->pipe_count; i++) {
		int64_t ratio = values[core->ratios[i].counter];
		if (ratio != NONE)
			lowest = MIN(lowest, ratio);
		highest = MAX(highest, ratio);
	}

	/* A core that the call did not use shows 0, not N/A. */
	int64_t cycles = values[core->cycles];
	bool ran = cycles != NONE ? cycles > 0 : highest > 0;
	if (!ran || highest == NONE)
		return true;

	if (lowest < 0 || highest > RATIO_LIMIT)
		return false;
	if (values[core->time] > TIME_FACTOR_LIMIT * kernel->duration + TIME_SLACK_NS)
		return false;

#pragma GCC unroll 7
	for (size_t i = 0; i < core->pipe_count; i++) {
		int64_t ratio = values[core->ratios[i].counter];
		if (ratio != NONE)
			kernel->ratios[core->ratios[i].pipe] = (uint16_t)ratio;
	}
	return true;
}

/* In MHz, or 0. Cycles are summed over the blocks, and the time is that of one round of them. */
static int64_t implied_clock(int64_t blocks, const int64_t values[COUNTER_COUNT])
{
	enum { LEAST_TIME_NS = 10000, MOST_CORES = 32 };
	enum { LEAST_MHZ = 500, MOST_MHZ = 3000, ROUNDING_MHZ = 10 };

	int64_t time = values[COUNTER_AIC_TIME];
	int64_t cycles = MAX(values[COUNTER_AIC_CYCLES], values[COUNTER_CYCLES]);
	if (time < LEAST_TIME_NS || cycles <= 0 || blocks < 1 || blocks > MOST_CORES)
		return 0;

	double mhz = 1000 * (double)cycles / (double)time / (double)blocks;
	if (mhz < LEAST_MHZ || mhz > MOST_MHZ)
		return 0;
	return (int64_t)(mhz / ROUNDING_MHZ + 0.5) * ROUNDING_MHZ;
}

struct core_use core_use_of(const char *const texts[SIGNATURE_TEXT_COUNT])
{
	const char *core = texts[SIGNATURE_CORE];
	struct core_use use = {
		.vector_only = text_equal(core, "AI_VECTOR_CORE") || text_equal(core, "MIX_AIV"),
	};

	if (texts[SIGNATURE_BLOCKS])
		parse_integer(texts[SIGNATURE_BLOCKS], &use.blocks);
	return use;
}

bool counters_take(struct kernel *kernel, struct core_use use, const int64_t values[COUNTER_COUNT], int64_t *clock_mhz)
{
	bool possible = take_core(kernel, &cube_core, values);
	possible &= take_core(kernel, &vector_core, values);
	if (use.vector_only)
		possible &= take_core(kernel, &single_vector_core, values);
	else
		possible &= take_core(kernel, &single_core, values);

	if (possible && !use.vector_only && !*clock_mhz)
		*clock_mhz = implied_clock(use.blocks, values);
	return possible;
}

bool counters_apply(struct records *records, struct kernel *kernel, const int64_t values[COUNTER_COUNT])
{
	const struct signature *signature = &writable_signatures(records)->items[kernel->signature];
	struct core_use use = core_use_of(signature->texts);
	return counters_take(kernel, use, values, &records->clock_mhz);
}
