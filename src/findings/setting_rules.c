/* Rules on how the job and its host are set up. None can tell its cost. */
#include <math.h>
#include <string.h>

#include "analysis/cpu/scheduling.h"
#include "base/number.h"
#include "base/text.h"
#include "findings/host.h"

void find_harmful_environment(struct inquiry *inquiry, void *facts)
{
	/* Harmful from `least` to `most`. */
	static const struct {
		const char *name, *effect;
		int64_t least, most;
	} variables[] = {
		{ "ASCEND_GLOBAL_LOG_LEVEL", N_("logs more than errors; the default is 3"), 0, 2 },
		{ "ACLNN_CACHE_LIMIT", N_("caches fewer operators than the default of 10000"), 0, 9999 },
		{ "TASK_QUEUE_ENABLE", N_("launches from the Python thread; 1 or 2 uses a queue"), 0, 0 },
		{ "PYTORCH_NO_NPU_MEMORY_CACHING", N_("allocates every tensor from the driver"), 1, 1 },
	};
	(void)facts;
	for (size_t i = 0; i < COUNT_OF(variables); i++) {
		const char *text = environment_value(inquiry, variables[i].name);
		int64_t value;
		if (!text || !parse_integer(text, &value) || value < variables[i].least || value > variables[i].most)
			continue;
		raise_finding(inquiry, NAN, _("%s=%s slows the host"), variables[i].name, text)->view = "ranks";
		add_evidence(inquiry, _("It %s."), _(variables[i].effect));
	}
}

void find_profiler_overhead(struct inquiry *inquiry, void *facts)
{
	(void)facts;
	bool traced = false;
	EACH(capture, inquiry->selection->captures)
		traced |= (*capture)->settings.flags[FLAG_WITH_STACK] > 0 ||
			  (*capture)->settings.flags[FLAG_WITH_MODULES] > 0;
	double share = 100 * inquiry->parts[PART_FREE] / inquiry->findings->step;
	if (!traced || !(share >= threshold(inquiry, "share_pct")))
		return;
	raise_finding(inquiry, NAN, _("Tracing Python calls adds to the free time"))->view = "ranks";
	add_evidence(inquiry, _("The capture has with_stack or with_modules on, and %.0f%% of the step is free."),
		     share);
}

static void name_interrupt(struct inquiry *inquiry, const struct host *facts, const char *path)
{
	const struct interrupt_total *worst = NULL;
	EACH(interrupt, facts->interrupts)
		worst = interrupt->path == path && (!worst || interrupt->total > worst->total) ? interrupt : worst;
	if (worst)
		add_evidence(inquiry, _("The costliest interrupt is %s on CPU %" PRId64 ", with %s."), worst->name,
			     worst->cpu, time_text(inquiry, (double)worst->total));
}

/* A few events in a short trace make any rate. */
void find_thread_strain(struct inquiry *inquiry, void *context)
{
	static const struct {
		const char *title, *sort;
	} forms[STRAIN_COUNT] = { { N_("Thread %s is switched out %.0f times a second"), "-switches_per_s" },
				  { N_("Thread %s moves between CPUs %.0f times a second"), "-migrations_per_s" },
				  { N_("Thread %s loses %.1f%% of the time to interrupts"), "-irq_pct" } };
	const struct host *facts = context;
	enum strain strain = 0;
	while (strain + 1 < STRAIN_COUNT && strcmp(strain_rules[strain], inquiry->attempt->id) != 0)
		strain++;
	const struct thread_total *worst = NULL;
	size_t count = 0;
	EACH(thread, facts->threads) {
		int64_t events = strain == STRAIN_MIGRATIONS ? thread->migrations : thread->switches;
		/* The tracer wakes for every buffer, and is no part of the job. */
		if (text_equal(thread->name, "trace-cmd") ||
		    !(strain_rate(thread, strain) >= threshold(inquiry, "warning")) ||
		    (strain != STRAIN_INTERRUPTS && (double)events < threshold(inquiry, "least_events")))
			continue;
		worst = worst && strain_rate(worst, strain) >= strain_rate(thread, strain) ? worst : thread;
		count++;
	}
	if (!worst)
		return;
	const char *name =
		table_format(inquiry->selection->table, "%s (%" PRId64 ")", worst->name ? worst->name : "?", worst->id);
	struct finding *finding = raise_finding(inquiry, NAN, _(forms[strain].title), name, strain_rate(worst, strain));
	finding->view = "threads";
	finding->sort = forms[strain].sort;
	add_evidence(inquiry,
		     _("In a trace of %s it ran %s, and waited %s for a CPU. Threads past the threshold: %zu."),
		     time_text(inquiry, (double)worst->traced), time_text(inquiry, (double)worst->run),
		     time_text(inquiry, (double)worst->queued), count);
	if (strain == STRAIN_INTERRUPTS)
		name_interrupt(inquiry, facts, worst->path);
}
