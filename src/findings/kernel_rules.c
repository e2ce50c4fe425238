/* Rules on the pipes of a single kernel. They look at its mean working core. */
#include <math.h>

#include "analysis/kernel/names.h"
#include "analysis/kernel/stalls.h"
#include "base/text.h"
#include "findings/kernel_facts.h"
#include "findings/rule_list.h"
#include "wording/cores.h"

static bool has_load_sizes(struct rule_context *context)
{
	const struct core *core = kernel_facts(context)->mean;
	return core && core->loads.count;
}

static const struct need needs_load_sizes = {
	.lack = N_("the sizes of transfers: Memory.csv of an on-board run, or simulated MOV_OUT_TO_UB instructions"),
	.is_met = has_load_sizes,
};

static bool has_conflicts(struct rule_context *context)
{
	const struct core *core = kernel_facts(context)->mean;
	return core && !isnan(core->conflict);
}

static const struct need needs_conflicts = {
	.lack = N_("ResourceConflictRatio.csv of an on-board run"),
	.is_met = has_conflicts,
};

static bool has_l2_hits(struct rule_context *context)
{
	const struct core *core = kernel_facts(context)->mean;
	return core && !isnan(core->l2_hit_pct);
}

static const struct need needs_l2_hits = {
	.lack = N_("L2Cache.csv of an on-board run"),
	.is_met = has_l2_hits,
};

static bool has_instructions(struct rule_context *context)
{
	const struct core *core = kernel_facts(context)->mean;
	return core && working_cycles(core) > 0;
}

static const struct need needs_instructions = {
	.lack = N_("the instructions of a simulated run"),
	.is_met = has_instructions,
	.optional = true,
};

static bool has_fetch_waits(struct rule_context *context)
{
	const struct core *core = kernel_facts(context)->mean;
	return core && !isnan(core->fetch_wait);
}

static const struct need needs_fetch_waits = {
	.lack = N_("scalar_wait_ib_time in PipeUtilization.csv, which recent releases of msopprof write"),
	.is_met = has_fetch_waits,
	.optional = true,
};

/* The ns that a pipe works longer than any other. */
static double lead_of(const struct core *core, const struct pipe_use *pipe)
{
	const struct pipe_use *next = busiest_pipe(core, NULL, pipe);
	double next_busy = next ? next->busy : 0;
	return MAX(pipe->busy - next_busy, 0);
}

static void find_serial_transfers(struct rule_context *context)
{
	const struct core *core = kernel_facts(context)->mean;
	const struct pipe_use *moving = busiest_pipe(core, TRANSFER_PIPES, NULL);
	const struct pipe_use *computing = busiest_pipe(core, COMPUTE_PIPES, NULL);
	if (!moving || !computing)
		return;

	/* On board, only what cannot have fitted one after the other is known to overlap. */
	bool measured = !isnan(core->overlap);
	double overlap = measured ? core->overlap : MAX(moving->busy + computing->busy - core->duration, 0);
	double lesser = MIN(moving->busy, computing->busy);
	if (100 * lesser < threshold(context, "least_pct") * core->duration ||
	    100 * overlap >= threshold(context, "overlap_pct") * lesser)
		return;

	const char *moving_time = time_text(context, moving->busy);
	const char *computing_time = time_text(context, computing->busy);
	const char *core_time = time_text(context, core->duration);

	if (measured) {
		raise_finding(context, NAN, _("Transfers and computing take turns"));
		add_evidence(context, _("%s works %s and %s %s of the core's %s, but only %s together."), moving->name,
			     moving_time, computing->name, computing_time, core_time, time_text(context, overlap));
	} else {
		raise_finding(context, NAN, _("Transfers and computing may be taking turns"));
		add_evidence(context, _("%s works %s and %s %s, which would fit in the core's %s one after the other."),
			     moving->name, moving_time, computing->name, computing_time, core_time);
	}

	charge_kernel_time(context, NULL, lesser - overlap);
	show_launch(context);
}

const struct rule serial_transfers_rule = {
	.id = "serial-transfers",
	.area = PART_COMPUTING,
	.for_single_kernel = true,
	.needs = { &needs_core_times },
	.thresholds = { { .key = "least_pct", .value = 15 }, { .key = "overlap_pct", .value = 30 } },
	.advice = N_("Turn on double buffering: pass 2 as the buffer count to InitBuffer for the input and output "
		     "queues, and halve the tile. Replace PipeBarrier<PIPE_ALL> by a flag between the two pipes."),
	.views = { "pipes" },
	.find = find_serial_transfers,
};

static void describe_stall(struct rule_context *context, const struct core *core, const struct stall *stall)
{
	struct text_pool *pool = context->selection->dataset->pool;
	const char *place = own_line_of_stack(stall->stack, pool);
	if (!place)
		place = intern_format(pool, "0x%" PRIx64, stall->address);

	struct finding *finding = raise_finding(context, NAN, _("The scalar unit waits for %s %" PRId64 " times"),
						stall->setter, stall->calls);
	add_evidence(context, _("On %s, the wait at %s takes %" PRId64 " cycles, in which no instruction is issued."),
		     core->name, place, stall->cycles);
	finding->item = core->launch ? intern_format(pool, "%s/%s", core->launch, core->name) : core->name;

	if (!isnan(core->duration) && stall->running != NONE)
		charge_kernel_time(context, NULL, (double)stall->running);
}

