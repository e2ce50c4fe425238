#include "analysis/diff/runs.h"

#include <math.h>

#include "analysis/cpu/cpu_metrics.h"
#include "analysis/kernel/names.h"
#include "analysis/kernel/utilisation.h"
#include "base/number.h"
#include "base/sort.h"
#include "model/roles.h"
#include "scan/runs.h"

typedef VECTOR(double) time_list;

/* The captures of one run, as a selection of their own. It must not move once it is open. */
struct run_captures {
	struct scope scope;
	struct selection selection;
};

static void open_run(struct run_captures *run, const struct selection *all, const char *name)
{
	run->scope = *all->scope;
	if (!run->scope.run)
		run->scope.run = name;

	run->selection = selection_fork(all);
	run->selection.scope = &run->scope;
	run->selection.captures.count = 0;
	run->selection.unusable = 0;
	EACH(capture, all->captures)
		if ((*capture)->run == name)
			VECTOR_PUSH(run->selection.captures, *capture);
}

static struct run unmeasured_run(const struct selection *selection, const char *name)
{
	struct run run = {
		.name = name,
		.scope_name = name,
		.time = NAN,
		.spread_pct = NAN,
		.repeats = NONE,
		.ranks = NONE,
		.ended_at = NONE,
		.working_cores = NONE,
		.gbps = NAN,
		.l2_hit_pct = NAN,
	};

	EACH(capture, selection->captures)
		run.ended_at = MAX(run.ended_at, capture_time(*capture));
	return run;
}

/* Does nothing for a single time. */
static void set_spread(struct run *run, time_list times)
{
	if (times.count < 2)
		return;

	double mean = 0;
	EACH(time, times)
		mean += *time / (double)times.count;

	double squares = 0;
	EACH(time, times)
		squares += (*time - mean) * (*time - mean);

	run->repeats = (int64_t)times.count;
	run->spread_pct = 100 * sqrt(squares / (double)(times.count - 1)) / mean;
}

static bool is_same_rank(const struct split *a, const struct split *b)
{
	return a->sum.rank == b->sum.rank && a->sum.device == b->sum.device;
}

/* The ranks of a job keep in step, so the steps of the first stand for its repeats. */
static void measure_steps(struct run *run, const struct splits *steps)
{
	struct dictionary ranks = { 0 };
	time_list of_first_rank = { 0 };
	double total = 0;

	EACH(step, steps->list) {
		int64_t key[] = { step->sum.rank, step->sum.device };
		dictionary_add(&ranks, key, sizeof(key));
		total += (double)split_length(step);
		if (is_same_rank(step, steps->list.items))
			VECTOR_PUSH(of_first_rank, (double)split_length(step));
	}

	run->time = total / (double)steps->list.count;
	run->ranks = (int64_t)ranks.keys.count;
	set_spread(run, of_first_rank);

	free(of_first_rank.items);
	dictionary_free(&ranks);
}

static void add_job(run_list *runs, struct selection *selection, const char *name)
{
	struct run run = unmeasured_run(selection, name);
	struct splits steps = { .by_iteration = true };

	keep_main_role(selection);
	if (splits_collect(&steps, selection, GRAIN_STEP) && steps.list.count)
		measure_steps(&run, &steps);

	free(steps.list.items);
	VECTOR_PUSH(*runs, run);
}

/* perf stat -x and -j give no elapsed time, but they give the CPU time and the CPUs that it kept busy. */
static double elapsed_ns(const struct cpu_run *counted)
{
	double seconds =
		isnan(counted->elapsed) ? counted->cpu_time / counted->main.of[CPU_UTILISED] : counted->elapsed;
	return 1e9 * seconds;
}

static double stated_spread_pct(const struct cpu_run *counted)
{
	for (size_t i = 0; i < counted->count; i++)
		if (!isnan(counted->counts[i].spread_pct))
			return counted->counts[i].spread_pct;

	return NAN;
}

