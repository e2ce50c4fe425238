#include "cli/options.h"

#include <string.h>

#include "base/ascii.h"
#include "base/embedded.h"
#include "base/number.h"
#include "base/text.h"
#include "view/topics.h"

static const char *take_flag(struct invocation *invocation, void *field, const char *value)
{
	(void)invocation, (void)value;
	*(bool *)field = true;
	return NULL;
}

static const char *take_text(struct invocation *invocation, void *field, const char *value)
{
	*(const char **)field = intern(invocation->pool, value);
	return value[strspn(value, ", ")] ? NULL : _("some text");
}

/* Given twice, the lists add up. */
static const char *take_list(struct invocation *invocation, void *field, const char *value)
{
	const char **list = field;
	*list = *list ? intern_format(invocation->pool, "%s,%s", *list, value) : intern(invocation->pool, value);
	return number_list_valid(value) ? NULL : _("a list such as 0,2,8-15");
}

static const char *take_count(struct invocation *invocation, void *field, const char *value)
{
	(void)invocation;
	int64_t *count = field;
	return parse_integer(value, count) && *count > 0 && *count <= INT32_MAX ? NULL : _("a whole number from 1");
}

static const char *take_size(struct invocation *invocation, void *field, const char *value)
{
	static const char units[] = "KMGT";
	size_t length = strspn(value, "0123456789.");
	const char *unit = value[length] ? strchr(units, ascii_upper((unsigned char)value[length])) : NULL;
	int64_t thousandths, *bytes = field;
	if (unit && (!value[length + 1] || list_has("B b iB", value + length + 1)) &&
	    parse_fixed(intern_bytes(invocation->pool, value, length), 3, &thousandths) && thousandths < INT32_MAX)
		*bytes = scale_rounded(thousandths, KIB << 10 * (unit - units), 1000);
	else
		*bytes = 0;
	return *bytes >= KIB ? NULL : _("a size such as 512M or 8G");
}

static const char *take_percent(struct invocation *invocation, void *field, const char *value)
{
	(void)invocation;
	int64_t *hundredths = field;
	return parse_fixed(value, 2, hundredths) && *hundredths >= 0 && *hundredths <= WHOLE ?
		       NULL :
		       _("a percentage from 0 to 100");
}

static const char *take_real(struct invocation *invocation, void *field, const char *value)
{
	(void)invocation;
	int64_t millionths;
	if (!parse_fixed(value, 6, &millionths) || millionths < 0)
		return _("a number from 0");
	*(double *)field = (double)millionths / 1e6;
	return NULL;
}

static const char *take_window(struct invocation *invocation, void *field, const char *value)
{
	take_text(invocation, field, value);
	return parse_window(value, &(struct interval){ 0 }) ? NULL : _("microseconds such as 1500-2750.5");
}

static const char *take_phase(struct invocation *invocation, void *field, const char *value)
{
	take_text(invocation, field, value);
	return list_has("prefill decode", value) ? NULL : _("prefill or decode");
}

static const char *take_language(struct invocation *invocation, void *field, const char *value)
{
	take_text(invocation, field, value);
	return list_has("en zh zh_CN zh-CN", value) ? NULL : _("en or zh");
}

static const char *take_demo(struct invocation *invocation, void *field, const char *value)
{
	static const char *const recipes[][2] = { { "training", embedded_demo_training_json },
						  { "inference", embedded_demo_inference_json },
						  { "simulator", embedded_demo_simulator_json },
						  { "board", embedded_demo_board_json },
						  { "graph", embedded_demo_graph_json } };
	invocation->input.spelling = value ? intern_format(invocation->pool, "--demo=%s", value) : "--demo";
	for (size_t i = 0; i < COUNT_OF(recipes); i++)
		if (!value || text_equal(value, recipes[i][0])) {
			*(const char **)field = recipes[i][1];
			return NULL;
		}
	return _("training, inference, graph, simulator or board");
}

static const char *take_format(struct invocation *invocation, void *field, const char *value)
{
	static const char *const names[FORMAT_COUNT] = { "text", "csv", "json", "trace", "markdown", "html" };
	(void)invocation;
	enum format *format = field;
	for (*format = 0; *format < FORMAT_COUNT; (*format)++)
		if (text_equal(names[*format], value))
			return NULL;
	return _("text, csv, json, markdown, html or trace");
}

