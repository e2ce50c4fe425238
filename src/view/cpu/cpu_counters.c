/* CPU counters from perf stat, VTune and uProf, with what follows from them. */
#include <math.h>

#include "analysis/cpu/cpu_metrics.h"
#include "view/drill.h"

enum { RUN, NAME, SCOPE, VALUE, UNIT, LEAST, MOST, ACTIVE, DERIVED, REMARK, COMMAND };

/* clang-format off */
#define COUNTER_KEYS \
	[RUN] = { .id = "run", .title = N_("Run"), \
		  .help = N_("The file, and from its second run on the run's number"), \
		  .unit = UNIT_TEXT, .key = true }, \
	[NAME] = { .id = "name", .title = N_("Name"), \
		   .help = N_("The event without its modifiers, or the metric"), \
		   .unit = UNIT_TEXT, .key = true }, \
	[SCOPE] = { .id = "scope", .title = N_("Scope"), \
		    .help = N_("The kind of core, or the modifiers. Those of one run are each scaled to " \
			       "all of it, and must not be added"), \
		    .unit = UNIT_TEXT, .key = true }
/* clang-format on */

static const struct column columns[] = {
	COUNTER_KEYS,
	[VALUE] = { .id = "value",
		    .title = N_("Value"),
		    .help = N_("In the file's unit. Intervals and CPUs are added up, and a timechart is averaged"),
		    .unit = UNIT_REAL,
		    .largest_first = true,
		    .mixed = true },
	[UNIT] = { .id = "unit", .title = N_("Unit"), .help = N_("As the file has it"), .unit = UNIT_TEXT },
	[LEAST] = { .id = "min", .title = N_("Min"), .help = N_("Of its intervals"), .unit = UNIT_REAL, .mixed = true },
	[MOST] = { .id = "max",
		   .title = N_("Max"),
		   .help = N_("Of its intervals"),
		   .unit = UNIT_REAL,
		   .largest_first = true,
		   .mixed = true },
	[ACTIVE] = { .id = "active_pct",
		     .title = N_("Active%"),
		     .help = N_("The share of the time in which it was counted; perf scaled it to the rest"),
		     .unit = UNIT_PERCENT },
	[DERIVED] = { .id = "derived",
		      .title = N_("Derived"),
		      .help = N_("Worked out by npuscope from the counts above it"),
		      .unit = UNIT_FLAG },
	[REMARK] = { .id = "remark",
		     .title = N_("Remark"),
		     .help = N_("Why it has no value, or what it is a part of"),
		     .unit = UNIT_TEXT,
		     .term = true },
	[COMMAND] = { .id = "command",
		      .title = N_("Command"),
		      .help = N_("What was measured"),
		      .unit = UNIT_TEXT,
		      .hidden = true },
};

static union cell *add_row_of_run(struct table *table, const struct cpu_run *run, bool derived)
{
	union cell *row = table_add_row(table);
	row[RUN].text = run->name;
	row[DERIVED].integer = derived;
	row[COMMAND].text = run->counts->command;
	return row;
}

static void add_count(struct table *table, const struct cpu_run *run, const struct count *count)
{
	union cell *row = add_row_of_run(table, run, false);
	row[NAME].text = count->name;
	row[SCOPE].text = count->scope;
	row[VALUE].real = count->value;
	row[UNIT].text = count->unit;
	row[LEAST].real = count->least;
	row[MOST].real = count->most;
	row[ACTIVE].real = count->active_pct;
	row[REMARK].text = count->remark;
}

/* Adds a row for each scope that has the metric. */
static void add_metric(struct table *table, const struct cpu_run *run, enum cpu_metric metric)
{
	const struct cpu_metric_info *info = &cpu_metric_infos[metric];

	EACH(metrics, run->scopes) {
		if (isnan(metrics->of[metric]))
			continue;

		union cell *row = add_row_of_run(table, run, true);
		row[NAME].text = info->name;
		row[SCOPE].text = info->of_whole_run ? NULL : metrics->scope;
		row[VALUE].real = metrics->of[metric];
		row[UNIT].text = info->unit;
	}
}

static void build(const struct request *request)
{
	struct table *table = request->table;
	struct cpu_runs runs = { 0 };
	cpu_runs_collect(&runs, request->selection);

	EACH(run, runs.list) {
		for (size_t i = 0; i < run->count; i++)
			add_count(table, run, &run->counts[i]);
		for (enum cpu_metric metric = 0; metric < CPU_METRIC_COUNT; metric++)
			add_metric(table, run, metric);
	}

	table->columns.items[RUN].hidden = runs.list.count == 1;
	cpu_runs_free(&runs);
}

static bool open_row(struct drill *drill)
{
	drill_into(drill, "run");
	drill_into(drill, "scope");

	/* The breadcrumb names the counter alone. */
	drill->label = NULL;
	drill_into(drill, "name");

	/* Only a count that was read at intervals has a minimum. */
	drill->next.view = &counter_view;
	return !isnan(table_real_at(drill->table, drill->row, "min"));
}

const struct view counters_view = {
	.name = "counters",
	.title = N_("Counters"),
	.help = N_("CPU counters from perf stat, VTune or uProf, with utilisation, IPC, miss rates and the top-down "
		   "split"),
	.useful_records = { RECORDS_COUNTS },
	.columns = columns,
	.column_count = COUNT_OF(columns),
	.lead = "name value unit scope run remark",
	.build = build,
	.open_row = open_row,
};

enum { READING_TIME = SCOPE + 1, READING };

static const struct column reading_columns[] = {
	COUNTER_KEYS,
	[READING_TIME] = { .id = "time_us",
			   .title = N_("Time"),
			   .help = N_("From the start of the run"),
			   .unit = UNIT_TIME,
			   .key = true },
	[READING] = { .id = "value",
		      .title = N_("Value"),
		      .help = N_("In the interval that ends then"),
		      .unit = UNIT_REAL,
		      .largest_first = true,
		      .mixed = true },
};

/* Adds the readings of one file, given its first run. Its other runs follow that one in their list. */
static void add_readings(struct table *table, const struct cpu_run *run)
{
	/* The first run starts at the first count of the file. */
	const struct count *counts = run->counts;

	EACH(sample, count_samples_in(run->records)) {
		const struct count *count = &counts[sample->count_number];
		while (count >= run->counts + run->count)
			run++;

		union cell *row = table_add_row(table);
		row[RUN].text = run->name;
		row[NAME].text = count->name;
		row[SCOPE].text = count->scope;
		row[READING_TIME].integer = sample->time;
		row[READING].real = sample->value;
	}
}

static void build_readings(const struct request *request)
{
	struct table *table = request->table;
	struct cpu_runs runs = { 0 };
	cpu_runs_collect(&runs, request->selection);

	const struct records *previous = NULL;
	EACH(run, runs.list) {
		if (run->records != previous)
			add_readings(table, run);
		previous = run->records;
	}

	table->plot = (struct plot){ .x = "time_us", .y = "value", .is_curve = true, .curve_keys = "run name scope" };
	table->when_empty = _("Only perf stat -I and uProf's timechart read counters at intervals.");
	cpu_runs_free(&runs);
}

const struct view counter_view = {
	.name = "counter",
	.title = N_("Readings"),
	.help = N_("Each interval of those counters; filter by name for a chart of one"),
	.useful_records = { RECORDS_COUNTS },
	.columns = reading_columns,
	.column_count = COUNT_OF(reading_columns),
	.lead = "time_us value name scope run",
	.build = build_readings,
};