static void add_program(run_list *runs, struct selection *selection, const char *name)
{
	struct run run = unmeasured_run(selection, name);
	struct cpu_runs counted = { 0 };
	cpu_runs_collect(&counted, selection);

	time_list times = { 0 };
	EACH(each, counted.list) {
		if (!isfinite(elapsed_ns(each)))
			continue;

		VECTOR_PUSH(times, elapsed_ns(each));
		run.spread_pct = stated_spread_pct(each);
	}

	set_spread(&run, times);
	run.time = lower_median(times.items, times.count);
	VECTOR_PUSH(*runs, run);

	free(times.items);
	cpu_runs_free(&counted);
}

static struct run run_of_launch(const struct selection *selection, const struct utilisation *launch)
{
	struct run run = unmeasured_run(selection, path_of_launch(selection, launch->launch));
	run.time = launch->duration;
	run.gbps = total_gbps(launch);
	run.l2_hit_pct = l2_hit_pct(launch);

	const struct pipe_use *pipe = launch->limiting ? busiest_pipe(launch->limiting, NULL, NULL) : NULL;
	run.pipe = pipe ? pipe->name : NULL;
	run.working_cores = launch->limiting ? (int64_t)launch->limiting->working : NONE;
	return run;
}

/* Adds one run for all launches of that operator, with the figures of the median one. */
static void add_repeats(run_list *runs, const struct selection *selection, const struct utilisations *launches,
			const struct utilisation *first)
{
	time_list times = { 0 };
	EACH(launch, launches->list)
		if (launch->operator_name == first->operator_name && !isnan(launch->duration))
			VECTOR_PUSH(times, launch->duration);

	double median = lower_median(times.items, times.count);
	const struct utilisation *typical = first;
	EACH(launch, launches->list)
		if (launch->operator_name == first->operator_name && launch->duration == median)
			typical = launch;

	struct run run = run_of_launch(selection, typical);
	set_spread(&run, times);
	VECTOR_PUSH(*runs, run);
	free(times.items);
}

/* In the input's only directory each launch is a run. Elsewhere the launches of one operator are its repeats. */
static void add_kernels(run_list *runs, struct selection *selection, const struct chip *chip, const char *name,
			bool is_alone)
{
	struct utilisations launches = utilisations_of(selection, chip);
	struct dictionary operators = { 0 };
	size_t earlier = runs->count;

	EACH(launch, launches.list) {
		if (is_alone)
			VECTOR_PUSH(*runs, run_of_launch(selection, launch));
		else if (dictionary_add_new(&operators, &launch->operator_name, sizeof(launch->operator_name)))
			add_repeats(runs, selection, &launches, launch);
	}

	if (runs->count == earlier)
		VECTOR_PUSH(*runs, unmeasured_run(selection, name));
	if (runs->count == earlier + 1)
		runs->items[earlier].name = name;

	dictionary_free(&operators);
	utilisations_free(&launches);
}

static void sort_by_time(run_list *runs)
{
	struct keyed *order = allocate(runs->count, sizeof(*order));
	for (size_t i = 0; i < runs->count; i++) {
		int64_t time = rounded(runs->items[i].time);
		order[i] = (struct keyed){ .key = time == NONE ? INT64_MAX : time, .index = i };
	}

	sort_keyed(order, runs->count);
	VECTOR_REORDER(*runs, order);
	free(order);
}

run_list runs_of(struct selection *selection, const struct chip *chip)
{
	struct dictionary known = { 0 };
	VECTOR(const char *) names = { 0 };
	EACH(capture, selection->captures) {
		const char *name = (*capture)->run;
		if (name && *name && dictionary_add_new(&known, &name, sizeof(name)))
			VECTOR_PUSH(names, name);
	}

	enum family family = selection->captures.items[0]->family;
	run_list runs = { 0 };
	EACH(name, names) {
		struct run_captures run;
		open_run(&run, selection, *name);

		if (family == FAMILY_KERNEL)
			add_kernels(&runs, &run.selection, chip, *name, names.count == 1);
		else if (family == FAMILY_HOST)
			add_program(&runs, &run.selection, *name);
		else
			add_job(&runs, &run.selection, *name);
		selection_join(selection, &run.selection);
	}

	sort_by_time(&runs);
	free(names.items);
	dictionary_free(&known);
	return runs;
}
