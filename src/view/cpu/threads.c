/* Threads and interrupts from scheduler traces. */
#include "analysis/cpu/scheduling.h"
#include "view/request.h"

enum {
	ID,
	NAME,
	RUN,
	QUEUED,
	LONGEST_QUEUED,
	SWITCHES,
	PREEMPTIONS,
	MIGRATIONS,
	INTERRUPTED,
	SWITCH_RATE,
	MIGRATION_RATE,
	INTERRUPTED_SHARE,
	SEVERITY,
	PATH,
	MARK,
};

static const struct column columns[] = {
	[ID] = { .id = "tid", .title = N_("Thread"), .help = N_("Thread id"), .unit = UNIT_ID, .key = true },
	[NAME] = { .id = "name", .title = N_("Name"), .help = N_("Its last name in the trace"), .unit = UNIT_TEXT },
	[RUN] = { .id = "run_us",
		  .title = N_("Ran"),
		  .help = N_("Time on a CPU"),
		  .unit = UNIT_TIME,
		  .largest_first = true },
	[QUEUED] = { .id = "queued_us",
		     .title = N_("Queued"),
		     .help = N_("Time that it was ready, but had no CPU"),
		     .unit = UNIT_TIME,
		     .largest_first = true },
	[LONGEST_QUEUED] = { .id = "max_queued_us",
			     .title = N_("Max queued"),
			     .help = N_("The longest such wait"),
			     .unit = UNIT_TIME,
			     .largest_first = true },
	[SWITCHES] = { .id = "switches",
		       .title = N_("Switches"),
		       .help = N_("Times switched out"),
		       .unit = UNIT_COUNT,
		       .largest_first = true },
	[PREEMPTIONS] = { .id = "preemptions",
			  .title = N_("Preempted"),
			  .help = N_("Those while it was still ready"),
			  .unit = UNIT_COUNT,
			  .largest_first = true },
	[MIGRATIONS] = { .id = "migrations",
			 .title = N_("Moves"),
			 .help = N_("To another CPU: sched_migrate_task events or, if the trace has none, as seen in "
				    "switches"),
			 .unit = UNIT_COUNT,
			 .largest_first = true },
	[INTERRUPTED] = { .id = "irq_us",
			  .title = N_("In IRQs"),
			  .help = N_("Hard and soft interrupts while it ran"),
			  .unit = UNIT_TIME,
			  .largest_first = true },
	[SWITCH_RATE] = { .id = "switches_per_s",
			  .title = N_("Switches/s"),
			  .help = N_("Over the trace's length"),
			  .unit = UNIT_REAL,
			  .largest_first = true },
	[MIGRATION_RATE] = { .id = "migrations_per_s",
			     .title = N_("Moves/s"),
			     .help = N_("Over the trace's length"),
			     .unit = UNIT_REAL,
			     .largest_first = true },
	[INTERRUPTED_SHARE] = { .id = "irq_pct",
				.title = N_("IRQ%"),
				.help = N_("Of the trace's length"),
				.unit = UNIT_PERCENT,
				.largest_first = true },
	[SEVERITY] = { .id = "severity",
		       .title = N_("Severity"),
		       .help = N_(
			       "normal, warning or severe: the worst of those three, by the thread rules' thresholds"),
		       .unit = UNIT_TEXT,
		       .term = true },
	[PATH] = { .id = "path", .title = N_("File"), .help = N_("The trace"), .unit = UNIT_PATH, .key = true },
	[MARK] = { .id = NULL, .title = "", .help = "", .unit = UNIT_FLAG, .alerts = true },
};

static const char *const severity_names[] = {
	[THREAD_NORMAL] = N_("normal"),
	[THREAD_WARNING] = N_("warning"),
	[THREAD_SEVERE] = N_("severe"),
};

static struct rate_limits limits_of_rule(const struct rules *rules, const char *rule)
{
	return (struct rate_limits){
		.warning = rules_number(rules, rule, "warning"),
		.severe = rules_number(rules, rule, "severe"),
	};
}

static void add_thread(struct table *table, const struct thread_total *thread, enum thread_severity severity)
{
	union cell *row = table_add_row(table);
	row[ID].integer = thread->id;
	row[NAME].text = thread->name;
	row[PATH].text = thread->path;

	row[RUN].integer = thread->run;
	row[QUEUED].integer = thread->queued;
	row[LONGEST_QUEUED].integer = thread->longest_queued;
	row[SWITCHES].integer = thread->switches;
	row[PREEMPTIONS].integer = thread->preemptions;
	row[MIGRATIONS].integer = thread->migrations;
	row[INTERRUPTED].integer = thread->interrupted;

	row[SWITCH_RATE].real = thread_rate(thread, RATE_SWITCHES);
	row[MIGRATION_RATE].real = thread_rate(thread, RATE_MIGRATIONS);
	row[INTERRUPTED_SHARE].real = thread_rate(thread, RATE_INTERRUPTS);
	row[SEVERITY].text = severity_names[severity];
	row[MARK].integer = severity == THREAD_SEVERE ? true : NONE;
}

