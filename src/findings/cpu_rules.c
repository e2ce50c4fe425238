/* Rules on what perf, VTune and uProf saw. Those are other runs than the capture, so they have no stakes. */
#include <math.h>

#include "analysis/cpu/cpu_metrics.h"
#include "analysis/cpu/profiles.h"
#include "base/text.h"
#include "findings/rule.h"

struct cpu_facts {
	bool has_counters;
	struct cpu_runs runs;
	const struct hot_functions *hot; /* NULL if there is no profile */
};

static void gather_cpu(struct rule_context *context, struct cpu_facts *facts)
{
	struct selection counted = selection_fork(context->selection);
	facts->has_counters = cpu_runs_collect(&facts->runs, &counted);
	selection_join(context->selection, &counted);

	if (context->samples_are_of_other_run)
		return;

	struct selection sampled = selection_fork(context->selection);
	selection_take_holders(&sampled, RECORDS_FRAMES);
	if (!context->accepts_provisional)
		facts->hot = hot_functions_of(&sampled);
	else if (sampled.captures.count)
		context->findings->provisional = true;
	selection_join(context->selection, &sampled);
}

static void free_cpu(struct cpu_facts *facts)
{
	cpu_runs_free(&facts->runs);
	analysis_release(facts->hot);
}

DEFINE_FACTS(cpu_facts, gather_cpu, free_cpu);

static bool has_counters(struct rule_context *context)
{
	return cpu_facts(context)->has_counters;
}

static const struct need needs_counters = {
	.lack = N_("CPU counters: perf stat -o stat.txt -p PID"),
	.optional = true,
	.is_met = has_counters,
	.facts = &cpu_facts_type,
};

static bool has_samples(struct rule_context *context)
{
	return cpu_facts(context)->hot != NULL;
}

static const struct need needs_samples = {
	.lack = N_("samples of the host's functions: perf record -g -p PID"),
	.optional = true,
	.is_met = has_samples,
	.facts = &cpu_facts_type,
};

static bool has_counters_or_samples(struct rule_context *context)
{
	return has_counters(context) || has_samples(context);
}

static const struct need needs_counters_or_samples = {
	.lack = N_("CPU counters or samples: perf stat or perf record"),
	.optional = true,
	.is_met = has_counters_or_samples,
	.facts = &cpu_facts_type,
};

/* How far a run is past the rule's threshold; NAN or negative if it is not. */
typedef double run_excess(const struct rule_context *context, const struct cpu_run *run);

/* NULL if no run is past the threshold. */
static const struct cpu_run *worst_run(struct rule_context *context, run_excess *excess_of)
{
	const struct cpu_facts *facts = cpu_facts(context);
	const struct cpu_run *worst = NULL;

	EACH(run, facts->runs.list) {
		double excess = excess_of(context, run);
		if (excess >= 0 && (!worst || excess > excess_of(context, worst)))
			worst = run;
	}

	return worst;
}

static void show_run(struct rule_context *context, const struct cpu_run *run)
{
	narrow_evidence(context, "run", RELATION_EQUAL, run->name);
	add_evidence(context, _("That is in %s."), run->name);
	if (!isnan(run->main.of[CPU_IPC]))
		add_evidence(context, _("It retires %.2f instructions a cycle."), run->main.of[CPU_IPC]);
}

static void show_function(struct rule_context *context, const struct call_node *function)
{
	const char *run = run_path(context->selection, cpu_facts(context)->hot->path);
	narrow_evidence(context, "run", RELATION_EQUAL, run);
	add_evidence(context, _("%.200s has %.1f%% of the samples in %s."), function->name, function->self, run);
}

static void find_zero_counters(struct rule_context *context)
{
	const struct cpu_facts *facts = cpu_facts(context);
	EACH(run, facts->runs.list)
		if (run->counted_nothing) {
			raise_finding(context, NAN, _("Every hardware counter is zero or unsupported"));
			show_run(context, run);
			return;
		}
}

const struct rule zero_counters_rule = {
	.id = "zero-counters",
	.area = PART_FREE,
	.needs = { &needs_counters },
	.advice = N_(
		"Collect as root, or after sysctl kernel.perf_event_paranoid=1; start a container with --privileged. A "
		"virtual machine may have no counters at all: sample with perf record -e cpu-clock -g -p PID there."),
	.views = { "counters" },
	.find = find_zero_counters,
};

static double idle_excess(const struct rule_context *context, const struct cpu_run *run)
{
	if (run->elapsed < threshold(context, "least_s"))
		return NAN;

	return threshold(context, "cpus") - run->main.of[CPU_UTILISED];
}

