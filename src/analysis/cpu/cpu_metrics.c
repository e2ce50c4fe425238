#include "analysis/cpu/cpu_metrics.h"

#include <inttypes.h>
#include <math.h>

#include "analysis/cpu/profiles.h"
#include "base/text.h"

const struct cpu_metric_info cpu_metric_infos[CPU_METRIC_COUNT] = {
	[CPU_UTILISED] = { .name = "cpus_utilized", .of_whole_run = true },
	[CPU_IPC] = { .name = "ipc" },
	[CPU_CACHE_MISSES] = { .name = "cache_miss_pct", .unit = "%" },
	[CPU_BRANCH_MISSES] = { .name = "branch_miss_pct", .unit = "%" },
	[CPU_RETIRING] = { .name = "retiring_pct", .unit = "%" },
	[CPU_FRONTEND] = { .name = "frontend_pct", .unit = "%" },
	[CPU_BAD_SPECULATION] = { .name = "bad_speculation_pct", .unit = "%" },
	[CPU_BACKEND] = { .name = "backend_pct", .unit = "%" },
	[CPU_MEMORY_BOUND] = { .name = "memory_bound_pct", .unit = "%" },
	[CPU_SPINNING] = { .name = "spin_pct", .unit = "%", .of_whole_run = true },
};

/* The counts that the metrics are derived from. */
enum input {
	CYCLES,
	INSTRUCTIONS,
	CACHE_REFERENCES,
	CACHE_MISSES,
	BRANCHES,
	BRANCH_MISSES,
	RETIRING_SLOTS,
	FRONTEND_SLOTS,
	BAD_SPECULATION_SLOTS,
	BACKEND_SLOTS,
	RETIRING_PCT,
	FRONTEND_PCT,
	BAD_SPECULATION_PCT,
	BACKEND_PCT,
	MEMORY_BOUND_PCT,
	CPI,
	CPU_TIME,
	USER_TIME,
	SYSTEM_TIME,
	SPIN_TIME,
	ELAPSED,
	UTILISED,
	INPUT_COUNT,
};

enum input_kind { HARDWARE_EVENT, TIME, TOOL_METRIC };
enum { SPELLING_LIMIT = 4 };

/* The names are those of perf, VTune and uProf. The first count with one of them is taken. */
static const struct {
	enum input_kind kind;
	const char *names[SPELLING_LIMIT];
} input_infos[INPUT_COUNT] = {
	[CYCLES] = { .kind = HARDWARE_EVENT, .names = { "cycles", "Clockticks", "CYCLES_NOT_IN_HALT", "cpu_cycles" } },
	[INSTRUCTIONS] = { .kind = HARDWARE_EVENT,
			   .names = { "instructions", "Instructions Retired", "RETIRED_INST", "inst_retired" } },
	[CACHE_REFERENCES] = { .kind = HARDWARE_EVENT, .names = { "cache-references" } },
	[CACHE_MISSES] = { .kind = HARDWARE_EVENT, .names = { "cache-misses" } },
	[BRANCHES] = { .kind = HARDWARE_EVENT,
		       .names = { "branches", "branch-instructions", "RETIRED_BR_INST", "br_retired" } },
	[BRANCH_MISSES] = { .kind = HARDWARE_EVENT,
			    .names = { "branch-misses", "RETIRED_BR_INST_MISP", "br_mis_pred_retired" } },
	[RETIRING_SLOTS] = { .kind = HARDWARE_EVENT, .names = { "topdown-retiring" } },
	[FRONTEND_SLOTS] = { .kind = HARDWARE_EVENT, .names = { "topdown-fe-bound" } },
	[BAD_SPECULATION_SLOTS] = { .kind = HARDWARE_EVENT, .names = { "topdown-bad-spec" } },
	[BACKEND_SLOTS] = { .kind = HARDWARE_EVENT, .names = { "topdown-be-bound" } },

	[RETIRING_PCT] = { .kind = TOOL_METRIC, .names = { "tma_retiring", "Retiring" } },
	[FRONTEND_PCT] = { .kind = TOOL_METRIC, .names = { "tma_frontend_bound", "Front-End Bound" } },
	[BAD_SPECULATION_PCT] = { .kind = TOOL_METRIC, .names = { "tma_bad_speculation", "Bad Speculation" } },
	[BACKEND_PCT] = { .kind = TOOL_METRIC, .names = { "tma_backend_bound", "Back-End Bound" } },
	[MEMORY_BOUND_PCT] = { .kind = TOOL_METRIC, .names = { "tma_memory_bound", "Memory Bound" } },
	[CPI] = { .kind = TOOL_METRIC, .names = { "CPI Rate" } },
	[UTILISED] = { .kind = TOOL_METRIC, .names = { "CPUs utilized" } },

	[CPU_TIME] = { .kind = TIME, .names = { "task-clock", "cpu-clock", "CPU Time", "CPU_TIME" } },
	[SPIN_TIME] = { .kind = TIME, .names = { "Spin Time" } },
	[USER_TIME] = { .kind = TIME, .names = { "user" } },
	[SYSTEM_TIME] = { .kind = TIME, .names = { "sys" } },
	[ELAPSED] = { .kind = TIME, .names = { "elapsed", "duration_time", "Elapsed Time" } },
};

