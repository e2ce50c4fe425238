/* Rules on what perf, VTune and uProf saw. Those are other runs than the capture, so they have no stakes. */
#include <math.h>

#include "analysis/cpu/cpu_metrics.h"
#include "analysis/cpu/profiles.h"
#include "base/text.h"
#include "findings/inquiry.h"

struct cpu_facts {
	struct cpu_runs runs;
	struct chosen_profile chosen;
	struct call_tree functions;
};

/* Parts of the names of functions that burn a CPU while they wait. */
static const char spinners[] = "spin_lock _spin pthread_spin sched_yield gomp_barrier gomp_team_barrier kmp_wait "
			       "kmp_fork_barrier kmp_hyper_barrier cpu_relax";

/* How far a run is past the rule's threshold; NAN or negative if it is not. */
typedef double run_test(const struct inquiry *inquiry, const struct cpu_run *run);

static const struct cpu_run *worst_run(const struct inquiry *inquiry, const struct cpu_facts *facts, run_test *test)
{
	const struct cpu_run *worst = NULL;
	EACH(run, facts->runs.list)
		if (test(inquiry, run) >= 0 && (!worst || test(inquiry, run) > test(inquiry, worst)))
			worst = run;
	return worst;
}

static void show_run(struct inquiry *inquiry, struct finding *finding, const struct cpu_run *run)
{
	finding->view = "counters";
	narrow_evidence(inquiry, "run", RELATION_EQUAL, run->name);
	add_evidence(inquiry, _("That is in %s."), run->name);
	if (!isnan(run->main.of[CPU_IPC]))
		add_evidence(inquiry, _("It retires %.2f instructions a cycle."), run->main.of[CPU_IPC]);
}

static double idles(const struct inquiry *inquiry, const struct cpu_run *run)
{
	return run->elapsed < threshold(inquiry, "least_s") ? NAN :
							      threshold(inquiry, "cpus") - run->main.of[CPU_UTILISED];
}

static void find_low_use(struct inquiry *inquiry, void *facts)
{
	const struct cpu_run *run = worst_run(inquiry, facts, idles);
	if (run)
		show_run(inquiry,
			 raise_finding(inquiry, NAN, _("The host process mostly waits: it keeps %.2f CPUs busy"),
				       run->main.of[CPU_UTILISED]),
			 run);
}

static double waits_for_memory(const struct inquiry *inquiry, const struct cpu_run *run)
{
	const double *of = run->main.of;
	if (!isnan(of[CPU_MEMORY_BOUND]))
		return of[CPU_MEMORY_BOUND] - threshold(inquiry, "memory_pct");
	if (!isnan(of[CPU_BACKEND]))
		return of[CPU_BACKEND] - threshold(inquiry, "backend_pct");
	return of[CPU_IPC] < threshold(inquiry, "ipc") ? of[CPU_CACHE_MISSES] - threshold(inquiry, "miss_pct") : NAN;
}

static void find_memory_stalls(struct inquiry *inquiry, void *facts)
{
	const struct cpu_run *run = worst_run(inquiry, facts, waits_for_memory);
	if (!run)
		return;
	const double *of = run->main.of;
	enum cpu_metric metric = !isnan(of[CPU_MEMORY_BOUND]) ? CPU_MEMORY_BOUND :
				 !isnan(of[CPU_BACKEND])      ? CPU_BACKEND :
								CPU_CACHE_MISSES;
	show_run(inquiry,
		 raise_finding(
			 inquiry, NAN,
			 metric == CPU_MEMORY_BOUND ?
				 _("The host CPU waits for memory in %.0f%% of its slots") :
			 metric == CPU_BACKEND ?
				 _("The host CPU's back end stalls in %.0f%% of its slots, most likely on memory") :
				 _("The host CPU misses the cache in %.0f%% of its references"),
			 of[metric]),
		 run);
}

static double starves(const struct inquiry *inquiry, const struct cpu_run *run)
{
	return run->main.of[CPU_FRONTEND] - threshold(inquiry, "slots_pct");
}

static void find_front_end_bound(struct inquiry *inquiry, void *facts)
{
	const struct cpu_run *run = worst_run(inquiry, facts, starves);
	if (run)
		show_run(inquiry,
			 raise_finding(inquiry, NAN, _("The host CPU waits for instructions in %.0f%% of its slots"),
				       run->main.of[CPU_FRONTEND]),
			 run);
}

static double mispredicts(const struct inquiry *inquiry, const struct cpu_run *run)
{
	const double *of = run->main.of;
	return isnan(of[CPU_BAD_SPECULATION]) ? of[CPU_BRANCH_MISSES] - threshold(inquiry, "miss_pct") :
						of[CPU_BAD_SPECULATION] - threshold(inquiry, "slots_pct");
}

static void find_bad_speculation(struct inquiry *inquiry, void *facts)
{
	const struct cpu_run *run = worst_run(inquiry, facts, mispredicts);
	if (!run)
		return;
	bool slots = !isnan(run->main.of[CPU_BAD_SPECULATION]);
	show_run(inquiry,
		 raise_finding(inquiry, NAN,
			       slots ? _("The host CPU throws away %.0f%% of its slots on wrong guesses") :
				       _("The host CPU mispredicts %.0f%% of its branches"),
			       run->main.of[slots ? CPU_BAD_SPECULATION : CPU_BRANCH_MISSES]),
		 run);
}