static const char *take_analysis(struct invocation *invocation, void *field, const char *value)
{
	take_text(invocation, field, value);
	return topic_named(value) || text_equal(value, "all") ?
		       NULL :
		       _("computing, communication, hostbound, inference, memory, kernel, cpu or all");
}

static const char *take_filter(struct invocation *invocation, void *field, const char *value)
{
	struct condition condition;
	if (!condition_parse(&condition, value, invocation->pool))
		return _("a column, one of = != < <= > >= ~ |= and a value");
	return conditions_add(field, condition) ? NULL : _("at most 24 filters");
}

static const char *take_chip(struct invocation *invocation, void *field, const char *value)
{
	if (chip_parse(field, value))
		return NULL;
	struct buffer names = { 0 };
	add_chip_names(&names);
	const char *wanted = intern_format(invocation->pool, _("%s, or CORESxMHZ[,GBPS] such as 20x1650"), names.bytes);
	buffer_free(&names);
	return wanted;
}

#define AT(field) offsetof(struct invocation, field)

enum {
	FOR_READERS = FOR_ALL & ~(FOR_VIEWS | FOR_HELP),
	FOR_CLUSTER = FOR_DIGEST | FOR_GATHER,
	FOR_INPUT = FOR_READERS & ~FOR_CLUSTER,
	FOR_TABLES = FOR_SHOW | FOR_CHECK | FOR_DIFF | FOR_SQL,
	FOR_REPORTS = FOR_EXPLORE | FOR_REPORT
};

