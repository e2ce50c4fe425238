#include "view/overview/other_verdicts.h"

#include <math.h>

#include "analysis/cpu/cpu_metrics.h"
#include "analysis/cpu/profiles.h"
#include "base/number.h"
#include "base/text.h"
#include "wording/cores.h"

static void name_kernel_verdict(struct table *table, const struct kernel_limit *limit, struct other_verdict *verdict)
{
	if (limit->kind == LIMITED_BY_LATENCY) {
		verdict->name = N_("latency");
		verdict->title = _("LATENCY-BOUND");
		return;
	}

	char *name = in_lower_case(limit->pipe->name);
	verdict->name = table_text(table, name);
	free(name);

	if (limit->kind == LIMIT_UNPROVEN)
		verdict->title = table_format(table, _("PERHAPS %s-BOUND"), limit->pipe->name);
	else
		verdict->title = table_format(table, _("%s-BOUND"), limit->pipe->name);
}

static const char *kernel_summary(struct table *table, const struct kernel_limit *limit)
{
	const char *pipe = limit->pipe->name;
	const char *cores = working_cores_text(table, limit->core);
	if (isnan(limit->core->duration))
		return table_format(table, _("%s has %.0f%% of the working cycles on %s"), pipe, limit->busy_pct,
				    cores);

	return table_format(table, _("%s works %.0f%% of %s on %s"), pipe, limit->busy_pct,
			    duration_text(table, rounded(limit->core->duration)), cores);
}

static const char *kernel_rule(struct table *table, const struct kernel_limit *limit, double bound_pct)
{
	const struct core *core = limit->core;
	const struct pipe_use *next = busiest_pipe(core, NULL, limit->pipe);

	const char *rule;
	if (limit->kind == LIMIT_UNPROVEN && next)
		rule = table_format(table, _("not proven without the busiest core's trace, for %s has %.0f%%"),
				    next->name, 100 * pipe_share(core, next));
	else if (isnan(core->duration))
		rule = _("the pipe with the most working cycles, for lack of the busiest core's trace");
	else
		rule = table_format(table, _("the busiest pipe, if over %g%% busy"), bound_pct);

	return core->launch ? table_format(table, "%s (%s)", rule, core->launch) : rule;
}

bool judge_kernel(const struct request *request, struct other_verdict *verdict)
{
	struct table *table = request->table;
	const struct cores *cores = explained_cores(request->selection);
	if (!cores)
		return false;

	double bound_pct = rules_number(request->context->rules, "limiting-pipe", "busy_pct");
	const struct core *slowest = slowest_core(cores);
	struct kernel_limit limit = kernel_limit(cores, slowest->launch, bound_pct);
	if (limit.kind == LIMIT_UNKNOWN) {
		table_fail(table, OUTCOME_NO_DATA, _("The run lacks pipe times; they are in PipeUtilization.csv."));
	} else {
		name_kernel_verdict(table, &limit, verdict);
		verdict->duration = rounded(slowest->duration);
		verdict->summary = kernel_summary(table, &limit);
		verdict->rule = kernel_rule(table, &limit, bound_pct);
	}

	analysis_release(cores);
	return verdict->name != NULL;
}

static struct other_verdict verdict_on_cpu_use(const struct request *request, const struct cpu_run *run)
{
	struct table *table = request->table;
	double least_cpus = rules_number(request->context->rules, "low-cpu-use", "cpus");
	double cpus = run->main.of[CPU_UTILISED];

	struct other_verdict verdict = {
		.name = N_("busy"),
		.title = _("CPU-BUSY"),
		.summary = table_format(table, _("%.2f CPUs were in use"), cpus),
		.rule = table_format(table, _("a process that keeps under %g CPUs busy waits; this is %s"), least_cpus,
				     run->name),
		.duration = rounded(run->elapsed * 1e9),
	};

	if (cpus < least_cpus) {
		verdict.name = N_("waiting");
		verdict.title = _("MOSTLY WAITING");
	}
	return verdict;
}

/* `why` says what is lacking to tell a busy process from a waiting one. */
static struct other_verdict undecided_verdict(const char *summary, const char *why)
{
	return (struct other_verdict){
		.name = "none",
		.title = _("HOST PROFILE"),
		.summary = summary,
		.rule = why,
		.duration = NONE,
	};
}

/* It is zeroed if the runs say nothing. */
static struct other_verdict verdict_on_runs(const struct request *request, const struct cpu_runs *runs)
{
	EACH(run, runs->list)
		if (!isnan(run->main.of[CPU_UTILISED]))
			return verdict_on_cpu_use(request, run);

	double ipc = runs->list.count ? runs->list.items[0].main.of[CPU_IPC] : NAN;
	if (isnan(ipc))
		return (struct other_verdict){ 0 };

	return undecided_verdict(table_format(request->table, _("%.2f instructions a cycle"), ipc),
				 _("without CPU and elapsed times, waiting cannot be told from computing"));
}

static void judge_counters(const struct request *request, struct other_verdict *verdict)
{
	struct selection fork = selection_fork(request->selection);
	struct cpu_runs runs = { 0 };
	cpu_runs_collect(&runs, &fork);

	*verdict = verdict_on_runs(request, &runs);

	cpu_runs_free(&runs);
	selection_join(request->selection, &fork);
}

static void add_hottest_function(struct table *table, const struct hot_functions *hot, struct other_verdict *verdict)
{
	if (!verdict->name)
		*verdict =
			undecided_verdict(NULL, _("samples alone do not tell waiting from computing; perf stat does"));

	const struct call_node *hottest = &hot->functions.nodes.items[0];
	const char *earlier = verdict->summary ? verdict->summary : "";
	const char *joint = verdict->summary ? "; " : "";
	verdict->summary = table_format(table, _("%s%s%.0f%% of the samples are in %s"), earlier, joint, hottest->self,
					brief_name(table, hottest->name));

	if (text_equal(hottest->name, "[unknown]"))
		notes_add(&table->notes, SEVERITY_WARNING, hot->path,
			  _("many samples have no symbol: group by module, or run perf on the machine that "
			    "recorded them"));
}

bool judge_host(const struct request *request, struct other_verdict *verdict)
{
	struct table *table = request->table;
	struct selection fork = selection_fork(request->selection);
	const struct hot_functions *hot = hot_functions_of(&fork);

	judge_counters(request, verdict);
	if (hot)
		add_hottest_function(table, hot, verdict);

	analysis_release(hot);
	selection_join(request->selection, &fork);
	if (verdict->name)
		return true;

	if (table->deferred_bytes)
		refuse_unread(table);
	else
		table_fail(table, OUTCOME_NO_DATA,
			   _("There is no verdict: these host files have neither CPU times nor samples of functions."));
	return false;
}
