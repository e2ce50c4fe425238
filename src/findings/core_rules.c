/* Rules on how a single kernel shares its work out among the cores. */
#include <math.h>

#include "findings/kernel_facts.h"
#include "findings/rule_list.h"

static const char *core_label(const struct core *core)
{
	return core->name ? core->name : "";
}

/* The share of its time that a working core would take if all had work. More cores cannot make the memory faster. */
static double share_left(const struct utilisation *launch, const struct core *mean, size_t available)
{
	double by_cores = (double)mean->working / (double)available;
	double by_memory = launch->chip.gbps ? memory_gbps_used(launch) / (double)launch->chip.gbps : NAN;
	return fmin(fmax(by_cores, by_memory), 1);
}

static void find_idle_cores(struct rule_context *context)
{
	struct kernel_facts *facts = kernel_facts(context);
	const struct core *mean = facts->mean;

	/* Starting a core takes microseconds too, so a brief kernel is right to launch few. */
	bool is_brief = mean->duration < 1e3 * threshold(context, "least_us");
	size_t available = is_brief ? mean->launched : available_cores(facts->launch, mean);
	size_t idle = available - MIN(mean->working, available);
	if (!mean->working || 100 * (double)idle < threshold(context, "idle_pct") * (double)available)
		return;

	double left = share_left(facts->launch, mean, available);
	raise_finding(context, mean->duration * (1 - left), _("%zu of %zu %s cores do no work"), idle, available,
		      mean->kind ? _(mean->kind) : "AI");

	if (mean->launched < available)
		add_evidence(context, _("Only %zu are launched."), mean->launched);
	if (isnan(mean->duration))
		add_evidence(context, _("The %zu that work have %.0f cycles each."), mean->working, mean->cycles);
	else
		add_evidence(context, _("The %zu that work take %s each; shared among all, that would be %s."),
			     mean->working, time_text(context, mean->duration),
			     time_text(context, mean->duration * left));

	spread_kernel_work(facts, left);
	show_launch(context);
}

const struct rule idle_cores_rule = {
	.id = "idle-cores",
	.area = PART_COMPUTING,
	.for_single_kernel = true,
	.needs = { &needs_cores },
	.thresholds = { { .key = "idle_pct", .value = 20 }, { .key = "least_us", .value = 20 } },
	.advice = N_("Cut the work into at least as many tiles as there are cores: make the tile smaller along the "
		     "dimension that is shared out, or split a second one, such as K. Set the block count from "
		     "GetCoreNumAiv or GetCoreNumAic."),
	.views = { "cores" },
	.find = find_idle_cores,
};

static void find_core_imbalance(struct rule_context *context)
{
	const struct kernel_facts *facts = kernel_facts(context);
	const struct core *core = facts->slowest;
	bool timed = !isnan(core->duration);
	double work = core_work(core, timed);
	double mean = mean_core_work(facts->launches.cores, core, timed);

	double excess_pct = 100 * (work / mean - 1);
	if (isnan(excess_pct) || excess_pct < threshold(context, "excess_pct"))
		return;

	if (timed) {
		raise_finding(context, work - mean, _("The slowest core takes %.0f%% longer than the mean"),
			      excess_pct);
		add_evidence(context, _("%s takes %s, and the working ones of its kind %s."), core_label(core),
			     time_text(context, work), time_text(context, mean));
	} else {
		raise_finding(context, NAN, _("The busiest core has %.0f%% more cycles than the mean"), excess_pct);
		add_evidence(context, _("%s has the most cycles."), core_label(core));
	}

	show_launch(context);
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
