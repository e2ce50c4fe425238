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
	RATES,
	SEVERITY = RATES + STRAIN_COUNT,
	PATH,
	MARK
};

static const struct column columns[] = {
	[ID] = { "tid", N_("Thread"), N_("Thread id"), UNIT_ID, .key = true },
	[NAME] = { "name", N_("Name"), N_("Its last name in the trace"), UNIT_TEXT },
	[RUN] = { "run_us", N_("Ran"), N_("Time on a CPU"), UNIT_TIME, .largest_first = true },
	[QUEUED] = { "queued_us", N_("Queued"), N_("Time that it was ready, but had no CPU"), UNIT_TIME,
		     .largest_first = true },
	[LONGEST_QUEUED] = { "max_queued_us", N_("Max queued"), N_("The longest such wait"), UNIT_TIME,
			     .largest_first = true },
	[SWITCHES] = { "switches", N_("Switches"), N_("Times switched out"), UNIT_COUNT, .largest_first = true },
	[PREEMPTIONS] = { "preemptions", N_("Preempted"), N_("Those while it was still ready"), UNIT_COUNT,
			  .largest_first = true },
	[MIGRATIONS] = { "migrations", N_("Moves"),
			 N_("To another CPU: sched_migrate_task events or, if the trace has none, as seen in switches"),
			 UNIT_COUNT, .largest_first = true },
	[INTERRUPTED] = { "irq_us", N_("In IRQs"), N_("Hard and soft interrupts while it ran"), UNIT_TIME,
			  .largest_first = true },
	[RATES] = { "switches_per_s", N_("Switches/s"), N_("Over the trace's length"), UNIT_REAL,
		    .largest_first = true },
	{ "migrations_per_s", N_("Moves/s"), N_("Over the trace's length"), UNIT_REAL, .largest_first = true },
	{ "irq_pct", N_("IRQ%"), N_("Of the trace's length"), UNIT_PERCENT, .largest_first = true },
	[SEVERITY] = { "severity", N_("Severity"),
		       N_("normal, warning or severe: the worst of those three, by the thread rules' thresholds"),
		       UNIT_TEXT, .term = true },
	[PATH] = { "path", N_("File"), N_("The trace"), UNIT_PATH, .key = true },
	[MARK] = { NULL, "", "", UNIT_FLAG, .alerts = true },
};

static void add_threads(void *context, const struct capture *capture, const struct records *records)
{
	static const char *const severities[] = { N_("normal"), N_("warning"), N_("severe") };
	const struct request *request = context;
	const struct rules *rules = request->context->rules;
	(void)capture;
	EACH(thread, thread_totals_in(records)) {
		union cell *row = table_add_row(request->table);
		int severity = 0;
		row[ID].integer = thread->id;
		row[NAME].text = thread->name;
		row[RUN].integer = thread->run;
		row[QUEUED].integer = thread->queued;
		row[LONGEST_QUEUED].integer = thread->longest_queued;
		row[SWITCHES].integer = thread->switches;
		row[PREEMPTIONS].integer = thread->preemptions;
		row[MIGRATIONS].integer = thread->migrations;
		row[INTERRUPTED].integer = thread->interrupted;
		for (enum strain strain = 0; strain < STRAIN_COUNT; strain++) {
			double rate = row[RATES + strain].real = strain_rate(thread, strain);
			severity =
				MAX(severity, (rate >= rules_number(rules, strain_rules[strain], N_("warning"))) +
						      (rate > rules_number(rules, strain_rules[strain], N_("severe"))));
		}
		row[SEVERITY].text = severities[severity];
		row[PATH].text = thread->path;
		row[MARK].integer = severity == 2 ? true : NONE;
	}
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
	.columns = columns,
	.column_count = COUNT_OF(columns),
	.lead = "name tid severity run_us queued_us switches migrations irq_us",
	.build = build_threads,
};

enum { IRQ_NAME, IRQ_KIND, IRQ_CPU, IRQ_COUNT, IRQ_TOTAL, IRQ_LONGEST, IRQ_SHARE, IRQ_PATH };

static const struct column interrupt_columns[] = {
	[IRQ_NAME] = { "name", N_("Interrupt"), N_("The handler, or the soft interrupt's action"), UNIT_TEXT,
		       .key = true },
	[IRQ_KIND] = { "kind", N_("Kind"), N_("hard or soft"), UNIT_TEXT, .term = true, .key = true },
	[IRQ_CPU] = { "cpu", N_("CPU"), N_("Where it ran"), UNIT_ID, .key = true },
	[IRQ_COUNT] = { "calls", N_("Calls"), N_("Times handled"), UNIT_COUNT, .largest_first = true },
	[IRQ_TOTAL] = { "total_us", N_("Total"), N_("Without hard interrupts inside it"), UNIT_TIME,
			.largest_first = true },
	[IRQ_LONGEST] = { "max_us", N_("Max"), N_("The longest"), UNIT_TIME, .largest_first = true },
	[IRQ_SHARE] = { "cpu_pct", N_("CPU%"), N_("Of the trace's length"), UNIT_PERCENT, .largest_first = true },
	[IRQ_PATH] = { "path", N_("File"), N_("The trace"), UNIT_PATH, .key = true },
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
		row[IRQ_SHARE].real = 100 * (double)interrupt->total / (double)MAX(interrupt->traced, 1);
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
	.columns = interrupt_columns,
	.column_count = COUNT_OF(interrupt_columns),
	.build = build_interrupts,
};
