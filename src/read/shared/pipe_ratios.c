#include "read/shared/pipe_ratios.h"

#include "base/number.h"
#include "base/text.h"

const struct csv_field counter_fields[COUNTER_COUNT] = {
	[PIPE_AIC_MAC] = { { "aic_mac_ratio" }, .numeric = true },
	[PIPE_AIC_SCALAR] = { { "aic_scalar_ratio" }, .numeric = true },
	[PIPE_AIC_MTE1] = { { "aic_mte1_ratio" }, .numeric = true },
	[PIPE_AIC_MTE2] = { { "aic_mte2_ratio" }, .numeric = true },
	[PIPE_AIC_FIXPIPE] = { { "aic_fixpipe_ratio" }, .numeric = true },
	[PIPE_AIV_VEC] = { { "aiv_vec_ratio" }, .numeric = true },
	[PIPE_AIV_SCALAR] = { { "aiv_scalar_ratio" }, .numeric = true },
	[PIPE_AIV_MTE2] = { { "aiv_mte2_ratio" }, .numeric = true },
	[PIPE_AIV_MTE3] = { { "aiv_mte3_ratio" }, .numeric = true },
	[COUNTER_AIC_CYCLES] = { { "aic_total_cycles" } },
	[COUNTER_AIC_TIME] = { { "aicore_time(us)", "aic_total_time" }, .numeric = true },
	[COUNTER_AIV_CYCLES] = { { "aiv_total_cycles" } },
	[COUNTER_AIV_TIME] = { { "aiv_time(us)", "aiv_total_time" }, .numeric = true },
	[COUNTER_CYCLES] = { { "total_cycles" } },
	[COUNTER_MAC] = { { "mac_ratio", "mac_exe_ratio" }, .numeric = true },
	[COUNTER_VEC] = { { "vec_ratio", "vec_exe_ratio" }, .numeric = true },
	[COUNTER_SCALAR] = { { "scalar_ratio", "scalar_exe_ratio" }, .numeric = true },
	[COUNTER_MTE1] = { { "mte1_ratio", "mte1_exe_ratio" }, .numeric = true },
	[COUNTER_MTE2] = { { "mte2_ratio", "mte2_exe_ratio" }, .numeric = true },
	[COUNTER_MTE3] = { { "mte3_ratio", "mte3_exe_ratio" }, .numeric = true },
	[COUNTER_FIXPIPE] = { { "fixpipe_ratio", "fixpipe_exe_ratio" }, .numeric = true },
};

/* Real counter times reach 1.03 of the duration; garbage is hundreds of times it. */
enum { TIME_FACTOR_LIMIT = 4, TIME_SLACK_NS = 5000, RATIO_LIMIT = RATIO_SCALE * 3 / 2, CORE_PIPE_LIMIT = 7 };

/* One set of counters, and the pipes that it fills. */
struct core {
	enum counter cycles, time;
	size_t pipe_count;
	struct {
		int from;
		enum pipe to;
	} pipes[CORE_PIPE_LIMIT];
};

/* clang-format off */
static const struct core cube_core = { COUNTER_AIC_CYCLES, COUNTER_AIC_TIME, 5, {
	{ PIPE_AIC_MAC, PIPE_AIC_MAC }, { PIPE_AIC_SCALAR, PIPE_AIC_SCALAR }, { PIPE_AIC_MTE1, PIPE_AIC_MTE1 },
	{ PIPE_AIC_MTE2, PIPE_AIC_MTE2 }, { PIPE_AIC_FIXPIPE, PIPE_AIC_FIXPIPE } } };
static const struct core vector_core = { COUNTER_AIV_CYCLES, COUNTER_AIV_TIME, 4, {
	{ PIPE_AIV_VEC, PIPE_AIV_VEC }, { PIPE_AIV_SCALAR, PIPE_AIV_SCALAR }, { PIPE_AIV_MTE2, PIPE_AIV_MTE2 },
	{ PIPE_AIV_MTE3, PIPE_AIV_MTE3 } } };
static const struct core single_core = { COUNTER_CYCLES, COUNTER_AIC_TIME, 7, {
	{ COUNTER_MAC, PIPE_AIC_MAC }, { COUNTER_SCALAR, PIPE_AIC_SCALAR }, { COUNTER_MTE1, PIPE_AIC_MTE1 },
	{ COUNTER_MTE2, PIPE_AIC_MTE2 }, { COUNTER_FIXPIPE, PIPE_AIC_FIXPIPE }, { COUNTER_VEC, PIPE_AIV_VEC },
	{ COUNTER_MTE3, PIPE_AIV_MTE3 } } };
