/* The table of commands, and what each of them does. */
#include <errno.h>
#include <math.h>
#include <string.h>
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

/* The exit status of a diff whose step grew by more than --fail-over. */
enum { EXIT_LIMIT_PASSED = 5 };

/* The caller closes the dataset. */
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

	enum outcome printed = print_result(invocation, &validity_view, &result);
	enum outcome outcome = check_outcome(result.table, printed);

	result_free(&result);
	dataset_close(context.dataset);
	return (int)outcome;
}

static int write_report(const struct invocation *invocation, const struct report *report)
{
	if (writes_directory(invocation)) {
		if (!save_report_tables(invocation->output, report))
			return refuse_output(invocation, error_text(errno));
		return OUTCOME_DONE;
	}

	struct page page = standard_page(invocation);
	switch (invocation->format) {
	case FORMAT_CSV:
		write_report_csv(stdout, report);
		break;
	case FORMAT_JSON:
		write_report_json(stdout, report);
		break;

	case FORMAT_MARKDOWN:
		write_report_markdown(stdout, report);
		break;
	case FORMAT_HTML:
		write_report_html(stdout, report);
		break;
	default:
		write_report_text(&page, report);
	}
	return OUTCOME_DONE;
}

static int run_report(struct invocation *invocation)
{
	struct context context = open_context(invocation);
	struct report_request request = {
		.context = &context,
		.scope = invocation->query.scope,
		.analysis = invocation->analysis,
		.top = invocation->query.top,
		.unfolded = invocation->query.unfolded,
		.illustrated = invocation->format == FORMAT_HTML,
	};
	struct report report = { 0 };
	report_build(&report, &request);

	bool failed = report.outcome != OUTCOME_DONE;
	int status = failed ? (int)report.outcome : write_report(invocation, &report);
	fflush(stdout);

	/* A report in JSON has its notes inside. */
	if (failed || invocation->format != FORMAT_JSON)
		write_notes(stderr, &report.notes);
	if (failed)
		write_message(stderr, "%s", result_problem(report_verdict(&report)));

	report_free(&report);
	dataset_close(context.dataset);
	return status;
}

/* Ends as check would, on what the parser has left. */
static int run_parse(struct invocation *invocation)
{
	const struct scope *scope = &invocation->query.scope;
	struct dataset *dataset = dataset_open(&invocation->input, invocation->pool, NULL);
	bool any_unparsed = count_unparsed(dataset, scope) > 0;
	struct parsing parsing = { 0 };
	if (any_unparsed)
		parsing = parse_captures(dataset, scope, invocation->yes);
	dataset_close(dataset);

	parsing_redirect_input(&parsing, &invocation->input, invocation->pool);
	free(parsing.paths.items);
	puts(any_unparsed ? "" : _("Nothing needs parsing.\n"));

	int status = run_check(invocation);
	if (status == OUTCOME_DONE && parsing.failed)
		return OUTCOME_NO_DATA;
	return status;
}

static bool is_interactive(const struct invocation *invocation)
{
	return isatty(STDOUT_FILENO) && invocation->format == FORMAT_TEXT && !invocation->output;
}

static int start_explorer(const struct invocation *invocation)
{
	struct explore_options settings = {
		.input = invocation->input,
		.context = invocation->context,
		.scope = invocation->query.scope,
		.analysis = invocation->analysis,
		.pool = invocation->pool,
		.glyphs = glyphs_for(invocation->ascii),
		.mouse = invocation->mouse,
	};
	return explore(&settings);
}

static int run_explorer(struct invocation *invocation)
{
	return is_interactive(invocation) ? start_explorer(invocation) : run_report(invocation);
}

static int judge_growth(const struct invocation *invocation, const struct table *table)
{
	if (comparison_of(table)->unrelated && !invocation->input.force) {
		write_message(stderr,
			      _("--fail-over does not judge runs that look unrelated, unless --force is given."));
		return OUTCOME_NO_DATA;
	}

	const char *gate = invocation->gate ? invocation->gate : "step";
	const char *equals = strchr(gate, '=');
	const char *section = intern_bytes(invocation->pool, gate, strcspn(gate, "="));
	double growth = diff_growth_pct(table, section, equals ? equals + 1 : NULL);

	if (isnan(growth) && invocation->gate)
		write_message(stderr, _("--fail-over cannot be judged, for the comparison has no figure for %s."),
			      gate);
	else if (isnan(growth))
		write_message(stderr, _("--fail-over cannot be judged, for a side has no step times."));
	else if (growth <= invocation->fail_over)
		return OUTCOME_DONE;
	else if (isinf(growth))
		write_message(stderr, _("%s is new."), gate);
	else
		write_message(stderr, _("%s grew by %.2f%%, which is over %g%%."),
			      invocation->gate ? gate : _("The step"), growth, invocation->fail_over);

	return isnan(growth) ? OUTCOME_NO_DATA : EXIT_LIMIT_PASSED;
}

static int print_diff(const struct invocation *invocation)
{
	struct context context = open_context(invocation);
	struct result result = query_run(&invocation->query, &context, NULL);

	int status = (int)print_result(invocation, &diff_view, &result);
	if (status == OUTCOME_DONE && !isnan(invocation->fail_over))
		status = judge_growth(invocation, result.table);

	result_free(&result);
	dataset_close(context.dataset);
	return status;
}

