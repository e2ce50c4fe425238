/* What follows from a run's CPU counters, whichever tool counted them. */
#pragma once

#include "model/selection.h"
#include "records/cpu.h"

enum cpu_metric {
	CPU_UTILISED, /* CPUs busy on average */
	CPU_IPC,
	CPU_CACHE_MISSES,
	CPU_BRANCH_MISSES,
	CPU_RETIRING,
	CPU_FRONTEND,
	CPU_BAD_SPECULATION,
	CPU_BACKEND,
	CPU_MEMORY_BOUND,
	CPU_SPINNING,
	CPU_METRIC_COUNT,
};

struct cpu_metric_info {
	const char *name;
	const char *unit; /* "%", or NULL */
	bool of_whole_run; /* it belongs to no scope, and is kept with the run's first */
};

extern const struct cpu_metric_info cpu_metric_infos[CPU_METRIC_COUNT];

/* The metrics of one scope of a run. They are NAN where its counts do not say. */
struct cpu_metrics {
	const char *scope;
	double of[CPU_METRIC_COUNT];
	double cycles; /* in proportion to those really counted, before perf scaled them to the whole run */
	double least_active_pct;
};

struct cpu_run {
	const char *name; /* its file, and from the second on its number */
	const struct records *records;
	const struct count *counts; /* they lie in the records */
	size_t count;

	VECTOR(struct cpu_metrics) scopes;
	struct cpu_metrics main; /* each from the scope with the most cycles that has it */
	double elapsed; /* seconds */
	double cpu_time; /* seconds, over all CPUs */
	bool counted_nothing; /* hardware events were asked for, and all are zero or unsupported */
};

/* It starts zeroed. */
struct cpu_runs {
	VECTOR(struct cpu_run) list;
};

/* Adds the runs of the host files in the input. False if that failed the table. */
bool cpu_runs_collect(struct cpu_runs *runs, struct selection *selection);
void cpu_runs_free(struct cpu_runs *runs);
