/* Which pipe of a simulated kernel waits for which. */
#include "analysis/kernel/stalls.h"

#include "view/kernel/kernel_columns.h"
#include "view/view.h"
#include "wording/cores.h"

enum { WAITER, SETTER, CALLS, CYCLES, CODE, ADDRESS, FLAG, SET_ADDRESS, SET_CODE, RUNNING, CORES, KERNEL, BAR };

static const struct column columns[] = {
	[WAITER] = { .id = "waiter", .title = N_("Waiter"), .help = N_("The pipe that waits"), .unit = UNIT_TEXT },
	[SETTER] = { .id = "setter",
		     .title = N_("Waits for"),
		     .help = N_("The pipe that sets the flag"),
		     .unit = UNIT_TEXT },
	[CALLS] = { .id = "calls",
		    .title = N_("Waits"),
		    .help = N_("Executions of the WAIT_FLAG"),
		    .unit = UNIT_COUNT,
		    .largest_first = true },
	[CYCLES] = { .id = "cycles",
		     .title = N_("Cycles"),
		     .help = N_("Of all executions, overlapping or not"),
		     .unit = UNIT_COUNT,
		     .largest_first = true },
	[CODE] = { .id = "code",
		   .title = N_("Line"),
		   .help = N_("The wait's innermost line outside the toolkit, if the kernel was built with -g"),
		   .unit = UNIT_PATH },
	[ADDRESS] = { .id = "addr",
		      .title = N_("Address"),
		      .help = N_("In the program"),
		      .unit = UNIT_TEXT,
		      .key = true },
	[FLAG] = { .id = "flag", .title = N_("Flag"), .help = N_("Its id in one execution"), .unit = UNIT_NUMERAL },
	[SET_ADDRESS] = { .id = "set_addr",
			  .title = N_("Set at"),
			  .help = N_("The SET_FLAG between the same pipes that fits best by count, flag and address"),
			  .unit = UNIT_TEXT },
	[SET_CODE] = { .id = "set_code", .title = N_("Set on line"), .help = N_("That one's line"), .unit = UNIT_PATH },
	[RUNNING] = { .id = "running_us",
		      .title = N_("Running"),
		      .help = N_("The simulator's running_time, summed over the cores; it is 0 for a single execution"),
		      .unit = UNIT_TIME,
		      .largest_first = true },
	[CORES] = { .id = "cores",
		    .title = NC_("count", "Cores"),
		    .help = N_("How many cores wait there"),
		    .unit = UNIT_COUNT,
		    .largest_first = true },
	[KERNEL] = KERNEL_COLUMN,
	[BAR] = { .id = "bar", .title = "", .help = N_("The cycles"), .unit = UNIT_BAR, .parts = { "cycles" } },
};

static const char *address_text(struct table *table, int64_t address)
{
	return address == NONE ? NULL : table_format(table, "0x%" PRIx64, address);
}

static void add_stall(struct table *table, const struct stall *stall, struct text_pool *pool)
{
	union cell *row = table_add_row(table);
	row[WAITER].text = stall->waiter;
	row[SETTER].text = stall->setter;
	row[CALLS].integer = stall->calls;
	row[CYCLES].integer = stall->cycles;
	row[RUNNING].integer = stall->running;
	row[CORES].integer = stall->cores;
	row[KERNEL].text = stall->launch;

	row[CODE].text = own_line_of_stack(stall->stack, pool);
	row[ADDRESS].text = address_text(table, stall->address);
	row[FLAG].text = stall->flag;
	row[SET_ADDRESS].text = address_text(table, stall->set_address);
	row[SET_CODE].text = own_line_of_stack(stall->set_stack, pool);
}

static void add_stalls(const struct request *request, const struct core *core)
{
	bool simulated;
	stall_list stalls = stalls_of(request->selection, core, &simulated);
	if (!simulated && request->table->outcome == OUTCOME_DONE)
		refuse_for_lack(request->selection, RECORDS_INSTRUCTIONS);

	EACH(stall, stalls)
		add_stall(request->table, stall, request->context->dataset->pool);
	free(stalls.items);

	if (core)
		request->table->caption = table_format(request->table, _("On %s."), core->name);
	request->table->order = "-cycles";
	request->table->when_empty = _("No pipe waits for a flag.");
}

static void build(const struct request *request)
{
	const struct subject *wanted = &request->query->subject;
	if (!wanted->name) {
		add_stalls(request, NULL);
		return;
	}

	const struct cores *cores = cores_of(request->selection);
	const struct core *core = core_named(cores, wanted->launch, wanted->name);
	if (core)
		add_stalls(request, core);
	else
		refuse_unknown_core(request->table, wanted->name);
	analysis_release(cores);
}

/* A wait leads to its line in the source, or else to the instructions of the pipe that it waits for. */
static bool open_row(struct drill *drill)
{
	const char *code = table_text_at(drill->table, drill->row, "code");
	if (code) {
		drill->next.view = &source_view;
		drill->next.subject = parse_source_line_subject(code, drill->pool);
		return true;
	}

	drill->label = table_text_at(drill->table, drill->row, "setter");
	drill->next.view = &instructions_view;
	struct condition of_setter = { .column = "pipe", .relation = RELATION_EQUAL, .value = drill->label };
	conditions_add(&drill->next.filters, of_setter);
	return true;
}

const struct view stalls_view = {
	.name = "stalls",
	.title = N_("Stalls"),
	.help = N_("Which simulated pipe waits for which, how often and on which line; --item names a core"),
	.needs = RECORDS_INSTRUCTIONS,
	.columns = columns,
	.column_count = COUNT_OF(columns),
	.lead = "waiter setter calls cycles code addr set_addr cores kernel bar",
	.build = build,
	.open_row = open_row,
	.parse_subject = parse_core_subject,
};
