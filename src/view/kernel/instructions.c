/* Where a simulated kernel's cycles go: by instruction, and by source line. */
#include <string.h>

#include "analysis/kernel/costs.h"
#include "base/path.h"
#include "base/text.h"
#include "view/drill.h"
#include "view/grouping.h"
#include "view/kernel/kernel_columns.h"
#include "view/query.h"

/* A line has only the keys up to CODE. */
enum { KERNEL, CORE, CODE, NAME, ADDRESS, PIPE, KEY_COUNT };

static const struct column keys[KEY_COUNT] = {
	[KERNEL] = KERNEL_COLUMN,
	[CORE] = CORE_COLUMN,
	[CODE] = { .id = "stack",
		   .title = N_("Stack"),
		   .help = N_("Its source lines from the innermost out, where a trace links them"),
		   .unit = UNIT_TEXT,
		   .key = true },
	[NAME] = { .id = "instr", .title = N_("Instruction"), .help = N_("Its name"), .unit = UNIT_TEXT, .key = true },
	[ADDRESS] = { .id = "addr",
		      .title = N_("Address"),
		      .help = N_("In the program"),
		      .unit = UNIT_TEXT,
		      .key = true },
	[PIPE] = PIPE_KEY_COLUMN,
};

static const struct column line_keys[] = {
	[KERNEL] = KERNEL_COLUMN,
	[CORE] = CORE_COLUMN,
	[CODE] = { .id = "code",
		   .title = N_("Line"),
		   .help = N_("path:line. An instruction counts for every line of its inline stack, so rows overlap"),
		   .unit = UNIT_PATH,
		   .key = true },
};

/* A line has only the columns before DETAIL. */
enum { CALLS, CYCLES, RUNNING, SHARE, BAR, DETAIL, CALLERS };

static const struct column columns[] = {
	[CALLS] = { .id = "calls",
		    .title = N_("Calls"),
		    .help = N_("Instructions executed"),
		    .unit = UNIT_COUNT,
		    .largest_first = true },
	[CYCLES] = { .id = "cycles",
		     .title = N_("Cycles"),
		     .help = N_("Of all executions, overlapping or not"),
		     .unit = UNIT_COUNT,
		     .largest_first = true },
	[RUNNING] = { .id = "running_us",
		      .title = N_("Running"),
		      .help = N_("The simulator's running_time, summed over the cores; it is 0 for a single execution"),
		      .unit = UNIT_TIME,
		      .largest_first = true },
	[SHARE] = { .id = "share_pct",
		    .title = N_("Share%"),
		    .help = N_("Of the cycles of all rows; for a line, of the costliest line's"),
		    .unit = UNIT_PERCENT,
		    .largest_first = true },
	[BAR] = { .id = "bar", .title = "", .help = N_("The cycles"), .unit = UNIT_BAR, .parts = { "cycles" } },
	[DETAIL] = { .id = "detail",
		     .title = N_("Detail"),
		     .help = N_("The operands of one of its executions"),
		     .unit = UNIT_TEXT },
	[CALLERS] = { .id = "code",
		      .title = N_("Called from"),
		      .help = N_("The stack of one of its instructions"),
		      .unit = UNIT_TEXT },
};

struct cost_groups {
	enum record_kind kind;
	struct text_pool *pool;
	struct grouping grouping;
	VECTOR(struct cost_total) totals; /* by row */
};

