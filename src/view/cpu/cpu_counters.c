/* CPU counters from perf stat, VTune and uProf, with what follows from them. */
#include <math.h>

#include "analysis/cpu/cpu_metrics.h"
#include "records/device.h"
#include "view/drill.h"

enum { RUN, NAME, SCOPE, VALUE, UNIT, LEAST, MOST, ACTIVE, DERIVED, REMARK, COMMAND };

/* clang-format off */
#define COUNTER_KEYS \
	{ "run", N_("Run"), N_("The file, and from its second run on the run's number"), UNIT_TEXT, .key = true }, \
	{ "name", N_("Name"), N_("The event without its modifiers, or the metric"), UNIT_TEXT, .key = true }, \
	{ "scope", N_("Scope"), N_("The kind of core, or the modifiers. Those of one run are each scaled to all of it, and must not be added"), UNIT_TEXT, .key = true }
/* clang-format on */

static const struct column columns[] = {
	COUNTER_KEYS,
	[VALUE] = { "value", N_("Value"),
		    N_("In the file's unit. Intervals and CPUs are added up, and a timechart is averaged"), UNIT_REAL,
		    .largest_first = true, .mixed = true },
	[UNIT] = { "unit", N_("Unit"), N_("As the file has it"), UNIT_TEXT },
	[LEAST] = { "min", N_("Min"), N_("Of its intervals"), UNIT_REAL, .mixed = true },
	[MOST] = { "max", N_("Max"), N_("Of its intervals"), UNIT_REAL, .largest_first = true, .mixed = true },
	[ACTIVE] = { "active_pct", N_("Active%"),
		     N_("The share of the time in which it was counted; perf scaled it to the rest"), UNIT_PERCENT },
	[DERIVED] = { "derived", N_("Derived"), N_("Worked out by npuscope from the counts above it"), UNIT_FLAG },
	[REMARK] = { "remark", N_("Remark"), N_("Why it has no value, or what it is a part of"), UNIT_TEXT,
		     .term = true },
	[COMMAND] = { "command", N_("Command"), N_("What was measured"), UNIT_TEXT, .hidden = true },
};

static void add_count(struct table *table, const struct cpu_run *run, struct count count, bool derived)
{
	union cell *row = table_add_row(table);
	row[RUN].text = run->name;
	row[NAME].text = count.name;
	row[SCOPE].text = count.scope;
	row[VALUE].real = count.value;
	row[UNIT].text = count.unit;
	row[LEAST].real = count.least;
	row[MOST].real = count.most;
	row[ACTIVE].real = count.active_pct;
	row[DERIVED].integer = derived;
	row[REMARK].text = count.remark;
	row[COMMAND].text = run->counts->command;
}

static void build(const struct request *request)
{
	struct cpu_runs runs = { 0 };
	cpu_runs_collect(&runs, request->selection);
	EACH(run, runs.list) {
		for (size_t i = 0; i < run->count; i++)
			add_count(request->table, run, run->counts[i], false);
		for (enum cpu_metric metric = 0; metric < CPU_METRIC_COUNT; metric++)
			EACH(scope, run->scopes)
				if (!isnan(scope->of[metric]))
					add_count(request->table, run,
						  (struct count){ .name = cpu_metric_name(metric),
								  metric > CPU_IPC ? "%" : NULL,
								  metric == CPU_UTILISED || metric == CPU_SPINNING ?
									  NULL :
									  scope->scope,
								  NULL,
								  scope->of[metric],
								  NAN,
								  NAN,
								  NAN },
						  true);
	}
	request->table->columns.items[RUN].hidden = runs.list.count == 1;
	cpu_runs_free(&runs);
}

static bool open_row(struct drill *drill)
{
	drill_into(drill, "run");
	drill_into(drill, "scope");
	drill->label = NULL;
	drill_into(drill, "name");
	drill->next.view = &counter_view;
	return !isnan(table_real_at(drill->table, drill->row, "min"));
}

const struct view counters_view = {
	.name = "counters",
	.title = N_("Counters"),
	.help = N_("CPU counters from perf stat, VTune or uProf, with utilisation, IPC, miss rates and the top-down "
		   "split"),
	.columns = columns,
	.column_count = COUNT_OF(columns),
	.lead = "name value unit scope run remark",
	.build = build,
	.open_row = open_row,
};

enum { READING_TIME = SCOPE + 1, READING };

static const struct column reading_columns[] = {
	COUNTER_KEYS,
	[READING_TIME] = { "time_us", N_("Time"), N_("From the start of the run"), UNIT_TIME, .key = true },
	[READING] = { "value", N_("Value"), N_("In the interval that ends then"), UNIT_REAL, .largest_first = true,
		      .mixed = true },
};

static void build_readings(const struct request *request)
{
	struct cpu_runs runs = { 0 };
	cpu_runs_collect(&runs, request->selection);
	EACH(run, runs.list) {
		if (run > runs.list.items && run[-1].records == run->records)
			continue;
		const struct cpu_run *owner = run;
		EACH(sample, samples_in(run->records)) {
			const struct count *count = &counts_in(run->records).items[sample->device];
			while (count >= owner->counts + owner->count)
				owner++;
			union cell *row = table_add_row(request->table);
			row[RUN].text = owner->name;
			row[NAME].text = count->name;
			row[SCOPE].text = count->scope;
			row[READING_TIME].integer = sample->time;
			row[READING].real = sample->value;
		}
	}
	request->table->plot = (struct plot){ "time_us", "value" };
	request->table->when_empty = _("Only perf stat -I and uProf's timechart read counters at intervals.");
	cpu_runs_free(&runs);
}

const struct view counter_view = {
	.name = "counter",
	.title = N_("Readings"),
	.help = N_("Each interval of those counters; filter by name for a chart of one"),
	.columns = reading_columns,
	.column_count = COUNT_OF(reading_columns),
	.lead = "time_us value name scope run",
	.build = build_readings,
};
