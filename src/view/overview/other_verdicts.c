#include "view/overview/other_verdicts.h"

#include <math.h>

#include "analysis/cpu/cpu_metrics.h"
#include "analysis/cpu/profiles.h"
#include "analysis/kernel/cores.h"
#include "base/number.h"
#include "base/sums.h"
#include "base/text.h"

/* Of the cores about as slow as the slowest, the slowest with the busiest pipe that most of them have. */
static const struct core *typical_slow_core(const struct cores *cores)
{
	const double near = 0.75;
	const struct core *slowest = slowest_core(cores), *typical = slowest;
	struct sums votes = { 0 };
	for (int counted = 0; counted < 2; counted++)
		EACH(core, cores->list) {
			const struct pipe_use *pipe = busiest_pipe(core, NULL, NULL),
					      *best = busiest_pipe(typical, NULL, NULL);
			if (!pipe || !best || core->run != slowest->run ||
			    !(core->duration >= near * slowest->duration))
				continue;
			double own = *sum_for(&votes, pipe->name) += !counted,
			       lead = own - *sum_for(&votes, best->name);
			if (counted && (lead > 0 || (lead == 0 && core->duration > typical->duration)))
				typical = core;
		}
	sums_free(&votes);
	return typical;
}

bool judge_kernel(const struct request *request, struct other_verdict *verdict)
{
	struct table *table = request->table;
	struct cores cores = { 0 };
	const struct core *core = cores_collect(&cores, request->selection) ? typical_slow_core(&cores) : NULL;
	const struct pipe_use *pipe = core ? busiest_pipe(core, NULL, NULL) : NULL;
	double limit = rules_number(request->context->rules, "limiting-pipe", "busy_pct"),
	       share = pipe ? 100 * pipe_share(core, pipe) : 0;
	/* visualize_data.bin alone has no scalar or transfer times, so idle compute units do not prove latency. */
	if (pipe && (share >= limit || busiest_pipe(core, "SCALAR", NULL))) {
		bool timed = !isnan(core->duration), bound = share >= limit || !timed;
		char *name = in_lower_case(pipe->name);
		verdict->name = bound ? table_text(table, name) : N_("latency");
		free(name);
		verdict->title = bound ? table_format(table, _("%s-BOUND"), pipe->name) : _("LATENCY-BOUND");
		verdict->duration = rounded(slowest_core(&cores)->duration);
		verdict->summary =
			timed ? table_format(table,
					     core == slowest_core(&cores) ?
						     _("%s works %.0f%% of the slowest core's %s") :
						     _("%s leads on most slow cores, with %.0f%% of %s"),
					     pipe->name, share, duration_text(table, rounded(core->duration))) :
				table_format(table, _("%s has %.0f%% of the busiest core's working cycles"), pipe->name,
					     share);
		verdict->rule = table_format(table,
					     timed ? _("the busiest pipe of %s, if over %g%% busy") :
						     _("the busiest pipe of %s, for lack of a trace"),
					     core->name ? core->name : _("the core"), limit);
		if (core->run)
			verdict->rule = table_format(table, "%s (%s)", verdict->rule, core->run);
	} else if (core) {
		table_fail(table, OUTCOME_NO_DATA, _("The run lacks pipe times; they are in PipeUtilization.csv."));
	}
	cores_free(&cores);
	return verdict->name;
}

static void judge_counters(const struct request *request, struct other_verdict *verdict)
{
	struct selection fork = selection_fork(request->selection);
	struct cpu_runs runs = { 0 };
	double limit = rules_number(request->context->rules, "low-cpu-use", "cpus");
	cpu_runs_collect(&runs, &fork);
	EACH(run, runs.list) {
		double cpus = run->main.of[CPU_UTILISED];
		if (verdict->name || isnan(cpus))
			continue;
		*verdict = (struct other_verdict){
			cpus < limit ? N_("waiting") : N_("busy"), cpus < limit ? _("MOSTLY WAITING") : _("CPU-BUSY"),
			table_format(request->table, _("%.2f CPUs were in use"), cpus),
			table_format(request->table, _("a process that keeps under %g CPUs busy waits; this is %s"),
				     limit, run->name),
			rounded(run->elapsed * 1e9)
		};
	}
	const double *of = runs.list.count && !verdict->name ? runs.list.items[0].main.of : NULL;
	if (of && !isnan(of[CPU_IPC]))
		*verdict = (struct other_verdict){
			"none", _("HOST PROFILE"),
			table_format(request->table, _("%.2f instructions a cycle"), of[CPU_IPC]),
			_("without CPU and elapsed times, waiting cannot be told from computing"), NONE
		};
	cpu_runs_free(&runs);
	selection_join(request->selection, &fork);
}

bool judge_host(const struct request *request, struct other_verdict *verdict)
{
	struct table *table = request->table;
	struct selection fork = selection_fork(request->selection);
	struct chosen_profile chosen = choose_profile(&fork, NULL);
	judge_counters(request, verdict);
	if (chosen.records) {
		struct call_tree functions = profile_functions(&chosen);
		if (!verdict->name)
			*verdict = (struct other_verdict){
				"none", _("HOST PROFILE"), NULL,
				_("samples alone do not tell waiting from computing; perf stat does"), NONE
			};
		verdict->summary =
			table_format(table, _("%s%s%.0f%% of the samples are in %s"),
				     verdict->summary ? verdict->summary : "", verdict->summary ? "; " : "",
				     functions.nodes.items[0].self, brief_name(table, functions.nodes.items[0].name));
		if (text_equal(functions.nodes.items[0].name, "[unknown]"))
			notes_add(&table->notes, SEVERITY_WARNING, chosen.profile->path,
				  _("many samples have no symbol: group by module, or run perf on the machine that "
				    "recorded them"));
		call_tree_free(&functions);
	}
	records_release(chosen.records);
	selection_join(request->selection, &fork);
	if (!verdict->name && table->deferred_bytes)
		refuse_unread(table);
	else if (!verdict->name)
		table_fail(table, OUTCOME_NO_DATA,
			   _("There is no verdict: these host files have neither CPU times nor samples of functions."));
	return verdict->name;
}