static void show_profile(struct inquiry *inquiry, struct finding *finding, const struct cpu_facts *facts,
			 const struct call_node *function)
{
	const char *run = run_path(inquiry->selection, facts->chosen.profile->path);
	finding->view = "functions";
	narrow_evidence(inquiry, "run", RELATION_EQUAL, run);
	add_evidence(inquiry, _("%.200s has %.1f%% of the samples in %s."), function->name, function->self, run);
}

static double spins(const struct inquiry *inquiry, const struct cpu_run *run)
{
	return run->main.of[CPU_SPINNING] - threshold(inquiry, "share_pct");
}

static void find_spinning(struct inquiry *inquiry, void *context)
{
	const struct cpu_facts *facts = context;
	const struct cpu_run *run = worst_run(inquiry, facts, spins);
	const struct call_node *first = NULL;
	double share = 0;
	EACH(function, facts->functions.nodes)
		if (contains_any(function->name, spinners)) {
			first = first ? first : function;
			share += function->self;
		}
	if (!run && (!first || share < threshold(inquiry, "share_pct")))
		return;
	struct finding *finding = raise_finding(inquiry, NAN, _("%.0f%% of the host's CPU time is spent spinning"),
						run ? run->main.of[CPU_SPINNING] : share);
	if (run)
		show_run(inquiry, finding, run);
	else
		show_profile(inquiry, finding, facts, first);
}

static void find_hot_function(struct inquiry *inquiry, void *context)
{
	const struct cpu_facts *facts = context;
	const struct call_node *first = facts->functions.nodes.items;
	if (first && first->self >= threshold(inquiry, "share_pct") && !contains_any(first->name, spinners) &&
	    !text_equal(first->name, "[unknown]"))
		show_profile(inquiry,
			     raise_finding(inquiry, NAN, _("One function has %.0f%% of the host's samples: %s"),
					   first->self, brief_name(inquiry->selection->table, first->name)),
			     facts, first);
}

static double multiplexes(const struct inquiry *inquiry, const struct cpu_run *run)
{
	return threshold(inquiry, "active_pct") - run->main.least_active_pct;
}

static void find_multiplexing(struct inquiry *inquiry, void *facts)
{
	const struct cpu_run *run = worst_run(inquiry, facts, multiplexes);
	if (run)
		show_run(inquiry,
			 raise_finding(inquiry, NAN,
				       _("Some counters ran only %.0f%% of the time, so their values are estimates"),
				       run->main.least_active_pct),
			 run);
}

static double is_blind(const struct inquiry *inquiry, const struct cpu_run *run)
{
	(void)inquiry;
	return run->blind ? 0 : NAN;
}

static void find_zero_counters(struct inquiry *inquiry, void *facts)
{
	const struct cpu_run *run = worst_run(inquiry, facts, is_blind);
	if (run)
		show_run(inquiry, raise_finding(inquiry, NAN, _("Every hardware counter is zero or unsupported")), run);
}

static unsigned gather(struct inquiry *inquiry, struct cpu_facts *facts)
{
	struct selection counted = selection_fork(inquiry->selection), sampled = selection_fork(inquiry->selection);
	unsigned has = cpu_runs_collect(&facts->runs, &counted) ? NEEDS_COUNTS | NEEDS_CPU_FILES : 0;
	selection_take_holders(&sampled, RECORDS_FRAMES);
	inquiry->findings->provisional |= inquiry->accepts_provisional && sampled.captures.count;
	if (!inquiry->accepts_provisional)
		facts->chosen = choose_profile(&sampled, NULL);
	if (facts->chosen.records)
		facts->functions = profile_functions(&facts->chosen);
	selection_join(inquiry->selection, &counted);
	selection_join(inquiry->selection, &sampled);
	return has | (facts->chosen.records ? NEEDS_FRAMES | NEEDS_CPU_FILES : 0);
}

void find_cpu_faults(struct inquiry *inquiry)
{
	static const struct rule rules[] = {
		{ "zero-counters", NEEDS_COUNTS, find_zero_counters },
		{ "low-cpu-use", NEEDS_COUNTS, find_low_use },
		{ "spinning", NEEDS_CPU_FILES, find_spinning },
		{ "hot-function", NEEDS_FRAMES, find_hot_function },
		{ "cpu-memory-bound", NEEDS_COUNTS, find_memory_stalls },
		{ "front-end-bound", NEEDS_COUNTS, find_front_end_bound },
		{ "bad-speculation", NEEDS_COUNTS, find_bad_speculation },
		{ "multiplexing", NEEDS_COUNTS, find_multiplexing },
	};
	struct cpu_facts facts = { 0 };
	inquiry_run(inquiry, PART_FREE, rules, COUNT_OF(rules), gather(inquiry, &facts), &facts);
	cpu_runs_free(&facts.runs);
	call_tree_free(&facts.functions);
	records_release(facts.chosen.records);
}
