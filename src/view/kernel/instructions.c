/* Where a simulated kernel's cycles go: by instruction, and by source line. */
#include <string.h>

#include "analysis/kernel/cores.h"
#include "base/path.h"
#include "base/text.h"
#include "records/opprof.h"
#include "view/drill.h"
#include "view/grouping.h"
#include "view/kernel/kernel_columns.h"
#include "view/query.h"

enum { KERNEL, CORE, CODE, NAME, ADDRESS, PIPE, KEYS };

static const struct column keys[] = {
	KERNEL_COLUMN,
	CORE_COLUMN,
	{ "stack", N_("Stack"), N_("Its source lines from the innermost out, where a trace links them"), UNIT_TEXT,
	  .key = true },
	{ "instr", N_("Instruction"), N_("Its name"), UNIT_TEXT, .key = true },
	{ "addr", N_("Address"), N_("In the program"), UNIT_TEXT, .key = true },
	PIPE_KEY_COLUMN,
};

static const struct column line_keys[] = {
	KERNEL_COLUMN,
	CORE_COLUMN,
	{ "code", N_("Line"),
	  N_("path:line. An instruction counts for every line of its inline stack, so rows overlap"), UNIT_PATH,
	  .key = true },
};

enum { CALLS, CYCLES, RUNNING, SHARE, BAR, DETAIL, CALLERS };

static const struct column columns[] = {
	[CALLS] = { "calls", N_("Calls"), N_("Instructions executed"), UNIT_COUNT, .largest_first = true },
	[CYCLES] = { "cycles", N_("Cycles"), N_("Of all executions, overlapping or not"), UNIT_COUNT,
		     .largest_first = true },
	[RUNNING] = { "running_us", N_("Running"),
		      N_("The simulator's running_time, summed over the cores; it is 0 for a single execution"),
		      UNIT_TIME, .largest_first = true },
	[SHARE] = { "share_pct", N_("Share%"), N_("Of the cycles of all rows; for a line, of the costliest line's"),
		    UNIT_PERCENT, .largest_first = true },
	[BAR] = { "bar", "", N_("The cycles"), UNIT_BAR, .parts = { "cycles" } },
	[DETAIL] = { "detail", N_("Detail"), N_("The operands of one of its executions"), UNIT_TEXT },
	[CALLERS] = { "code", N_("Called from"), N_("The stack of one of its instructions"), UNIT_TEXT },
};

struct run {
	const struct request *request;
	struct grouping grouping;
	bool lines;
};

struct stacks {
	struct dictionary addresses;
	VECTOR(const char *) texts;
};

/* Only a kernel built with -g has any, and then it has lines too; so no trace is read in vain. */
static struct stacks read_stacks(const struct selection *selection, const struct capture *capture)
{
	struct stacks stacks = { 0 };
	struct records *lines = selection_read(selection, capture, RECORDS_SOURCE_LINES);
	struct records *pipeline =
		lines && costs_in(lines).count ? selection_read(selection, capture, RECORDS_PIPELINE) : NULL;
	for (size_t i = 0; pipeline && i < pipe_events_in(pipeline).count; i++) {
		const struct pipe_event *event = &pipe_events_in(pipeline).items[i];
		if (event->code &&
		    dictionary_add_new(&stacks.addresses, (int64_t[]){ (intptr_t)event->run, event->address },
				       2 * sizeof(int64_t)))
			VECTOR_PUSH(stacks.texts, event->code);
	}
	records_release(lines);
	records_release(pipeline);
	return stacks;
}

static void add_costs(void *context, const struct capture *capture, const struct records *records)
{
	struct run *run = context;
	const struct selection *selection = run->request->selection;
	struct stacks stacks = run->lines ? (struct stacks){ 0 } : read_stacks(selection, capture);
	const char *launch = NULL, *kernel = NULL;
	EACH(cost, costs_in(records)) {
		size_t stack = dictionary_find(&stacks.addresses, (int64_t[]){ (intptr_t)cost->run, cost->address },
					       2 * sizeof(int64_t));
		const char *code = stack < stacks.texts.count ? stacks.texts.items[stack] : cost->code;
		kernel = cost->run == launch ? kernel : run_name(selection, capture, launch = cost->run);
		union cell values[KEYS] = {
			{ kernel },
			{ cost->core },
			{ code },
			{ cost->name },
			{ run->lines ? NULL : intern_format(selection->dataset->pool, "0x%" PRIx64, cost->address) },
			{ cost->pipe }
		};
		if (!grouping_admits(&run->grouping, values))
			continue;
		union cell *row = grouping_cells(&run->grouping, grouping_row(&run->grouping, values));
		row[CALLS].integer = MAX(row[CALLS].integer, 0) + cost->calls;
		row[CYCLES].integer = MAX(row[CYCLES].integer, 0) + cost->cycles;
		row[RUNNING].integer =
			cost->running == NONE ? row[RUNNING].integer : MAX(row[RUNNING].integer, 0) + cost->running;
		if (!run->lines && run->grouping.places[ADDRESS] != NO_COLUMN && !row[DETAIL].text) {
			row[DETAIL].text = cost->detail;
			row[CALLERS].text = code;
		}
	}
	dictionary_free(&stacks.addresses);
	free(stacks.texts.items);
}