/* The four parts of the top-down split. A tool gives each as a percentage, or else as a count of slots. */
static const struct {
	enum cpu_metric metric;
	enum input pct, slots;
} topdown_parts[] = {
	{ .metric = CPU_RETIRING, .pct = RETIRING_PCT, .slots = RETIRING_SLOTS },
	{ .metric = CPU_FRONTEND, .pct = FRONTEND_PCT, .slots = FRONTEND_SLOTS },
	{ .metric = CPU_BAD_SPECULATION, .pct = BAD_SPECULATION_PCT, .slots = BAD_SPECULATION_SLOTS },
	{ .metric = CPU_BACKEND, .pct = BACKEND_PCT, .slots = BACKEND_SLOTS },
};

/* Those that no count has given are NAN. */
struct inputs {
	double of[INPUT_COUNT];
};

/* INPUT_COUNT if the count is no input. */
static enum input input_named(const char *name)
{
	for (enum input input = 0; input < INPUT_COUNT; input++)
		for (size_t i = 0; i < SPELLING_LIMIT; i++)
			if (input_infos[input].names[i] && text_equal(input_infos[input].names[i], name))
				return input;

	return INPUT_COUNT;
}

/* Times become seconds; one with no unit is of no use. */
static double value_of(const struct count *count, enum input input)
{
	/* A process that never ran has no count of its clock. */
	if (input == CPU_TIME && text_equal(count->remark, "not counted"))
		return 0;

	if (input_infos[input].kind != TIME || text_equal(count->unit, "s"))
		return count->value;
	if (text_equal(count->unit, "msec"))
		return count->value / 1e3;
	if (text_equal(count->unit, "ns"))
		return count->value / 1e9;
	return NAN;
}

static struct inputs unknown_inputs(void)
{
	struct inputs inputs;
	for (size_t i = 0; i < INPUT_COUNT; i++)
		inputs.of[i] = NAN;
	return inputs;
}

static void take_if_unknown(struct inputs *inputs, enum input input, const struct count *count)
{
	if (isnan(inputs->of[input]))
		inputs->of[input] = value_of(count, input);
}

/* Lists the run's scopes, and gathers the inputs of each scope and of the whole run. */
static void gather_inputs(struct cpu_run *run, struct inputs *by_scope, struct inputs *whole)
{
	struct dictionary scopes = { 0 };
	bool asked = false;
	bool counted = false;

	for (const struct count *count = run->counts; count < run->counts + run->count; count++) {
		size_t scope = dictionary_add(&scopes, &count->scope, sizeof(count->scope));
		if (!run->scopes.items || scope == run->scopes.count) {
			VECTOR_PUSH(run->scopes,
				    (struct cpu_metrics){ .scope = count->scope, .least_active_pct = NAN });
			by_scope[scope] = unknown_inputs();
		}

		struct cpu_metrics *metrics = &run->scopes.items[scope];
		metrics->least_active_pct = fmin(metrics->least_active_pct, count->active_pct);

		enum input input = input_named(count->name);
		if (input == INPUT_COUNT)
			continue;

		take_if_unknown(&by_scope[scope], input, count);
		take_if_unknown(whole, input, count);
		if (input == CYCLES && count->value > 0)
			metrics->cycles = count->value * fmin(count->active_pct, 100);
		if (input_infos[input].kind == HARDWARE_EVENT) {
			asked = true;
			counted = counted || count->value > 0;
		}
	}

	run->counted_nothing = asked && !counted;
	dictionary_free(&scopes);
}

static double ratio(double part, double whole)
{
	return whole > 0 ? part / whole : NAN;
}

static void derive_topdown(struct cpu_metrics *metrics, const double *inputs)
{
	double all_slots = 0;
	double all_pct = 0;
	for (size_t i = 0; i < COUNT_OF(topdown_parts); i++) {
		all_slots += inputs[topdown_parts[i].slots];
		all_pct += inputs[topdown_parts[i].pct];
	}

	/* VTune prints zeros for a kind of core that was not used. */
	if (all_pct == 0)
		return;

	for (size_t i = 0; i < COUNT_OF(topdown_parts); i++) {
		double pct = inputs[topdown_parts[i].pct];
		if (isnan(pct))
			pct = 100 * ratio(inputs[topdown_parts[i].slots], all_slots);
		metrics->of[topdown_parts[i].metric] = pct;
	}
	metrics->of[CPU_MEMORY_BOUND] = inputs[MEMORY_BOUND_PCT];
}