static void add_threads(void *context, const struct capture *capture, const struct records *records)
{
	const struct request *request = context;
	const struct rules *rules = request->context->rules;
	const struct rate_limits limits[THREAD_RATE_COUNT] = {
		[RATE_SWITCHES] = limits_of_rule(rules, "thread-switches"),
		[RATE_MIGRATIONS] = limits_of_rule(rules, "thread-migrations"),
		[RATE_INTERRUPTS] = limits_of_rule(rules, "thread-interrupts"),
	};
	(void)capture;

	EACH(thread, thread_totals_in(records))
		add_thread(request->table, thread, thread_severity(thread, limits));
}

static void build_threads(const struct request *request)
{
	if (request_visit_holders(request, RECORDS_THREADS, add_threads))
		table_sort(request->table, "-run_us");
}

const struct view threads_view = {
	.name = "threads",
	.title = N_("Threads"),
	.help = N_("From ftrace: each thread's run time, wait for a CPU, switches, migrations and interrupts"),
	.useful_records = { RECORDS_THREADS },
	.columns = columns,
	.column_count = COUNT_OF(columns),
	.lead = "name tid severity run_us queued_us switches migrations irq_us",
	.build = build_threads,
};

enum { IRQ_NAME, IRQ_KIND, IRQ_CPU, IRQ_COUNT, IRQ_TOTAL, IRQ_LONGEST, IRQ_SHARE, IRQ_PATH };

static const struct column interrupt_columns[] = {
	[IRQ_NAME] = { .id = "name",
		       .title = N_("Interrupt"),
		       .help = N_("The handler, or the soft interrupt's action"),
		       .unit = UNIT_TEXT,
		       .key = true },
	[IRQ_KIND] = { .id = "kind",
		       .title = N_("Kind"),
		       .help = N_("hard or soft"),
		       .unit = UNIT_TEXT,
		       .term = true,
		       .key = true },
	[IRQ_CPU] = { .id = "cpu", .title = N_("CPU"), .help = N_("Where it ran"), .unit = UNIT_ID, .key = true },
	[IRQ_COUNT] = { .id = "calls",
			.title = N_("Calls"),
			.help = N_("Times handled"),
			.unit = UNIT_COUNT,
			.largest_first = true },
	[IRQ_TOTAL] = { .id = "total_us",
			.title = N_("Total"),
			.help = N_("Without hard interrupts inside it"),
			.unit = UNIT_TIME,
			.largest_first = true },
	[IRQ_LONGEST] = { .id = "max_us",
			  .title = N_("Max"),
			  .help = N_("The longest"),
			  .unit = UNIT_TIME,
			  .largest_first = true },
	[IRQ_SHARE] = { .id = "cpu_pct",
			.title = N_("CPU%"),
			.help = N_("Of the trace's length"),
			.unit = UNIT_PERCENT,
			.largest_first = true },
	[IRQ_PATH] = { .id = "path", .title = N_("File"), .help = N_("The trace"), .unit = UNIT_PATH, .key = true },
};

static void add_interrupts(void *context, const struct capture *capture, const struct records *records)
{
	const struct request *request = context;
	(void)capture;

	EACH(interrupt, interrupt_totals_in(records)) {
		union cell *row = table_add_row(request->table);
		row[IRQ_NAME].text = interrupt->name;
		row[IRQ_KIND].text = interrupt->soft ? N_("soft") : N_("hard");
		row[IRQ_CPU].integer = interrupt->cpu;
		row[IRQ_COUNT].integer = interrupt->count;
		row[IRQ_TOTAL].integer = interrupt->total;
		row[IRQ_LONGEST].integer = interrupt->longest;
		row[IRQ_SHARE].real = interrupt_cpu_pct(interrupt);
		row[IRQ_PATH].text = interrupt->path;
	}
}

static void build_interrupts(const struct request *request)
{
	request->table->when_empty = _("The trace has no interrupts; record with -e irq.");
	if (request_visit_holders(request, RECORDS_THREADS, add_interrupts))
		table_sort(request->table, "-total_us");
}

const struct view interrupts_view = {
	.name = "interrupts",
	.title = N_("Interrupts"),
	.help = N_("From ftrace: the costliest interrupts on each CPU"),
	.useful_records = { RECORDS_THREADS },
	.columns = interrupt_columns,
	.column_count = COUNT_OF(interrupt_columns),
	.build = build_interrupts,
};
