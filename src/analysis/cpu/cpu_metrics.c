#include "analysis/cpu/cpu_metrics.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "analysis/cpu/profiles.h"
#include "base/text.h"

enum input {
	CYCLES,
	INSTRUCTIONS,
	CACHE_REFERENCES,
	CACHE_MISSES,
	BRANCHES,
	BRANCH_MISSES,
	SLOTS, /* four, in the order of enum cpu_metric */
	SHARES = SLOTS + 4, /* likewise, and then memory */
	CPI = SHARES + 5,
	CPU_TIME,
	USER_TIME,
	SYSTEM_TIME,
	SPIN_TIME,
	ELAPSED,
	UTILISED,
	INPUT_COUNT,
};

/* By perf, VTune and uProf. The first count with one of the names is taken. */
static const char *const spellings[INPUT_COUNT][4] = {
	[CYCLES] = { "cycles", "Clockticks", "CYCLES_NOT_IN_HALT", "cpu_cycles" },
	[INSTRUCTIONS] = { "instructions", "Instructions Retired", "RETIRED_INST", "inst_retired" },
	[CACHE_REFERENCES] = { "cache-references" },
	[CACHE_MISSES] = { "cache-misses" },
	[BRANCHES] = { "branches", "branch-instructions", "RETIRED_BR_INST", "br_retired" },
	[BRANCH_MISSES] = { "branch-misses", "RETIRED_BR_INST_MISP", "br_mis_pred_retired" },
	[SLOTS] = { "topdown-retiring" },
	{ "topdown-fe-bound" },
	{ "topdown-bad-spec" },
	{ "topdown-be-bound" },
	[SHARES] = { "tma_retiring", "Retiring" },
	{ "tma_frontend_bound", "Front-End Bound" },
	{ "tma_bad_speculation", "Bad Speculation" },
	{ "tma_backend_bound", "Back-End Bound" },
	{ "tma_memory_bound", "Memory Bound" },
	[CPI] = { "CPI Rate" },
	[CPU_TIME] = { "task-clock", "cpu-clock", "CPU Time", "CPU_TIME" },
	[SPIN_TIME] = { "Spin Time" },
	[USER_TIME] = { "user" },
	[SYSTEM_TIME] = { "sys" },
	[ELAPSED] = { "elapsed", "duration_time", "Elapsed Time" },
	[UTILISED] = { "CPUs utilized" },
};

const char *cpu_metric_name(enum cpu_metric metric)
{
	static const char *const names[CPU_METRIC_COUNT] = { "cpus_utilized",	    "ipc",
							     "cache_miss_pct",	    "branch_miss_pct",
							     "retiring_pct",	    "frontend_pct",
							     "bad_speculation_pct", "backend_pct",
							     "memory_bound_pct",    "spin_pct" };
	return names[metric];
}

static enum input input_named(const char *name)
{
	for (enum input input = 0; input < INPUT_COUNT; input++)
		for (size_t i = 0; i < COUNT_OF(*spellings); i++)
			if (spellings[input][i] && strcmp(spellings[input][i], name) == 0)
				return input;
	return INPUT_COUNT;
}

/* Times become seconds; one with no unit is of no use. */
static double value_of(const struct count *count, enum input input)
{
	/* A process that never ran has no count of its clock. */
	if (input == CPU_TIME && text_equal(count->remark, "not counted"))
		return 0;
	if (input < CPU_TIME || input > ELAPSED || text_equal(count->unit, "s"))
		return count->value;
	return text_equal(count->unit, "msec") ? count->value / 1e3 :
	       text_equal(count->unit, "ns")   ? count->value / 1e9 :
						 NAN;
}

static double ratio(double part, double whole)
{
	return whole > 0 ? part / whole : NAN;
}

struct inputs {
	double of[INPUT_COUNT];
};

static void derive(struct cpu_metrics *metrics, const double *in)
{
	double slots = 0, shares = 0;
	for (size_t i = 0; i < 4; i++) {
		slots += in[SLOTS + i];
		shares += in[SHARES + i];
	}
	metrics->of[CPU_IPC] =
		fmin(ratio(in[INSTRUCTIONS], in[CYCLES]), isnan(in[INSTRUCTIONS]) ? ratio(1, in[CPI]) : NAN);
	metrics->of[CPU_CACHE_MISSES] = 100 * ratio(in[CACHE_MISSES], in[CACHE_REFERENCES]);
	metrics->of[CPU_BRANCH_MISSES] = 100 * ratio(in[BRANCH_MISSES], in[BRANCHES]);
	/* VTune prints zeros for a kind of core that was not used. */
	for (size_t i = 0; i < 5; i++)
		metrics->of[CPU_RETIRING + i] = shares == 0		       ? NAN :
						i < 4 && isnan(in[SHARES + i]) ? 100 * ratio(in[SLOTS + i], slots) :
										 in[SHARES + i];
	metrics->of[CPU_UTILISED] = metrics->of[CPU_SPINNING] = NAN;
}