static void build_costs(const struct request *request, enum record_kind kind)
{
	struct table *table = request->table;
	struct run run = { .request = request,
			   .grouping = grouping_start(request),
			   .lines = kind == RECORDS_SOURCE_LINES };
	bool any = false;
	if (table->outcome == OUTCOME_DONE && selection_visit(request->selection, kind, add_costs, &run))
		EACH(capture, request->selection->captures) {
			struct records *records = selection_read(request->selection, *capture, kind);
			any |= records && costs_in(records).count;
			records_release(records);
		}
	if (!any && table->outcome == OUTCOME_DONE)
		refuse_for_lack(table, kind);
	double whole = 0;
	for (size_t row = 0; row < table->row_count; row++) {
		double cycles = (double)grouping_cells(&run.grouping, row)[CYCLES].integer;
		whole = run.lines ? MAX(whole, cycles) : whole + cycles;
	}
	for (size_t row = 0; row < table->row_count; row++)
		grouping_cells(&run.grouping, row)[SHARE].real =
			100 * (double)grouping_cells(&run.grouping, row)[CYCLES].integer / whole;
	table->when_empty = run.lines ? NULL :
					_("No instruction is linked to that. The links are in the trace.json of a "
					  "kernel built with -g.");
	grouping_finish(&run.grouping, "-cycles");
}

static void build_instructions(const struct request *request)
{
	build_costs(request, RECORDS_INSTRUCTIONS);
}

static void build_lines(const struct request *request)
{
	build_costs(request, RECORDS_SOURCE_LINES);
}

/* From a group to its addresses, and from an address to its line. */
static bool open_instruction(struct drill *drill)
{
	const char *stack = table_text_at(drill->table, drill->row, "code");
	drill_into_keys(drill);
	drill->next.view = &instructions_view;
	if (!list_has(query_keys(drill->from), "addr"))
		return true;
	drill->next = (struct query){
		.view = &stack_view,
		.scope = drill->next.scope,
		.subject = { .kind = SUBJECT_STACK, .stack = stack },
	};
	drill->label = table_text_at(drill->table, drill->row, "addr");
	return stack != NULL;
}

const struct view instructions_view = {
	.name = "instructions",
	.title = N_("Instructions"),
	.help = N_("A simulated kernel's instructions over all cores, most cycles first"),
	.needs = RECORDS_INSTRUCTIONS,
	.columns = columns,
	.column_count = COUNT_OF(columns),
	.lead = "cycles share_pct calls running_us detail code",
	.keys = keys,
	.key_count = KEYS,
	.default_keys = "instr,pipe,addr,kernel",
	.filters_before_grouping = true,
	.build = build_instructions,
	.open_row = open_instruction,
};

static bool open_line(struct drill *drill)
{
	const char *code = table_text_at(drill->table, drill->row, "code");
	drill_into_keys(drill);
	drill->next.view = code ? &source_view : &lines_view;
	if (!code)
		return true;
	size_t kept = 0;
	for (size_t i = 0; i < drill->next.filters.count; i++)
		if (!text_equal(drill->next.filters.items[i].column, "code"))
			drill->next.filters.items[kept++] = drill->next.filters.items[i];
	drill->next.filters.count = kept;
	drill->next.subject = parse_source_line_subject(code, drill->pool);
	drill->label = path_name(code);
	return true;
}

const struct view lines_view = {
	.name = "lines",
	.title = N_("Lines"),
	.help = N_("A simulated kernel's source lines, most cycles first; it must be built with -g"),
	.needs = RECORDS_SOURCE_LINES,
	.columns = columns,
	.column_count = DETAIL,
	.lead = "cycles calls running_us bar",
	.keys = line_keys,
	.key_count = COUNT_OF(line_keys),
	.default_keys = "code,kernel",
	.filters_before_grouping = true,
	.build = build_lines,
	.open_row = open_line,
};

static const struct column stack_columns[] = { { "code", N_("Line"), N_("From the innermost out"), UNIT_PATH,
						 .key = true } };

static void build_stack(const struct request *request)
{
	for (const char *at = request->query->subject.stack; at && *(at += strspn(at, "; ")); at += strcspn(at, ";"))
		table_add_row(request->table)->text =
			intern_bytes(request->context->dataset->pool, at, strcspn(at, ";"));
	request->table->when_empty = _("Give the code of an instruction as the item.");
}

const struct view stack_view = {
	.name = "stack",
	.title = N_("Call stack"),
	.help = N_("The lines of an instruction's stack, which is the item"),
	.needs = RECORDS_INSTRUCTIONS,
	.columns = stack_columns,
	.column_count = COUNT_OF(stack_columns),
	.build = build_stack,
	.open_row = open_line,
	.parse_subject = parse_stack_subject,
};