static const struct core single_vector_core = { COUNTER_CYCLES, COUNTER_AIC_TIME, 4, {
	{ COUNTER_VEC, PIPE_AIV_VEC }, { COUNTER_SCALAR, PIPE_AIV_SCALAR }, { COUNTER_MTE2, PIPE_AIV_MTE2 },
	{ COUNTER_MTE3, PIPE_AIV_MTE3 } } };
/* clang-format on */

int counter_decimals(enum counter counter)
{
	if (counter == COUNTER_AIC_TIME || counter == COUNTER_AIV_TIME)
		return 3;
	return counter == COUNTER_AIC_CYCLES || counter == COUNTER_AIV_CYCLES || counter == COUNTER_CYCLES ? 0 : 4;
}

/* Inlined and unrolled, each table becomes straight code. */
__attribute__((always_inline)) static inline bool take_core(struct kernel *kernel, const struct core *core,
							    const int64_t values[COUNTER_COUNT])
{
	int64_t lowest = INT64_MAX, highest = NONE;
#pragma GCC unroll 7
	for (size_t i = 0; i < core->pipe_count; i++) {
		int64_t ratio = values[core->pipes[i].from];
		lowest = ratio == NONE ? lowest : MIN(lowest, ratio);
		highest = MAX(highest, ratio);
	}
	/* A core that the call did not use shows 0, not N/A. */
	bool ran = values[core->cycles] != NONE ? values[core->cycles] > 0 : highest > 0;
	if (!ran || highest == NONE)
		return true;
	if (lowest < 0 || highest > RATIO_LIMIT ||
	    values[core->time] > TIME_FACTOR_LIMIT * kernel->duration + TIME_SLACK_NS)
		return false;
#pragma GCC unroll 7
	for (size_t i = 0; i < core->pipe_count; i++)
		if (values[core->pipes[i].from] != NONE)
			kernel->ratios[core->pipes[i].to] = (uint16_t)values[core->pipes[i].from];
	return true;
}

/* Cycles are summed over the blocks, and the time is that of one round of them. */
static int64_t implied_clock(int64_t blocks, const int64_t values[COUNTER_COUNT])
{
	enum { LEAST_TIME_NS = 10000, MOST_CORES = 32, LEAST_MHZ = 500, MOST_MHZ = 3000 };
	int64_t time = values[COUNTER_AIC_TIME], cycles = MAX(values[COUNTER_AIC_CYCLES], values[COUNTER_CYCLES]);
	if (time < LEAST_TIME_NS || cycles <= 0 || blocks < 1 || blocks > MOST_CORES)
		return 0;
	double mhz = 1000 * (double)cycles / (double)time / (double)blocks;
	return mhz >= LEAST_MHZ && mhz <= MOST_MHZ ? (int64_t)(mhz / 10 + 0.5) * 10 : 0;
}

struct core_use core_use_of(const char *const texts[SIGNATURE_TEXT_COUNT])
{
	const char *core = texts[SIGNATURE_CORE];
	struct core_use use = { text_equal(core, "AI_VECTOR_CORE") || text_equal(core, "MIX_AIV") };
	if (texts[SIGNATURE_BLOCKS])
		parse_integer(texts[SIGNATURE_BLOCKS], &use.blocks);
	return use;
}

bool counters_take(struct kernel *kernel, struct core_use use, const int64_t values[COUNTER_COUNT], int64_t *clock_mhz)
{
	bool possible = take_core(kernel, &cube_core, values);
	possible &= take_core(kernel, &vector_core, values);
	possible &= use.vector_only ? take_core(kernel, &single_vector_core, values) :
				      take_core(kernel, &single_core, values);
	if (possible && !use.vector_only && !*clock_mhz)
		*clock_mhz = implied_clock(use.blocks, values);
	return possible;
}

bool counters_apply(struct records *records, struct kernel *kernel, const int64_t values[COUNTER_COUNT])
{
	return counters_take(kernel, core_use_of(signatures_in(records).items[kernel->signature].texts), values,
			     &records->clock_mhz);
}