/* Any pipe waits for its input, but the scalar unit issues the instructions of all, so its waits stop the core. */
static void find_pipe_stalls(struct rule_context *context)
{
	const struct core *core = kernel_facts(context)->slowest;
	if (!core->name)
		return;

	struct selection fork = selection_fork(context->selection);
	bool simulated;
	stall_list stalls = stalls_of(&fork, core, &simulated);
	selection_join(context->selection, &fork);

	EACH(stall, stalls) {
		bool recurs = (double)stall->calls >= threshold(context, "least_waits");
		bool matters = 100 * (double)stall->cycles >= threshold(context, "share_pct") * core->cycles;
		if (text_equal(stall->waiter, "SCALAR") && recurs && matters) {
			describe_stall(context, core, stall);
			break;
		}
	}

	free(stalls.items);
}

const struct rule pipe_stalls_rule = {
	.id = "pipe-stalls",
	.area = PART_COMPUTING,
	.for_single_kernel = true,
	.needs = { &needs_instructions },
	.thresholds = { { .key = "least_waits", .value = 8 }, { .key = "share_pct", .value = 5 } },
	.advice = N_("Keep scalar reads of the local buffers, such as GetValue, out of the inner loop: read a tile's "
		     "scalars after one flag, or leave them in a tensor and use Brcb or a broadcasting call."),
	.views = { "stalls" },
	.find = find_pipe_stalls,
};

static void find_instruction_waits(struct rule_context *context)
{
	const struct core *core = kernel_facts(context)->mean;
	if (100 * core->fetch_wait < threshold(context, "share_pct") * core->duration)
		return;

	raise_finding(context, NAN, _("The cores wait for their own instructions"));
	add_evidence(context, _("That takes %s of the core's %s."), time_text(context, core->fetch_wait),
		     time_text(context, core->duration));
	if (!isnan(core->icache_miss_pct))
		add_evidence(context, _("%.0f%% of fetches miss the instruction cache."), core->icache_miss_pct);
	charge_kernel_time(context, NULL, core->fetch_wait);
}

const struct rule icache_stalls_rule = {
	.id = "icache-stalls",
	.area = PART_COMPUTING,
	.for_single_kernel = true,
	.needs = { &needs_core_times, &needs_fetch_waits },
	.thresholds = { { .key = "share_pct", .value = 15 } },
	.advice = N_("Make the code that runs shorter: unroll less, and give each tiling key only its own branch. A "
		     "kernel of a few microseconds always starts cold, so fuse it into a neighbour."),
	.views = { "limits" },
	.find = find_instruction_waits,
};

static void find_scalar_code(struct rule_context *context)
{
	const struct core *core = kernel_facts(context)->mean;
	const struct pipe_use *scalar = busiest_pipe(core, "SCALAR", NULL);
	if (!scalar || scalar != busiest_pipe(core, NULL, NULL))
		return;
	if (100 * pipe_share(core, scalar) < threshold(context, "busy_pct"))
		return;

	raise_finding(context, NAN, _("Scalar code keeps the other pipes waiting"));
	add_evidence(context, _("The scalar unit works %s of the core's %s."), time_text(context, scalar->busy),
		     time_text(context, core->duration));
	charge_kernel_time(context, scalar->name, lead_of(core, scalar));
	show_launch(context);
}

const struct rule scalar_heavy_rule = {
	.id = "scalar-heavy",
	.area = PART_COMPUTING,
	.for_single_kernel = true,
	.needs = { &needs_core_times },
	.thresholds = { { .key = "busy_pct", .value = 40 } },
	.advice = N_("Compute offsets and shapes once in the host's tiling, make loop bounds constexpr, replace "
		     "GetValue and SetValue loops by vector calls, and create the TPipe outside the kernel's class."),
	.views = { "pipes" },
	.find = find_scalar_code,
};

static void find_small_transfers(struct rule_context *context)
{
	const struct core *core = kernel_facts(context)->mean;
	const struct pipe_use *loads = busiest_pipe(core, "MTE2", NULL);
	double small_share = small_load_share(core, threshold(context, "least_kib") * KIB);
	if (!loads || 100 * small_share < threshold(context, "share_pct"))
		return;

	raise_finding(context, NAN, _("Transfers from memory are too small to reach its bandwidth"));
	add_evidence(context, _("The mean one is %.1f KiB, and MTE2 works %s."), core->mean_load_bytes / KIB,
		     time_text(context, loads->busy));
	charge_kernel_time(context, loads->name, loads->busy * small_share * threshold(context, "saving_pct") / 100);
	show_launch(context);
}