static void find_low_cpu_use(struct rule_context *context)
{
	const struct cpu_run *run = worst_run(context, idle_excess);
	if (!run)
		return;

	raise_finding(context, NAN, _("The host process mostly waits: it keeps %.2f CPUs busy"),
		      run->main.of[CPU_UTILISED]);
	show_run(context, run);
}

const struct rule low_cpu_use_rule = {
	.id = "low-cpu-use",
	.area = PART_FREE,
	.needs = { &needs_counters },
	.thresholds = { { .key = "cpus", .value = 0.5 }, { .key = "least_s", .value = 0.1 } },
	.advice = N_("These counts cannot tell a thread that is blocked from one that is kept off its CPU. On Linux, "
		     "trace-cmd record -e sched sleep 5 can, and strace -c -w -f -p PID shows what blocks it."),
	.views = { "counters" },
	.find = find_low_cpu_use,
};

/* Whether it burns a CPU while it waits. */
static bool is_spinner(const struct call_node *function)
{
	return contains_any(function->name, "spin_lock _spin pthread_spin sched_yield gomp_barrier gomp_team_barrier "
					    "kmp_wait kmp_fork_barrier kmp_hyper_barrier cpu_relax");
}

static double spinning_excess(const struct rule_context *context, const struct cpu_run *run)
{
	return run->main.of[CPU_SPINNING] - threshold(context, "share_pct");
}

static void raise_spinning(struct rule_context *context, double share_pct)
{
	raise_finding(context, NAN, _("%.0f%% of the host's CPU time is spent spinning"), share_pct);
}

static void find_spinning(struct rule_context *context)
{
	const struct cpu_run *run = worst_run(context, spinning_excess);
	if (run) {
		raise_spinning(context, run->main.of[CPU_SPINNING]);
		show_run(context, run);
		return;
	}

	const struct cpu_facts *facts = cpu_facts(context);
	if (!facts->hot)
		return;

	const struct call_node *hottest = NULL;
	double share_pct = 0;
	EACH(function, facts->hot->functions.nodes) {
		if (!is_spinner(function))
			continue;

		if (!hottest)
			hottest = function;
		share_pct += function->self;
	}

	if (!hottest || share_pct < threshold(context, "share_pct"))
		return;

	raise_spinning(context, share_pct);
	change_view(context, "functions");
	show_function(context, hottest);
}

const struct rule spinning_rule = {
	.id = "spinning",
	.area = PART_FREE,
	.needs = { &needs_counters_or_samples },
	.thresholds = { { .key = "share_pct", .value = 10 } },
	.advice = N_("Threads are polling for each other. Use fewer of them (OMP_NUM_THREADS), or let them sleep "
		     "(OMP_WAIT_POLICY=PASSIVE). Next: perf record -g -p PID, for who calls the wait."),
	.views = { "counters", "functions" },
	.find = find_spinning,
};

static void find_hot_function(struct rule_context *context)
{
	const struct call_node *hottest = cpu_facts(context)->hot->functions.nodes.items;
	bool is_hot = hottest && hottest->self >= threshold(context, "share_pct");
	if (!is_hot || is_spinner(hottest) || text_equal(hottest->name, "[unknown]"))
		return;

	raise_finding(context, NAN, _("One function has %.0f%% of the host's samples: %s"), hottest->self,
		      brief_name(context->selection->table, hottest->name));
	show_function(context, hottest);
}

const struct rule hot_function_rule = {
	.id = "hot-function",
	.area = PART_FREE,
	.needs = { &needs_samples },
	.thresholds = { { .key = "share_pct", .value = 20 } },
	.advice = N_("Call it less often, or move it out of the step. With stacks, the callers view says who calls it. "
		     "For its hot lines, use perf annotate --stdio FUNCTION, or the source view of VTune or uProf."),
	.views = { "functions" },
	.find = find_hot_function,
};

/* A run is judged by the most direct measure of waiting for memory that it has. */
static double memory_stall_excess(const struct rule_context *context, const struct cpu_run *run)
{
	const double *metrics = run->main.of;
	if (!isnan(metrics[CPU_MEMORY_BOUND]))
		return metrics[CPU_MEMORY_BOUND] - threshold(context, "memory_pct");
	if (!isnan(metrics[CPU_BACKEND]))
		return metrics[CPU_BACKEND] - threshold(context, "backend_pct");
	if (metrics[CPU_IPC] < threshold(context, "ipc"))
		return metrics[CPU_CACHE_MISSES] - threshold(context, "miss_pct");

	return NAN;
}