/* Whether an option was given that only a printed diff obeys. */
static bool asks_for_table(const struct invocation *invocation)
{
	const struct query *query = &invocation->query;
	bool arranges = query->unfolded || query->sort || query->top || query->group_by || invocation->columns;
	return arranges || !isnan(invocation->fail_over);
}

/* The first operand is the base, and the rest of the invocation is about the second. */
static int run_diff(struct invocation *invocation)
{
	if (invocation->gate && isnan(invocation->fail_over)) {
		write_message(stderr, _("--gate needs --fail-over."));
		return OUTCOME_USAGE;
	}

	struct dataset_options base = invocation->input;
	base.input.paths = invocation->operands.items;
	base.spelling = invocation->operands.items[0];
	invocation->context.base = dataset_open(&base, invocation->pool, NULL);

	struct query given = invocation->query;
	invocation->query = (struct query){
		.view = &diff_view,
		.scope = given.scope,
		.filters = given.filters,
		.group_by = given.group_by,
		.base = given.scope,
		.sort = given.sort,
		.unfolded = given.unfolded || given.filters.count,
		.top = given.top,
	};

	bool explores = is_interactive(invocation) && !asks_for_table(invocation);
	int status = explores ? start_explorer(invocation) : print_diff(invocation);
	dataset_close(invocation->context.base);
	return status;
}

static int run_sql(struct invocation *invocation)
{
	invocation->query.view = &sql_view;
	invocation->query.statement = invocation->operands.items[0];
	return run_show(invocation);
}

static int run_what_if(struct invocation *invocation)
{
	invocation->query.view = &what_if_view;
	return run_show(invocation);
}

static int run_views(struct invocation *invocation)
{
	static const struct view list_view = { .name = "views", .title = N_("Views") };
	static const struct column columns[] = {
		{ .id = "name", .title = N_("View"), .help = "", .unit = UNIT_TEXT },
		{ .id = "help", .title = N_("Help"), .help = "", .unit = UNIT_TEXT },
	};

	if (invocation->format == FORMAT_TEXT) {
		write_view_list(invocation);
		return OUTCOME_DONE;
	}

	struct table *table = table_new(SHAPE_FIELDS);
	table_add_columns(table, columns, COUNT_OF(columns));
	for (size_t i = 0; i < view_count; i++) {
		union cell *row = table_add_row(table);
		row[FIELD_LABEL].text = views[i]->name;
		row[FIELD_VALUE].text = _(views[i]->help);
	}

	struct result result = { .table = table, .rows = rows_all(table) };
	print_result(invocation, &list_view, &result);
	result_free(&result);
	return OUTCOME_DONE;
}

const struct command commands[] = {
	{
		.operands = "[PATH...]",
		.help = N_("Explore; the same as report when standard output is not a terminal"),
		.bit = FOR_EXPLORE,
		.run = run_explorer,
	},
	{
		.name = "report",
		.operands = "[PATH...]",
		.help = N_("The verdict, the findings, each file's shares, and the sub-analysis that the verdict calls "
			   "for"),
		.bit = FOR_REPORT,
		.run = run_report,
	},
	{
		.name = "check",
		.operands = "[PATH...]",
		.help = N_("Whether the data is usable: kind, status, configuration, missing files, next step"),
		.bit = FOR_CHECK,
		.run = run_check,
	},
	{
		.name = "show",
		.operands = "VIEW [PATH...]",
		.help = N_("One view as a table"),
		.bit = FOR_SHOW,
		.run = run_show,
	},
	{
		.name = "what-if",
		.operands = "[PATH...]",
		.help = N_("The step that each --change would give; without any, the usual changes, best first"),
		.bit = FOR_WHAT_IF,
		.run = run_what_if,
	},
	{
		.name = "diff",
		.operands = "BASE NEW",
		.help = N_("What changed, per step and rank: in the explorer, or as a table"),
		.bit = FOR_DIFF,
		.run = run_diff,
	},
	{
		.name = "sql",
		.operands = "QUERY [PATH...]",
		.help = N_("The rows of one SELECT, in which each view is a table with _ for -"),
		.bit = FOR_SQL,
		.run = run_sql,
	},
	{
		.name = "parse",
		.operands = "[PATH...]",
		.help = N_("Show the vendor's command for each unparsed capture, ask, run it, and check the result"),
		.bit = FOR_PARSE,
		.run = run_parse,
	},
	{
		.name = "digest",
		.operands = "[PATH...] -o FILE",
		.help = N_("Reduce captures to a small file, NAME.npuscope, that opens like them"),
		.bit = FOR_DIGEST,
		.run = run_digest,
	},
	{
		.name = "gather",
		.operands = "-w NODES PATH... -o DIR",
		.help = N_("Run digest on every host through ClusterShell, and fetch the results"),
		.bit = FOR_GATHER,
		.run = run_gather,
	},
	{
		.name = "views",
		.operands = "",
		.help = N_("The names of the views"),
		.bit = FOR_VIEWS,
		.run = run_views,
	},
	{
		.name = "help",
		.operands = "[TOPIC]",
		.help = N_("The manual, or its part on a command, option, view, finding or section; or the page "
			   "capturing, views, formats, analyses or internals"),
		.bit = FOR_HELP,
		.run = run_help,
	},
};

const size_t command_count = COUNT_OF(commands);