static void gather_inputs(struct cpu_run *run, struct inputs *inputs, struct inputs *anywhere)
{
	struct dictionary scopes = { 0 };
	bool counted = false, asked = false;
	for (size_t i = 0; i < INPUT_COUNT; i++)
		anywhere->of[i] = NAN;
	struct inputs unknown = *anywhere;
	for (const struct count *count = run->counts; count < run->counts + run->count; count++) {
		size_t scope = dictionary_add(&scopes, &count->scope, sizeof(count->scope));
		enum input input = input_named(count->name);
		if (!run->scopes.items || scope == run->scopes.count) {
			VECTOR_PUSH(run->scopes, (struct cpu_metrics){ count->scope, .least_active_pct = NAN });
			inputs[scope] = unknown;
		}
		struct cpu_metrics *metrics = &run->scopes.items[scope];
		metrics->least_active_pct = fmin(metrics->least_active_pct, count->active_pct);
		if (input == CYCLES && count->value > 0)
			metrics->cycles = count->value * fmin(count->active_pct, 100);
		asked |= input < SHARES;
		counted |= input < SHARES && count->value > 0;
		if (input < INPUT_COUNT && isnan(inputs[scope].of[input]))
			inputs[scope].of[input] = value_of(count, input);
		if (input < INPUT_COUNT && isnan(anywhere->of[input]))
			anywhere->of[input] = value_of(count, input);
	}
	run->blind = asked && !counted;
	dictionary_free(&scopes);
}

/* Counted on whole CPUs, a clock runs while they idle too; perf then uses cpu-clock, and says so in its title. */
static double cpus_used(const struct cpu_run *run, const double *in)
{
	const char *command = run->counts->command;
	for (size_t i = 0; i < run->count; i++)
		if (command ? text_equal(command, "system wide") || starts_with(command, "CPU(s) ") :
			      text_equal(run->counts[i].name, "cpu-clock"))
			return NAN;
	double cpus = ratio(isnan(in[CPU_TIME]) ? in[USER_TIME] + in[SYSTEM_TIME] : in[CPU_TIME], in[ELAPSED]);
	return isnan(cpus) ? in[UTILISED] : cpus;
}

static void judge_run(struct cpu_run *run)
{
	struct inputs *inputs = allocate(run->count, sizeof(*inputs)), anywhere;
	double best[CPU_METRIC_COUNT + 1];
	gather_inputs(run, inputs, &anywhere);
	for (size_t i = 0; i < run->scopes.count; i++) {
		struct cpu_metrics *metrics = &run->scopes.items[i];
		derive(metrics, inputs[i].of);
		if (!i) {
			metrics->of[CPU_UTILISED] = cpus_used(run, anywhere.of);
			metrics->of[CPU_SPINNING] = 100 * ratio(anywhere.of[SPIN_TIME], anywhere.of[CPU_TIME]);
		}
		for (size_t metric = 0; metric <= CPU_METRIC_COUNT; metric++) {
			double value = metric < CPU_METRIC_COUNT ? metrics->of[metric] : metrics->least_active_pct;
			if (i && (isnan(value) || metrics->cycles <= best[metric]))
				continue;
			*(metric < CPU_METRIC_COUNT ? &run->main.of[metric] : &run->main.least_active_pct) = value;
			best[metric] = isnan(value) ? -1 : metrics->cycles;
		}
	}
	run->elapsed = anywhere.of[ELAPSED];
	free(inputs);
}

struct collection {
	struct cpu_runs *runs;
	const struct selection *selection;
};

static void add_runs(void *context, const struct capture *capture, const struct records *records)
{
	const struct collection *collection = context;
	const struct count *counts = counts_in(records).items;
	(void)capture;
	for (size_t first = 0, end = 0; first < counts_in(records).count; first = end) {
		while (end < counts_in(records).count && counts[end].run == counts[first].run)
			end++;
		const char *path = run_path(collection->selection, counts[first].path);
		struct cpu_run run = { first ? intern_format(collection->selection->dataset->pool, "%s #%" PRId64, path,
							     counts[first].run) :
					       path,
				       records_retain((struct records *)records), counts + first, end - first };
		judge_run(&run);
		VECTOR_PUSH(collection->runs->list, run);
	}
}

bool cpu_runs_collect(struct cpu_runs *runs, struct selection *selection)
{
	selection_take_holders(selection, RECORDS_COUNTS);
	return selection_visit(selection, RECORDS_COUNTS, add_runs, &(struct collection){ runs, selection });
}

void cpu_runs_free(struct cpu_runs *runs)
{
	EACH(run, runs->list) {
		records_release((struct records *)run->records);
		free(run->scopes.items);
	}
	free(runs->list.items);
}