static void group_cost(void *context, const struct cost *cost)
{
	struct cost_groups *groups = context;
	struct grouping *grouping = &groups->grouping;
	bool is_instruction = groups->kind == RECORDS_INSTRUCTIONS;

	union cell values[KEY_COUNT] = {
		[KERNEL].text = cost->run,
		[CORE].text = cost->core,
		[CODE].text = cost->code,
		[NAME].text = cost->name,
		[ADDRESS].text = is_instruction ? intern_format(groups->pool, "0x%" PRIx64, cost->address) : NULL,
		[PIPE].text = cost->pipe,
	};
	if (!grouping_admits(grouping, values))
		return;

	size_t number = grouping_row(grouping, values);
	if (!groups->totals.items || number == groups->totals.count)
		VECTOR_PUSH(groups->totals, (struct cost_total){ .running = NONE });
	cost_total_add(&groups->totals.items[number], cost);

	union cell *row = grouping_cells(grouping, number);
	if (is_instruction && grouping_has_key(grouping, ADDRESS) && !row[DETAIL].text) {
		row[DETAIL].text = cost->detail;
		row[CALLERS].text = cost->code;
	}
}

static void fill_totals(const struct cost_groups *groups)
{
	double whole = whole_cycles(groups->totals.items, groups->totals.count, groups->kind);

	for (size_t i = 0; i < groups->totals.count; i++) {
		const struct cost_total *total = &groups->totals.items[i];
		union cell *row = grouping_cells(&groups->grouping, i);
		row[CALLS].integer = total->calls;
		row[CYCLES].integer = total->cycles;
		row[RUNNING].integer = total->running;
		row[SHARE].real = 100 * (double)total->cycles / whole;
	}
}

static void build_costs(const struct request *request, enum record_kind kind)
{
	struct table *table = request->table;
	struct cost_groups groups = {
		.kind = kind,
		.pool = request->context->dataset->pool,
		.grouping = grouping_start(request),
	};

	if (table->outcome == OUTCOME_DONE) {
		size_t count = visit_costs(request->selection, kind, group_cost, &groups);
		if (!count && table->outcome == OUTCOME_DONE)
			refuse_for_lack(request->selection, kind);
	}

	fill_totals(&groups);
	grouping_finish(&groups.grouping, "-cycles");
	free(groups.totals.items);
}

static void build_instructions(const struct request *request)
{
	build_costs(request, RECORDS_INSTRUCTIONS);
	request->table->when_empty = _("No instruction is linked to that. The links are in the trace.json of a "
				       "kernel built with -g.");
}

static void build_lines(const struct request *request)
{
	build_costs(request, RECORDS_SOURCE_LINES);
}

/* A group leads to its addresses, and an address to its stack. */
static bool open_instruction(struct drill *drill)
{
	drill_into_keys(drill);
	drill->next.view = &instructions_view;
	if (!list_has(query_keys(drill->from), "addr"))
		return true;

	const char *stack = table_text_at(drill->table, drill->row, "code");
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
	.key_count = KEY_COUNT,
	.default_keys = "instr,pipe,addr,kernel",
	.filters_before_grouping = true,
	.build = build_instructions,
	.open_row = open_instruction,
};

static void drop_filters_on(struct conditions *filters, const char *column)
{
	size_t kept = 0;
	for (size_t i = 0; i < filters->count; i++)
		if (!text_equal(filters->items[i].column, column))
			filters->items[kept++] = filters->items[i];

	filters->count = kept;
}

/* A group leads to its lines, and a line to its place in the source. */
static bool open_line(struct drill *drill)
{
	const char *code = table_text_at(drill->table, drill->row, "code");
	drill_into_keys(drill);
	if (!code) {
		drill->next.view = &lines_view;
		return true;
	}

	drop_filters_on(&drill->next.filters, "code");
	drill->next.view = &source_view;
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

static const struct column stack_columns[] = {
	{ .id = "code", .title = N_("Line"), .help = N_("From the innermost out"), .unit = UNIT_PATH, .key = true },
};

static void build_stack(const struct request *request)
{
	request->table->when_empty = _("Give the code of an instruction as the item.");

	const char *rest = request->query->subject.stack;
	if (!rest)
		return;

	rest += strspn(rest, "; ");
	while (*rest) {
		size_t length = strcspn(rest, ";");
		table_add_row(request->table)->text = intern_bytes(request->context->dataset->pool, rest, length);

		rest += length;
		rest += strspn(rest, "; ");
	}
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