static void find_memory_stalls(struct rule_context *context)
{
	const struct cpu_run *run = worst_run(context, memory_stall_excess);
	if (!run)
		return;

	const double *metrics = run->main.of;
	if (!isnan(metrics[CPU_MEMORY_BOUND]))
		raise_finding(context, NAN, _("The host CPU waits for memory in %.0f%% of its slots"),
			      metrics[CPU_MEMORY_BOUND]);
	else if (!isnan(metrics[CPU_BACKEND]))
		raise_finding(context, NAN,
			      _("The host CPU's back end stalls in %.0f%% of its slots, most likely on memory"),
			      metrics[CPU_BACKEND]);
	else
		raise_finding(context, NAN, _("The host CPU misses the cache in %.0f%% of its references"),
			      metrics[CPU_CACHE_MISSES]);

	show_run(context, run);
}

const struct rule cpu_memory_bound_rule = {
	.id = "cpu-memory-bound",
	.area = PART_FREE,
	.needs = { &needs_counters },
	.thresholds = { { .key = "memory_pct", .value = 20 },
			{ .key = "backend_pct", .value = 40 },
			{ .key = "miss_pct", .value = 20 },
			{ .key = "ipc", .value = 1 } },
	.advice = N_("Go through data in order, and keep the process on one NUMA node. On Linux, perf record -e "
		     "cache-misses -g -p PID finds the code that misses."),
	.views = { "counters" },
	.find = find_memory_stalls,
};

static double front_end_excess(const struct rule_context *context, const struct cpu_run *run)
{
	return run->main.of[CPU_FRONTEND] - threshold(context, "slots_pct");
}

static void find_front_end_bound(struct rule_context *context)
{
	const struct cpu_run *run = worst_run(context, front_end_excess);
	if (!run)
		return;

	raise_finding(context, NAN, _("The host CPU waits for instructions in %.0f%% of its slots"),
		      run->main.of[CPU_FRONTEND]);
	show_run(context, run);
}

const struct rule front_end_bound_rule = {
	.id = "front-end-bound",
	.area = PART_FREE,
	.needs = { &needs_counters },
	.thresholds = { { .key = "slots_pct", .value = 25 } },
	.advice = N_("The code is too large for the caches, as an interpreter is: do more in each call, or use a "
		     "Python built with PGO and LTO. Next: perf record -e L1-icache-load-misses -g -p PID."),
	.views = { "counters" },
	.find = find_front_end_bound,
};

static double speculation_excess(const struct rule_context *context, const struct cpu_run *run)
{
	const double *metrics = run->main.of;
	if (!isnan(metrics[CPU_BAD_SPECULATION]))
		return metrics[CPU_BAD_SPECULATION] - threshold(context, "slots_pct");

	return metrics[CPU_BRANCH_MISSES] - threshold(context, "miss_pct");
}

static void find_bad_speculation(struct rule_context *context)
{
	const struct cpu_run *run = worst_run(context, speculation_excess);
	if (!run)
		return;

	const double *metrics = run->main.of;
	if (!isnan(metrics[CPU_BAD_SPECULATION]))
		raise_finding(context, NAN, _("The host CPU throws away %.0f%% of its slots on wrong guesses"),
			      metrics[CPU_BAD_SPECULATION]);
	else
		raise_finding(context, NAN, _("The host CPU mispredicts %.0f%% of its branches"),
			      metrics[CPU_BRANCH_MISSES]);

	show_run(context, run);
}

const struct rule bad_speculation_rule = {
	.id = "bad-speculation",
	.area = PART_FREE,
	.needs = { &needs_counters },
	.thresholds = { { .key = "slots_pct", .value = 10 }, { .key = "miss_pct", .value = 5 } },
	.advice = N_("Replace branches on the data by vector operations, or sort the data first. Next: perf record -e "
		     "branch-misses -g -p PID."),
	.views = { "counters" },
	.find = find_bad_speculation,
};

static double multiplexing_excess(const struct rule_context *context, const struct cpu_run *run)
{
	return threshold(context, "active_pct") - run->main.least_active_pct;
}

static void find_multiplexing(struct rule_context *context)
{
	const struct cpu_run *run = worst_run(context, multiplexing_excess);
	if (!run)
		return;

	raise_finding(context, NAN, _("Some counters ran only %.0f%% of the time, so their values are estimates"),
		      run->main.least_active_pct);
	show_run(context, run);
}

const struct rule multiplexing_rule = {
	.id = "multiplexing",
	.area = PART_FREE,
	.needs = { &needs_counters },
	.thresholds = { { .key = "active_pct", .value = 50 } },
	.advice = N_("Count fewer events at once, and for longer. Next: perf stat -e cycles,instructions -p PID, then "
		     "the others in pairs."),
	.views = { "counters" },
	.find = find_multiplexing,
};