const struct option options[] = {
	{ "format", "FORMAT",
	  N_("text (the default), csv, json, markdown or html; for show kernels also trace, which Perfetto opens"),
	  FOR_ALL & ~(FOR_PARSE | FOR_CLUSTER | FOR_HELP), take_format, AT(format),
	  "text csv json markdown html trace" },
	{ "output", "FILE",
	  N_("Or -o: write there, whole or not at all. For a report as CSV, a name without .csv is a directory, with a "
	     "file for each table"),
	  FOR_TABLES | FOR_REPORTS | FOR_CLUSTER, take_text, AT(output) },
	{ "capture", "TEXT", N_("Only captures whose path below the input contains TEXT"), FOR_READERS, take_text,
	  AT(query.scope.capture) },
	{ "rank", "LIST", N_("Only these ranks, such as 0,2,8-15"), FOR_READERS, take_list, AT(query.scope.ranks) },
	{ "device", "LIST", N_("Only these devices"), FOR_INPUT, take_list, AT(query.scope.devices) },
	{ "step", "LIST", N_("Only these steps"), FOR_INPUT, take_list, AT(query.scope.steps) },
	{ "phase", "PHASE", N_("Only the prefill or the decode iterations of a serving job"), FOR_INPUT, take_phase,
	  AT(query.scope.phase), "prefill decode" },
	{ "iteration-marker", "NAME",
	  N_("The name or type of the kernel that starts an iteration, where no steps are marked"), FOR_READERS,
	  take_text, AT(input.iteration_marker), .lasting = true },
	{ "time", "FROM-TO",
	  N_("In views of kernels and gaps, only those that start then: microseconds from the rank's first task"),
	  FOR_SHOW, take_window, AT(query.scope.window) },
	{ "group-by", "KEYS", N_("Group a view by these keys, such as type,shapes"), FOR_SHOW, take_text,
	  AT(query.group_by) },
	{ "filter", "COLUMN=VALUE",
	  N_("Only rows that pass; also != < <= > >=, ~ (contains) and |= (one of a|b). May be repeated"), FOR_TABLES,
	  take_filter, AT(query.filters) },
	{ "sort", "[-]COLUMN", N_("Order the rows; largest first with the minus"), FOR_TABLES, take_text,
	  AT(query.sort) },
	{ "top", "N", N_("Only the first N rows; in a report, of each list"), FOR_TABLES | FOR_REPORTS, take_count,
	  AT(top) },
	{ "columns", "LIST", N_("Only these columns, in this order; or all"), FOR_TABLES, take_text, AT(columns) },
	{ "item", "ID", N_("Which one, for a view of one thing"), FOR_SHOW, take_text, AT(item) },
	{ "analysis", "NAME",
	  N_("computing, communication, hostbound, inference, memory, kernel, cpu or all, whatever the verdict"),
	  FOR_REPORTS, take_analysis, AT(analysis),
	  "computing communication hostbound inference memory kernel cpu all" },
	{ "all", NULL,
	  N_("Also small findings and changes; in check, every capture and not only the lowest rank and the faulty"),
	  FOR_TABLES | FOR_REPORT, take_flag, AT(all) },
	{ "fail-over", "PCT", N_("Diff: exit with 5 if the step grew by more"), FOR_DIFF, take_real, AT(fail_over) },
	{ "yes", NULL, N_("Parse: do not ask first"), FOR_PARSE, take_flag, AT(yes) },
	{ "force", NULL, N_("Analyse, or parse, invalid captures all the same"), FOR_INPUT, take_flag, AT(input.force),
	  .lasting = true },
	{ "free-limit", "PCT", N_("Host-bound above this share of free time (20)"), FOR_INPUT, take_percent,
	  AT(context.limits.of[PART_FREE]) },
	{ "computing-limit", "PCT", N_("Compute-bound above this share of computing (85)"), FOR_INPUT, take_percent,
	  AT(context.limits.of[PART_COMPUTING]) },
	{ "communication-limit", "PCT", N_("Communication-bound above this exposed share (10)"), FOR_INPUT,
	  take_percent, AT(context.limits.of[PART_COMMUNICATION]) },
	{ "speed-threshold", "SD", N_("Standard deviations from the mean that make a card slow or fast (0.2)"),
	  FOR_INPUT, take_real, AT(context.speed_threshold) },
	{ "rules", "FILE", N_("Change the findings' thresholds and advice; see npuscope-analyses(7)"), FOR_INPUT,
	  take_text, AT(rules), .lasting = true },
	{ "chip", "CHIP", N_("The chip whose peak MFU is a share of: a name such as 910B2, or CORESxMHZ[,GBPS]"),
	  FOR_INPUT, take_chip, AT(context.chip), .lasting = true },
	{ "source-dir", "DIR", N_("Where a simulated kernel's source files are now"), FOR_INPUT, take_text,
	  AT(context.source_directory), .lasting = true },
	{ "encoding", "NAME", N_("The encoding of CSV and other text files, as iconv names it (UTF-8)"), FOR_READERS,
	  take_text, AT(input.input.encoding), .lasting = true },
	{ "jobs", "N", N_("Threads for reading (one per core, at most 16)"), FOR_READERS, take_count, AT(jobs) },
	{ "memory-limit", "SIZE",
	  N_("Keep at most so much of the rows read, such as 512M or 8G (a quarter of the memory available)"),
	  FOR_READERS, take_size, AT(memory_limit) },
	{ "nodes", "NODES", N_("Or -w. Gather: the hosts, as ClusterShell writes them: node[01-16] or @group"),
	  FOR_GATHER, take_text, AT(nodes) },
	{ "timeout", "SECONDS", N_("Gather: how long a host may take (1800)"), FOR_GATHER, take_count, AT(timeout) },
	{ "program", "PATH",
	  N_("Gather: npuscope on the hosts (this one's path if they have it, else found in their PATH)"), FOR_GATHER,
	  take_text, AT(program) },
	{ "width", "N", N_("Fit text to N columns (the terminal's width, or COLUMNS)"), FOR_ALL, take_count,
	  AT(width) },
	{ "lang", "LANGUAGE", N_("en, or zh for Simplified Chinese (by the locale). CSV and JSON stay English"),
	  FOR_ALL, take_language, AT(language), "zh en" },
	{ "ascii", NULL, N_("Draw with ASCII only"), FOR_ALL, take_flag, AT(ascii) },
	{ "mouse", NULL, N_("Let the explorer use the mouse, which stops the terminal's own selection"), FOR_EXPLORE,
	  take_flag, AT(mouse) },
	{ "demo", "[KIND]",
	  N_("Use made-up data in place of PATH: 8 training ranks, or --demo=inference, graph, simulator or board"),
	  (FOR_INPUT & ~FOR_DIFF) | FOR_DIGEST, take_demo, AT(demo), "training inference graph simulator board",
	  .optional = true },
	{ "help", NULL, N_("Print this summary"), FOR_ALL, take_flag, AT(help) },
	{ "version", NULL, N_("Print the version"), FOR_ALL, take_flag, AT(version) },
};

const size_t option_count = COUNT_OF(options);
_Static_assert(COUNT_OF(options) <= 64, "the parser has a bit for each");