const struct rule small_transfers_rule = {
	.id = "small-transfers",
	.area = PART_COMPUTING,
	.for_single_kernel = true,
	.needs = { &needs_core_times, &needs_load_sizes },
	.thresholds = { { .key = "least_kib", .value = 16 },
			{ .key = "share_pct", .value = 50 },
			{ .key = "saving_pct", .value = 50 } },
	.advice = N_("Move 16 KiB or more in each DataCopy: use larger tiles, and one call with blockCount and strides "
		     "in place of a loop. Keep addresses in global memory on 512 bytes."),
	.views = { "pipes" },
	.find = find_small_transfers,
};

static void find_bank_conflicts(struct rule_context *context)
{
	const struct core *core = kernel_facts(context)->mean;
	if (100 * core->conflict < threshold(context, "share_pct") * core->duration)
		return;

	raise_finding(context, NAN, _("The vector unit stalls on conflicts in the unified buffer"));
	add_evidence(context, _("They take %s of the core's %s."), time_text(context, core->conflict),
		     time_text(context, core->duration));
	charge_kernel_time(context, "VECTOR", core->conflict);
	narrow_evidence(context, "table", RELATION_EQUAL, "ResourceConflictRatio");
}

const struct rule bank_conflicts_rule = {
	.id = "bank-conflicts",
	.area = PART_COMPUTING,
	.for_single_kernel = true,
	.needs = { &needs_core_times, &needs_conflicts },
	.thresholds = { { .key = "share_pct", .value = 5 } },
	.advice = N_("Keep a vector call's operands in different bank groups: pad 256 bytes between their buffers, and "
		     "avoid block strides that are multiples of 16."),
	.views = { "metrics" },
	.find = find_bank_conflicts,
};

static void find_l2_misses(struct rule_context *context)
{
	const struct core *core = kernel_facts(context)->mean;
	if (core->l2_hit_pct >= threshold(context, "hit_pct"))
		return;

	const struct pipe_use *loads = busiest_pipe(core, "MTE2", NULL);
	if (loads && 100 * pipe_share(core, loads) < threshold(context, "busy_pct"))
		return;

	raise_finding(context, NAN, _("Only %.0f%% of accesses hit the L2 cache"), core->l2_hit_pct);
	add_evidence(context, _("That is the mean of %s. Data that is read only once always misses."),
		     working_cores_text(context->selection->table, core));
	narrow_evidence(context, "table", RELATION_EQUAL, "L2Cache");
}

const struct rule low_l2_hit_rule = {
	.id = "low-l2-hit",
	.area = PART_COMPUTING,
	.for_single_kernel = true,
	.needs = { &needs_l2_hits },
	.thresholds = { { .key = "hit_pct", .value = 50 }, { .key = "busy_pct", .value = 30 } },
	.advice = N_("If data is read more than once, tile it so that what all cores use at a time fits the L2 cache. "
		     "If not, pass it by the cache with SetL2CacheHint(CACHE_MODE_DISABLE)."),
	.views = { "metrics" },
	.find = find_l2_misses,
};

static void find_limiting_pipe(struct rule_context *context)
{
	const struct kernel_facts *facts = kernel_facts(context);
	const struct core *core = facts->mean;
	const struct pipe_use *pipe = busiest_pipe(core, NULL, NULL);
	const struct pipe_use *next = busiest_pipe(core, NULL, pipe);
	if (!pipe || !next || 100 * pipe_share(core, pipe) < threshold(context, "busy_pct"))
		return;

	/* The fixes before may have taken its lead away. */
	const struct pipe_use *fixed = busiest_pipe(&facts->fixed, pipe->name, NULL);
	if (!fixed || lead_of(&facts->fixed, fixed) < 1)
		return;

	double lead_left = lead_of(&facts->fixed, fixed) / facts->scale;
	raise_finding(context, NAN, _("%s limits the kernel"), pipe->name);
	add_evidence(context, _("It works %s of the core's %s; next is %s with %s."), time_text(context, pipe->busy),
		     time_text(context, core->duration), next->name, time_text(context, next->busy));
	charge_kernel_time(context, pipe->name, lead_left);
	show_launch(context);
	if (list_has(TRANSFER_PIPES, pipe->name))
		change_advice(context, "transfer_advice");
}

const struct rule limiting_pipe_rule = {
	.id = "limiting-pipe",
	.area = PART_COMPUTING,
	.for_single_kernel = true,
	.needs = { &needs_core_times },
	.thresholds = { { .key = "busy_pct", .value = 50 } },
	.advice = N_("Give that unit less to do: use a narrower data type or fused calls such as Axpy, and fill each "
		     "call's repeats and mask. The lines view shows where."),
	.other_advice = { { .key = "transfer_advice",
			    .text = N_("Move fewer bytes: keep reused tiles in the local buffers, fuse the next "
				       "operator in, or use a narrower data type.") } },
	.views = { "pipes" },
	.find = find_limiting_pipe,
};
