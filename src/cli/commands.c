#include <errno.h>
#include <math.h>
#include <unistd.h>

#include "action/check.h"
#include "action/parse.h"
#include "action/report.h"
#include "cli/cluster.h"
#include "cli/help.h"
#include "cli/manual.h"
#include "cli/output_file.h"
#include "cli/print.h"
#include "ui/loop.h"
#include "view/overview/diff.h"

static struct context open_context(const struct invocation *invocation)
{
	struct context context = invocation->context;
	context.dataset = dataset_open(&invocation->input, invocation->pool, NULL);
	return context;
}

static int run_show(struct invocation *invocation)
{
	invocation->input.single_pass = invocation->query.view->single_pass;
	struct context context = open_context(invocation);
	struct result result = query_run(&invocation->query, &context, NULL);
	enum outcome outcome = print_result(invocation, invocation->query.view, &result);
	result_free(&result);
	dataset_close(context.dataset);
	return (int)outcome;
}

static int run_check(struct invocation *invocation)
{
	struct context context = open_context(invocation);
	invocation->query.view = &validity_view;
	struct result result = query_run(&invocation->query, &context, NULL);
	if (!invocation->all)
		abridge_check(&result);
	enum outcome outcome = check_outcome(result.table, print_result(invocation, &validity_view, &result));
	result_free(&result);
	dataset_close(context.dataset);
	return (int)outcome;
}

static int write_report(const struct invocation *invocation, const struct report *report)
{
	static void (*const writers[FORMAT_COUNT])(FILE * out, const struct report *report) = {
		[FORMAT_CSV] = write_report_csv,
		[FORMAT_JSON] = write_report_json,
		[FORMAT_MARKDOWN] = write_report_markdown,
		[FORMAT_HTML] = write_report_html,
	};
	struct page page = standard_page(invocation);
	if (!writes_directory(invocation) && writers[invocation->format])
		writers[invocation->format](stdout, report);
	else if (!writes_directory(invocation))
		write_report_text(&page, report);
	else if (!save_report_tables(invocation->output, report))
		return refuse_output(invocation, error_text(errno));
	return OUTCOME_DONE;
}

static int run_report(struct invocation *invocation)
{
	struct context context = open_context(invocation);
	struct report report = { 0 };
	report_build(&report, &(struct report_request){ &context, invocation->query.scope, invocation->analysis,
							invocation->query.top, invocation->query.unfolded,
							invocation->format == FORMAT_HTML });
	enum outcome outcome = report.outcome;
	int status = outcome == OUTCOME_DONE ? write_report(invocation, &report) : (int)outcome;
	fflush(stdout);
	if (outcome != OUTCOME_DONE || invocation->format != FORMAT_JSON)
		write_notes(stderr, &report.notes);
	if (outcome != OUTCOME_DONE)
		write_message(stderr, "%s", result_problem(&report.sections.items[0].result));
	report_free(&report);
	dataset_close(context.dataset);
	return status;
}

/* Ends as check would, on what the parser has left. */
static int run_parse(struct invocation *invocation)
{
	struct dataset *dataset = dataset_open(&invocation->input, invocation->pool, NULL);
	bool any = count_unparsed(dataset, &invocation->query.scope) > 0;
	bool succeeded = !any || parse_captures(dataset, &invocation->query.scope, invocation->yes);
	dataset_close(dataset);
	puts(any ? "" : _("Nothing needs parsing.\n"));
	int status = run_check(invocation);
	return status || succeeded ? status : OUTCOME_NO_DATA;
}

static bool is_interactive(const struct invocation *invocation)
{
	return isatty(STDOUT_FILENO) && invocation->format == FORMAT_TEXT && !invocation->output;
}

static int start_explorer(const struct invocation *invocation)
{
	return explore(&(struct explore_options){ invocation->input, invocation->context, invocation->query.scope,
						  invocation->analysis, invocation->pool, glyphs_for(invocation->ascii),
						  invocation->mouse });
}

static int run_explorer(struct invocation *invocation)
{
	return is_interactive(invocation) ? start_explorer(invocation) : run_report(invocation);
}

