/* Rules on a single kernel. They look at its slowest core, and their stakes are of that core's duration. */
#include <math.h>

#include "analysis/kernel/names.h"
#include "base/text.h"
#include "findings/rule_list.h"
#include "wording/cores.h"

struct core_facts {
	/* Both are NULL if there are no cores. */
	const struct cores *cores;
	const struct core *slowest;

	/* The ns of the busiest pipe's lead over the next that are charged by rules that say why it is so busy. */
	double claimed;
};

static void gather_cores(struct rule_context *context, struct core_facts *facts)
{
	struct selection fork = selection_fork(context->selection);
	facts->cores = explained_cores(&fork);
	if (facts->cores)
		facts->slowest = slowest_core(facts->cores);
	selection_join(context->selection, &fork);

	const struct core *core = facts->slowest;
	context->findings->step = core ? core->duration : NAN;
	if (core && core->launch)
		notes_add(&context->selection->table->notes, SEVERITY_INFO, NULL,
			  _("the findings are of the longest launch, %s; name another's directory for its own"),
			  core->launch);
}

static void free_cores(struct core_facts *facts)
{
	analysis_release(facts->cores);
}

DEFINE_FACTS(core_facts, gather_cores, free_cores);

static bool has_cores(struct rule_context *context)
{
	return core_facts(context)->slowest != NULL;
}

static const struct need needs_cores = {
	.lack = N_("the results of msprof op"),
	.is_met = has_cores,
	.facts = &core_facts_type,
};

static bool has_core_times(struct rule_context *context)
{
	const struct core *core = core_facts(context)->slowest;
	return core && !isnan(core->duration);
}

static const struct need needs_core_times = {
	.lack = N_("the cores' times: keep the simulator's trace.json, or PipeUtilization.csv"),
	.is_met = has_core_times,
	.facts = &core_facts_type,
};

static bool has_load_sizes(struct rule_context *context)
{
	const struct core *core = core_facts(context)->slowest;
	return core && core->loads.count;
}

static const struct need needs_load_sizes = {
	.lack = N_("the sizes of transfers: Memory.csv of an on-board run, or simulated MOV_OUT_TO_UB instructions"),
	.is_met = has_load_sizes,
	.facts = &core_facts_type,
};

static bool has_conflicts(struct rule_context *context)
{
	const struct core *core = core_facts(context)->slowest;
	return core && !isnan(core->conflict);
}

static const struct need needs_conflicts = {
	.lack = N_("ResourceConflictRatio.csv of an on-board run"),
	.is_met = has_conflicts,
	.facts = &core_facts_type,
};

static bool has_l2_hits(struct rule_context *context)
{
	const struct core *core = core_facts(context)->slowest;
	return core && !isnan(core->l2_hit_pct);
}

static const struct need needs_l2_hits = {
	.lack = N_("L2Cache.csv of an on-board run"),
	.is_met = has_l2_hits,
	.facts = &core_facts_type,
};

static void show_launch(struct rule_context *context, const struct core *core)
{
	if (core->launch)
		narrow_evidence(context, "kernel", RELATION_EQUAL, core->launch);
}

static void show_core(struct rule_context *context, const struct core *core)
{
	show_launch(context, core);
	if (core->name)
		narrow_evidence(context, "core", RELATION_EQUAL, core->name);
}

static const char *core_label(const struct core *core)
{
	return core->name ? core->name : "";
}

/* The ns that a pipe works longer than any other. */
static double lead_of(const struct core *core, const struct pipe_use *pipe)
{
	const struct pipe_use *next = busiest_pipe(core, NULL, pipe);
	double next_busy = next ? next->busy : 0;
	return MAX(pipe->busy - next_busy, 0);
}

static void find_core_imbalance(struct rule_context *context)
{
	const struct core_facts *facts = core_facts(context);
	const struct core *core = facts->slowest;
	bool timed = !isnan(core->duration);
	double work = core_work(core, timed);
	double mean = mean_core_work(facts->cores, core, timed);

	double excess_pct = 100 * (work / mean - 1);
	if (isnan(excess_pct) || excess_pct < threshold(context, "excess_pct"))
		return;

	if (timed) {
		raise_finding(context, work - mean, _("The slowest core takes %.0f%% longer than the mean"),
			      excess_pct);
		add_evidence(context, _("%s takes %s, and those of its kind %s."), core_label(core),
			     time_text(context, work), time_text(context, mean));
	} else {
		raise_finding(context, NAN, _("The busiest core has %.0f%% more cycles than the mean"), excess_pct);
		add_evidence(context, _("%s has the most cycles."), core_label(core));
	}

	show_launch(context, core);
}