static void derive_scope(struct cpu_metrics *metrics, const double *inputs)
{
	for (enum cpu_metric metric = 0; metric < CPU_METRIC_COUNT; metric++)
		metrics->of[metric] = NAN;

	if (isnan(inputs[INSTRUCTIONS]))
		metrics->of[CPU_IPC] = ratio(1, inputs[CPI]);
	else
		metrics->of[CPU_IPC] = ratio(inputs[INSTRUCTIONS], inputs[CYCLES]);

	metrics->of[CPU_CACHE_MISSES] = 100 * ratio(inputs[CACHE_MISSES], inputs[CACHE_REFERENCES]);
	metrics->of[CPU_BRANCH_MISSES] = 100 * ratio(inputs[BRANCH_MISSES], inputs[BRANCHES]);
	derive_topdown(metrics, inputs);
}

/* When it counts on whole CPUs, perf says so in its title, and uses cpu-clock. */
static bool counts_whole_cpus(const struct cpu_run *run)
{
	const char *command = run->counts->command;
	if (command)
		return text_equal(command, "system wide") || starts_with(command, "CPU(s) ");

	for (size_t i = 0; i < run->count; i++)
		if (text_equal(run->counts[i].name, "cpu-clock"))
			return true;

	return false;
}

static double cpus_used(const struct cpu_run *run, const double *inputs)
{
	/* The clock of a whole CPU runs while it idles too. */
	if (counts_whole_cpus(run))
		return NAN;

	double cpu_time = isnan(inputs[CPU_TIME]) ? inputs[USER_TIME] + inputs[SYSTEM_TIME] : inputs[CPU_TIME];
	double cpus = ratio(cpu_time, inputs[ELAPSED]);
	return isnan(cpus) ? inputs[UTILISED] : cpus;
}

/* The value of the scope with the most cycles, among those that have one. */
struct main_value {
	double value, cycles;
};

static void offer_value(struct main_value *chosen, double value, double cycles)
{
	if (!isnan(value) && (isnan(chosen->value) || cycles > chosen->cycles))
		*chosen = (struct main_value){ .value = value, .cycles = cycles };
}

static void choose_main_metrics(struct cpu_run *run)
{
	for (enum cpu_metric metric = 0; metric < CPU_METRIC_COUNT; metric++) {
		struct main_value chosen = { .value = NAN };
		EACH(scope, run->scopes)
			offer_value(&chosen, scope->of[metric], scope->cycles);
		run->main.of[metric] = chosen.value;
	}

	struct main_value active = { .value = NAN };
	EACH(scope, run->scopes)
		offer_value(&active, scope->least_active_pct, scope->cycles);
	run->main.least_active_pct = active.value;
}

static void derive_run(struct cpu_run *run)
{
	struct inputs *by_scope = allocate(run->count, sizeof(*by_scope));
	struct inputs whole = unknown_inputs();
	gather_inputs(run, by_scope, &whole);

	for (size_t i = 0; i < run->scopes.count; i++) {
		struct cpu_metrics *metrics = &run->scopes.items[i];
		derive_scope(metrics, by_scope[i].of);
		if (i == 0) {
			metrics->of[CPU_UTILISED] = cpus_used(run, whole.of);
			metrics->of[CPU_SPINNING] = 100 * ratio(whole.of[SPIN_TIME], whole.of[CPU_TIME]);
		}
	}

	choose_main_metrics(run);
	run->elapsed = whole.of[ELAPSED];
	run->cpu_time = whole.of[CPU_TIME];
	free(by_scope);
}

struct run_collection {
	struct cpu_runs *runs;
	const struct selection *selection;
};

static void add_runs(void *context, const struct capture *capture, const struct records *records)
{
	const struct run_collection *collection = context;
	struct text_pool *pool = collection->selection->dataset->pool;
	counts_vector counts = counts_in(records);
	(void)capture;

	for (size_t first = 0, end = 0; first < counts.count; first = end) {
		const struct count *head = &counts.items[first];
		while (end < counts.count && counts.items[end].run == head->run)
			end++;

		const char *path = run_path(collection->selection, head->path);
		struct cpu_run run = {
			.name = first ? intern_format(pool, "%s #%" PRId64, path, head->run) : path,
			.records = records_retain((struct records *)records),
			.counts = head,
			.count = end - first,
		};
		derive_run(&run);
		VECTOR_PUSH(collection->runs->list, run);
	}
}

bool cpu_runs_collect(struct cpu_runs *runs, struct selection *selection)
{
	struct run_collection collection = { .runs = runs, .selection = selection };
	selection_take_holders(selection, RECORDS_COUNTS);
	return selection_visit(selection, RECORDS_COUNTS, add_runs, &collection);
}

void cpu_runs_free(struct cpu_runs *runs)
{
	EACH(run, runs->list) {
		records_release((struct records *)run->records);
		free(run->scopes.items);
	}
	free(runs->list.items);
}