static int judge_growth(const struct invocation *invocation, const struct table *table)
{
	enum { LIMIT_PASSED = 5 };
	double growth = diff_growth_pct(table);
	if (isnan(growth))
		write_message(stderr, _("--fail-over cannot be judged, for a side has no step times."));
	else if (growth > invocation->fail_over)
		write_message(stderr, _("The step grew by %.2f%%, which is over %g%%."), growth, invocation->fail_over);
	return isnan(growth) ? OUTCOME_NO_DATA : growth > invocation->fail_over ? LIMIT_PASSED : OUTCOME_DONE;
}

/* The first operand is the base, and the rest of the invocation is about the second. */
static int run_diff(struct invocation *invocation)
{
	struct dataset_options base = invocation->input;
	struct query *query = &invocation->query;
	int status;
	base.input.paths = invocation->operands.items;
	base.spelling = invocation->operands.items[0];
	invocation->context.base = dataset_open(&base, invocation->pool, NULL);
	*query = (struct query){ &diff_view,	      query->scope,
				 query->filters,      .base = query->scope,
				 .sort = query->sort, .unfolded = query->unfolded || query->filters.count,
				 .top = query->top };
	if (is_interactive(invocation) && isnan(invocation->fail_over) && !query->unfolded && !query->sort &&
	    !query->top && !invocation->columns) {
		status = start_explorer(invocation);
	} else {
		struct context context = open_context(invocation);
		struct result result = query_run(query, &context, NULL);
		status = (int)print_result(invocation, &diff_view, &result);
		status = status || isnan(invocation->fail_over) ? status : judge_growth(invocation, result.table);
		result_free(&result);
		dataset_close(context.dataset);
	}
	dataset_close(invocation->context.base);
	return status;
}

static int run_sql(struct invocation *invocation)
{
	invocation->query.view = &sql_view;
	invocation->query.statement = invocation->operands.items[0];
	return run_show(invocation);
}

static int run_views(struct invocation *invocation)
{
	static const struct column columns[] = { { "name", N_("View"), "", UNIT_TEXT },
						 { "help", N_("Help"), "", UNIT_TEXT } };
	struct table *table = table_new(SHAPE_FIELDS);
	table_add_columns(table, columns, COUNT_OF(columns));
	for (size_t i = 0; i < view_count; i++) {
		union cell *row = table_add_row(table);
		row[FIELD_LABEL].text = views[i]->name;
		row[FIELD_VALUE].text = _(views[i]->help);
	}
	struct result result = { table, rows_all(table) };
	if (invocation->format == FORMAT_TEXT)
		write_view_list(invocation);
	else
		print_result(invocation, &(struct view){ .name = "views", N_("Views") }, &result);
	result_free(&result);
	return OUTCOME_DONE;
}

const struct command commands[] = {
	{ NULL, "[PATH...]", N_("Explore; the same as report when standard output is not a terminal"), FOR_EXPLORE,
	  run_explorer },
	{ "report", "[PATH...]",
	  N_("The verdict, the findings, each file's shares, and the sub-analysis that the verdict calls for"),
	  FOR_REPORT, run_report },
	{ "check", "[PATH...]", N_("Whether the data is usable: kind, status, configuration, missing files, next step"),
	  FOR_CHECK, run_check },
	{ "show", "VIEW [PATH...]", N_("One view as a table"), FOR_SHOW, run_show },
	{ "diff", "BASE NEW", N_("What changed, per step and rank: in the explorer, or as a table"), FOR_DIFF,
	  run_diff },
	{ "sql", "QUERY [PATH...]", N_("The rows of one SELECT, in which each view is a table with _ for -"), FOR_SQL,
	  run_sql },
	{ "parse", "[PATH...]",
	  N_("Show the vendor's command for each unparsed capture, ask, run it, and check the result"), FOR_PARSE,
	  run_parse },
	{ "digest", "[PATH...] -o FILE", N_("Reduce captures to a small file, NAME.npuscope, that opens like them"),
	  FOR_DIGEST, run_digest },
	{ "gather", "-w NODES PATH... -o DIR",
	  N_("Run digest on every host through ClusterShell, and fetch the results"), FOR_GATHER, run_gather },
	{ "views", "", N_("The names of the views"), FOR_VIEWS, run_views },
	{ "help", "[TOPIC]",
	  N_("The manual, or its part on a command, option, view, finding or section; or the page formats, analyses or "
	     "internals"),
	  FOR_HELP, run_help },
};

const size_t command_count = COUNT_OF(commands);
