#include "findings/inquiry.h"
#include "base/text.h"

#include <math.h>

/* In the order of enum need. */
static const char *const lacks[] = {
	N_("a kernel table: capture with activities=[ProfilerActivity.NPU]"),
	N_("single calls with their start times: kernel_details.csv, op_summary or the profiler database"),
	N_("operator shapes: capture with profiler_level=Level1"),
	N_("pipe ratios: capture with profiler_level=Level1 and aic_metrics=PipeUtilization"),
	N_("the OP State column: capture with profiler_level=Level1"),
	N_("the chip's cores and clock: pass --chip, or capture with aic_metrics=PipeUtilization"),
	N_("the AI Core Freq counter: keep trace_view.json or the profiler database"),
	N_("communication calls: capture a job of several ranks"),
	N_("two ranks of one group, or one rank's trace or database from profiler_level=Level1"),
	N_("the sizes of communication calls: capture with profiler_level=Level1"),
	N_("communication_matrix.json or analysis.db: capture with profiler_level=Level1"),
	N_("CANN's plog files: name ~/ascend/log too"),
	N_("the host's calls: keep trace_view.json or the profiler database, captured with ProfilerActivity.CPU"),
	N_("the environment in profiler_metadata.json"),
	N_("a scheduler trace: trace-cmd record -e sched -e irq, then trace-cmd report"),
	N_("the iterations of a serving job"),
	N_("the results of msprof op"),
	N_("the cores' times: keep the simulator's trace.json, or PipeUtilization.csv"),
	N_("the sizes of transfers: Memory.csv of an on-board run, or simulated MOV_OUT_TO_UB instructions"),
	N_("ResourceConflictRatio.csv of an on-board run"),
	N_("L2Cache.csv of an on-board run"),
	N_("CPU counters: perf stat -o stat.txt -p PID"),
	N_("samples of the host's functions: perf record -g -p PID"),
	N_("CPU counters or samples: perf stat or perf record"),
	N_("memory records: capture with profile_memory=True"),
};

static const char *what_lacks(const struct inquiry *inquiry, unsigned lacking, unsigned has)
{
	const struct selection *selection = inquiry->selection;
	bool narrowed = selection->captures.items[0]->digest && (selection->scope->steps || selection->scope->phase);
	if (narrowed && !(has & NEEDS_CALLS) && lacking & (NEEDS_KERNELS | NEEDS_CALLS | NEEDS_HOST))
		return _("the raw data, since a digest does not have it by step or phase");
	return _(lacks[__builtin_ctz(lacking)]);
}

void inquiry_run(struct inquiry *inquiry, enum part area, const struct rule *rules, size_t count, unsigned has,
		 void *facts)
{
	inquiry->has |= has;
	for (const struct rule *rule = rules; rule < rules + count; rule++) {
		unsigned lacking = rule->needs & ~(has | (inquiry->has & NEEDS_ITERATIONS));
		struct attempt attempt = { rule->id, area, .disabled = !rules_enable(inquiry->rules, rule->id) };
		attempt.optional =
			lacking & OPTIONAL_NEEDS || inquiry->selection->dataset->survey.family == FAMILY_HOST;
		inquiry->attempt = &attempt;
		if (lacking && !attempt.disabled)
			attempt.lacks = what_lacks(inquiry, lacking, has);
		else if (!attempt.disabled && !job_unwanted(inquiry->selection->job))
			rule->examine(inquiry, facts);
		VECTOR_PUSH(inquiry->findings->attempts, attempt);
		inquiry->attempt = NULL;
	}
}

bool inquiry_may_read(struct inquiry *inquiry, enum record_kind kind)
{
	bool unread = false;
	EACH(capture, inquiry->selection->captures)
		unread |= inquiry->accepts_provisional && dataset_cost(inquiry->selection->dataset, *capture, kind) > 0;
	inquiry->findings->provisional |= unread;
	return !unread;
}

double threshold(const struct inquiry *inquiry, const char *key)
{
	return rules_number(inquiry->rules, inquiry->attempt->id, key);
}

const char *kept_text(const struct inquiry *inquiry, struct buffer *text)
{
	buffer_add(text, "");
	return table_take_text(inquiry->selection->table, text);
}

const char *time_text(const struct inquiry *inquiry, double ns)
{
	return duration_text(inquiry->selection->table, isfinite(ns) ? llround(ns) : 0);
}

static struct finding *latest(const struct inquiry *inquiry)
{
	return &inquiry->findings->list.items[inquiry->findings->list.count - 1];
}

struct finding *raise_finding(struct inquiry *inquiry, double stake, const char *title_format, ...)
{
	struct attempt *attempt = inquiry->attempt;
	struct buffer title = { 0 };
	va_list values;
	va_start(values, title_format);
	buffer_vformat(&title, title_format, values);
	va_end(values);
	attempt->found++;
	bool for_gpu = capture_is_gpu(inquiry->selection->captures.items[0]) &&
		       rules_have(inquiry->rules, attempt->id, "gpu_advice");
	/* Kernels on several streams can add up to more than the step. */
	double step = inquiry->findings->step;
	VECTOR_PUSH(
		inquiry->findings->list,
		(struct finding){ attempt->id, kept_text(inquiry, &title), NULL,
				  table_text(inquiry->selection->table, rules_text(inquiry->rules, attempt->id,
										   for_gpu ? "gpu_advice" : "advice")),
				  attempt->area, stake > step ? step : stake });
	return latest(inquiry);
}

void add_evidence(struct inquiry *inquiry, const char *format, ...)
{
	struct finding *finding = latest(inquiry);
	struct buffer text = { 0 };
	buffer_add(&text, finding->evidence ? finding->evidence : "");
	start_sentence(&text);
	va_list values;
	va_start(values, format);
	buffer_vformat(&text, format, values);
	va_end(values);
	finding->evidence = kept_text(inquiry, &text);
}

void narrow_evidence(struct inquiry *inquiry, const char *column, enum relation relation, const char *value)
{
	conditions_add(&latest(inquiry)->filters,
		       (struct condition){ column, relation, intern(inquiry->selection->dataset->pool, value) });
}

void change_advice(struct inquiry *inquiry, const char *key)
{
	latest(inquiry)->advice =
		table_text(inquiry->selection->table, rules_text(inquiry->rules, inquiry->attempt->id, key));
}