const struct rule core_imbalance_rule = {
	.id = "core-imbalance",
	.area = PART_COMPUTING,
	.for_single_kernel = true,
	.needs = { &needs_cores },
	.thresholds = { { .key = "excess_pct", .value = 10 } },
	.advice = N_("Share the data out evenly in the tiling: spread the remainder over the first cores in place of "
		     "giving it to the last, and make the block count a multiple of the cores."),
	.views = { "cores" },
	.find = find_core_imbalance,
};

static void find_serial_transfers(struct rule_context *context)
{
	const struct core *core = core_facts(context)->slowest;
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
		raise_finding(context, lesser - overlap, _("Transfers and computing take turns"));
		add_evidence(context, _("%s works %s and %s %s of the core's %s, but only %s together."), moving->name,
			     moving_time, computing->name, computing_time, core_time, time_text(context, overlap));
	} else {
		raise_finding(context, lesser - overlap, _("Transfers and computing may be taking turns"));
		add_evidence(context, _("%s works %s and %s %s, which would fit in the core's %s one after the other."),
			     moving->name, moving_time, computing->name, computing_time, core_time);
	}

	show_core(context, core);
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

static void find_scalar_code(struct rule_context *context)
{
	struct core_facts *facts = core_facts(context);
	const struct core *core = facts->slowest;
	const struct pipe_use *scalar = busiest_pipe(core, "SCALAR", NULL);
	if (!scalar || scalar != busiest_pipe(core, NULL, NULL))
		return;
	if (100 * pipe_share(core, scalar) < threshold(context, "busy_pct"))
		return;

	double stake = lead_of(core, scalar);
	facts->claimed += stake;

	raise_finding(context, stake, _("Scalar code keeps the other pipes waiting"));
	add_evidence(context, _("The scalar unit works %s of the core's %s."), time_text(context, scalar->busy),
		     time_text(context, core->duration));
	show_core(context, core);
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
	struct core_facts *facts = core_facts(context);
	const struct core *core = facts->slowest;
	const struct pipe_use *loads = busiest_pipe(core, "MTE2", NULL);
	double small_share = small_load_share(core, threshold(context, "least_kib") * KIB);
	if (!loads || 100 * small_share < threshold(context, "share_pct"))
		return;

	double stake = loads->busy * small_share * threshold(context, "saving_pct") / 100;
	if (loads == busiest_pipe(core, NULL, NULL))
		facts->claimed += stake;

	raise_finding(context, stake, _("Transfers from memory are too small to reach its bandwidth"));
	add_evidence(context, _("The mean one is %.1f KiB, and MTE2 works %s."), core->mean_load_bytes / KIB,
		     time_text(context, loads->busy));
	show_core(context, core);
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
	struct core_facts *facts = core_facts(context);
	const struct core *core = facts->slowest;
	if (100 * core->conflict < threshold(context, "share_pct") * core->duration)
		return;

	const struct pipe_use *busiest = busiest_pipe(core, NULL, NULL);
	if (busiest && text_equal(busiest->name, "VECTOR"))
		facts->claimed += core->conflict;

	raise_finding(context, core->conflict, _("The vector unit stalls on conflicts in the unified buffer"));
	add_evidence(context, _("They take %s of the core's %s."), time_text(context, core->conflict),
		     time_text(context, core->duration));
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
	const struct core *core = core_facts(context)->slowest;
	if (core->l2_hit_pct >= threshold(context, "hit_pct"))
		return;

	const struct pipe_use *loads = busiest_pipe(core, "MTE2", NULL);
	if (loads && 100 * pipe_share(core, loads) < threshold(context, "busy_pct"))
		return;

	raise_finding(context, NAN, _("Only %.0f%% of accesses hit the L2 cache"), core->l2_hit_pct);
	add_evidence(context, _("That is on %s, the slowest core. Data that is read only once always misses."),
		     core_label(core));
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
	const struct core_facts *facts = core_facts(context);
	const struct core *core = facts->slowest;
	const struct pipe_use *pipe = busiest_pipe(core, NULL, NULL);
	const struct pipe_use *next = busiest_pipe(core, NULL, pipe);
	if (!pipe || !next || 100 * pipe_share(core, pipe) < threshold(context, "busy_pct"))
		return;

	double lead = lead_of(core, pipe);
	if (lead <= facts->claimed)
		return;

	raise_finding(context, lead - facts->claimed, _("%s limits the kernel"), pipe->name);
	add_evidence(context, _("It works %s of the core's %s; next is %s with %s."), time_text(context, pipe->busy),
		     time_text(context, core->duration), next->name, time_text(context, next->busy));
	show_core(context, core);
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
