/* Rules on how the scheduler treats the host's threads. None can tell its cost. */
#include <math.h>

#include "analysis/cpu/scheduling.h"
#include "base/text.h"
#include "findings/rule.h"

struct scheduler_facts {
	bool has_trace;
	VECTOR(struct thread_total) threads;
	VECTOR(struct interrupt_total) interrupts;
};

static void keep_threads(void *context, const struct capture *capture, const struct records *records)
{
	struct scheduler_facts *facts = context;
	(void)capture;

	EACH(thread, thread_totals_in(records))
		VECTOR_PUSH(facts->threads, *thread);
	EACH(interrupt, interrupt_totals_in(records))
		VECTOR_PUSH(facts->interrupts, *interrupt);
}

static void gather_scheduler(struct rule_context *context, struct scheduler_facts *facts)
{
	facts->has_trace = visit_records(context, RECORDS_THREADS, keep_threads, facts);
}

static void free_scheduler(struct scheduler_facts *facts)
{
	free(facts->threads.items);
	free(facts->interrupts.items);
}

DEFINE_FACTS(scheduler_facts, gather_scheduler, free_scheduler);

static bool has_scheduler_trace(struct rule_context *context)
{
	return !context->trace_is_of_other_run && scheduler_facts(context)->has_trace;
}

static const struct need needs_scheduler_trace = {
	.lack = N_(
		"a scheduler trace of this run: trace-cmd record -C mono_raw -e sched -e irq, then trace-cmd report"),
	.optional = true,
	.is_met = has_scheduler_trace,
	.facts = &scheduler_facts_type,
};

static bool is_past_threshold(const struct rule_context *context, const struct thread_total *thread,
			      enum thread_rate rate)
{
	/* The tracer wakes for every buffer, and is no part of the job. */
	if (text_equal(thread->name, "trace-cmd"))
		return false;

	bool high_rate = thread_rate(thread, rate) >= threshold(context, "warning");
	if (!high_rate || rate == RATE_INTERRUPTS)
		return high_rate;

	/* A few events in a short trace make any rate. */
	int64_t events = rate == RATE_MIGRATIONS ? thread->migrations : thread->switches;
	return (double)events >= threshold(context, "least_events");
}

/* Raises a finding on the worst thread, and returns that thread or NULL. The title takes its name and its rate. */
static const struct thread_total *raise_worst_thread(struct rule_context *context, enum thread_rate rate,
						     const char *title_format, const char *sort)
{
	const struct scheduler_facts *facts = scheduler_facts(context);
	const struct thread_total *worst = NULL;
	size_t count = 0;

	EACH(thread, facts->threads) {
		if (!is_past_threshold(context, thread, rate))
			continue;

		count++;
		if (!worst || thread_rate(thread, rate) > thread_rate(worst, rate))
			worst = thread;
	}
	if (!worst)
		return NULL;

	const char *name = worst->name ? worst->name : "?";
	const char *label = table_format(context->selection->table, "%s (%" PRId64 ")", name, worst->id);
	struct finding *finding = raise_finding(context, NAN, title_format, label, thread_rate(worst, rate));
	finding->sort = sort;

	add_evidence(context,
		     _("In a trace of %s it ran %s, and waited %s for a CPU. Threads past the threshold: %zu."),
		     time_text(context, (double)worst->traced), time_text(context, (double)worst->run),
		     time_text(context, (double)worst->queued), count);
	return worst;
}

static void find_thread_switches(struct rule_context *context)
{
	raise_worst_thread(context, RATE_SWITCHES, _("Thread %s is switched out %.0f times a second"),
			   "-switches_per_s");
}

/* clang-format off */
const struct rule thread_switches_rule = {
	.id = "thread-switches",
	.area = PART_FREE,
	.needs = { &needs_scheduler_trace },
	.thresholds = { { .key = "warning", .value = 1000 },
			{ .key = "severe", .value = 5000 },
			{ .key = "least_events", .value = 20 } },
	.advice = N_("Give the launching threads cores of their own: export CPU_AFFINITY_CONF=2. Keep data workers "
		     "off those cores."),
	.other_advice = {
		{ .key = "plain_advice",
		  .text = N_("Give the busy threads cores of their own with taskset -c, and lower OMP_NUM_THREADS.") },
	},
	.views = { "threads" },
	.find = find_thread_switches,
};
/* clang-format on */

static void find_thread_migrations(struct rule_context *context)
{
	raise_worst_thread(context, RATE_MIGRATIONS, _("Thread %s moves between CPUs %.0f times a second"),
			   "-migrations_per_s");
}

/* clang-format off */
const struct rule thread_migrations_rule = {
	.id = "thread-migrations",
	.area = PART_FREE,
	.needs = { &needs_scheduler_trace },
	.thresholds = { { .key = "warning", .value = 10 },
			{ .key = "severe", .value = 50 },
			{ .key = "least_events", .value = 20 } },
	.advice = N_("Pin each rank's threads to cores: export CPU_AFFINITY_CONF=2."),
	.other_advice = {
		{ .key = "plain_advice",
		  .text = N_("Pin the process to the cores of one NUMA node: numactl --cpunodebind=NODE "
			     "--membind=NODE.") },
	},
	.views = { "threads" },
	.find = find_thread_migrations,
};
/* clang-format on */

static void find_thread_interrupts(struct rule_context *context)
{
	const struct thread_total *thread = raise_worst_thread(
		context, RATE_INTERRUPTS, _("Thread %s loses %.1f%% of the time to interrupts"), "-irq_pct");
	if (!thread)
		return;

	const struct scheduler_facts *facts = scheduler_facts(context);
	const struct interrupt_total *worst = NULL;
	EACH(interrupt, facts->interrupts)
		if (interrupt->path == thread->path && (!worst || interrupt->total > worst->total))
			worst = interrupt;

	if (worst)
		add_evidence(context, _("The costliest interrupt is %s on CPU %" PRId64 ", with %s."), worst->name,
			     worst->cpu, time_text(context, (double)worst->total));
}

const struct rule thread_interrupts_rule = {
	.id = "thread-interrupts",
	.area = PART_FREE,
	.needs = { &needs_scheduler_trace },
	.thresholds = { { .key = "warning", .value = 1 }, { .key = "severe", .value = 5 } },
	.advice = N_("Move that interrupt off the training threads' cores through /proc/irq/N/smp_affinity_list, and "
		     "stop irqbalance from moving it back."),
	.views = { "threads" },
	.find = find_thread_interrupts,
};
