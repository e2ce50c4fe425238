#include "view/other_verdicts.h"

#include <ctype.h>
#include <math.h>

#include "analysis/cores.h"
#include "analysis/cpu_metrics.h"
#include "analysis/profiles.h"
#include "base/number.h"
#include "base/text.h"
#include "view/stack_fields.h"

static const char *in_lower_case(struct table *table, const char *text)
{
	char *copy = copy_text(text);
	for (char *at = copy; *at; at++)
		*at = (char)tolower((unsigned char)*at);
	text = table_text(table, copy);
	free(copy);
	return text;
}

bool judge_kernel(const struct request *request, struct other_verdict *verdict)
{
	struct table *table = request->table;
	struct cores cores = { 0 };
	const struct core *core = cores_collect(&cores, request->selection) ? slowest_core(&cores) : NULL;
	const struct pipe_use *pipe = core ? busiest_pipe(core, NULL, NULL) : NULL;
	double limit = rules_number(request->context->rules, "limiting-pipe", "busy_pct"),
	       share = pipe ? 100 * pipe_share(core, pipe) : 0;
	/* visualize_data.bin alone has no scalar or transfer times, so idle compute units do not prove latency. */
	if (pipe && (share >= limit || busiest_pipe(core, "SCALAR", NULL))) {
		bool timed = !isnan(core->duration), bound = share >= limit || !timed;
		verdict->name = bound ? in_lower_case(table, pipe->name) : "latency";
		verdict->title = bound ? table_format(table, _("%s-BOUND"), pipe->name) : _("LATENCY-BOUND");
		verdict->duration = rounded(core->duration);
		verdict->summary = timed ? table_format(table, _("%s works %.0f%% of the slowest core's %s"),
							pipe->name, share, duration_text(table, verdict->duration)) :
					   table_format(table, _("%s has %.0f%% of the busiest core's working cycles"),
							pipe->name, share);
		verdict->rule = table_format(table,
					     timed ? _("the busiest pipe of %s%s%s limits it from %g%%") :
						     _("the busiest pipe of %s%s%s, for lack of a trace"),
					     core->run ? core->run : "", core->run ? "/" : "",
					     core->name ? core->name : _("the core"), limit);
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
			cpus < limit ? "waiting" : "busy", cpus < limit ? _("MOSTLY WAITING") : _("CPU-BUSY"),
			table_format(request->table, _("%.2f CPUs were in use"), cpus),
			table_format(request->table, _("under %g CPUs in %s would be waiting"), limit, run->name),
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
		verdict->summary = table_format(table, _("%s%s%.0f%% of the samples are in %.80s"),
						verdict->summary ? verdict->summary : "", verdict->summary ? "; " : "",
						functions.nodes.items[0].self, functions.nodes.items[0].name);
		if (text_equal(functions.nodes.items[0].name, "[unknown]"))
			notes_add(&table->notes, SEVERITY_WARNING, chosen.profile->path,
				  _("many samples have no symbol: group by module, or run perf on the machine that "
				    "recorded them"));
		call_tree_free(&functions);
	}
	records_release(chosen.records);
	selection_join(request->selection, &fork);
	if (!verdict->name)
		table_fail(table, OUTCOME_NO_DATA,
			   table->deferred_bytes ? _("The data is large, and has not been read yet.") :
						   _("There is no verdict: these host files have neither CPU times nor "
						     "samples of functions."));
	return verdict->name;
}
