/* One execution of a simulated instruction. */
#include "analysis/kernel/names.h"
#include "analysis/kernel/operands.h"
#include "analysis/kernel/stalls.h"
#include "base/number.h"
#include "base/path.h"
#include "base/text.h"
#include "records/opprof.h"
#include "view/request.h"

/* What the simulator's short names of operands stand for. */
static const struct {
	const char *names, *meaning;
} operand_meanings[] = {
	{ .names = "XD", .meaning = N_("destination") },
	{ .names = "XN", .meaning = N_("first source") },
	{ .names = "XM", .meaning = N_("second source, or configuration") },
	{ .names = "XT", .meaning = N_("configuration") },
	{ .names = "IMM", .meaning = N_("constant") },
	{ .names = "Src", .meaning = N_("the buffer that is read; OUT is global memory") },
	{ .names = "Dst", .meaning = N_("the buffer that is written; OUT is global memory") },
	{ .names = "dtype Dtype", .meaning = N_("data type") },
};

static const char *meaning_of(const char *operand)
{
	for (size_t i = 0; i < COUNT_OF(operand_meanings); i++)
		if (list_has(operand_meanings[i].names, operand))
			return _(operand_meanings[i].meaning);

	return NULL;
}

/* What the operands mean together, where that is known; or NULL. */
static const char *effect_of(struct table *table, const struct pipe_event *event, struct text_pool *pool)
{
	struct bursts bursts = bursts_of_load(event->name, event->detail);
	if (bursts.count && bursts.bytes_each)
		return table_format(table, _("Loads %" PRId64 " bursts of %" PRId64 " bytes from global memory."),
				    bursts.count, bursts.bytes_each);

	struct flag_operands flag;
	if (!parse_flag_operands(&flag, event->detail, pool))
		return NULL;
	if (contains_any(event->name, "wait"))
		return table_format(table, _("%s waits for %s."), flag.waiter, flag.setter);

	return table_format(table, _("%s lets %s go on, once its earlier instructions are done."), flag.setter,
			    flag.waiter);
}

static void add_operands(struct table *table, const struct pipe_event *event, struct text_pool *pool)
{
	const char *effect = effect_of(table, event, pool);
	if (effect)
		table_add_field(table, N_("Effect"), effect, TONE_PLAIN);

	const char *rest = event->detail;
	for (struct operand operand; next_operand(&rest, &operand, pool);) {
		const char *meaning = meaning_of(operand.name);
		const char *text = meaning ? table_format(table, "%s  (%s)", operand.value, meaning) : operand.value;
		table_add_field(table, operand.name, text, TONE_PLAIN);
	}
}

static void add_event(struct table *table, const struct pipe_event *event, struct text_pool *pool)
{
	table_add_field(table, N_("Instruction"), event->name, TONE_PLAIN);
	table_add_field(table, N_("Pipe"), event->pipe, TONE_PLAIN);
	table_add_field(table, N_("Core"), event->core, TONE_PLAIN);
	table_add_field(table, N_("Duration"), duration_text(table, event->end - event->start), TONE_PLAIN);
	if (event->address != NONE)
		table_add_field(table, N_("Address"), table_format(table, "0x%" PRIx64, event->address), TONE_PLAIN);

	const char *line = own_line_of_stack(event->code, pool);
	if (line)
		table_add_field(table, N_("Line"), line, TONE_GOOD);
	else
		table_add_field(table, N_("Line"), _("Build the kernel with -g for its source lines."), TONE_QUIET);
	if (line && strchr(event->code, ' '))
		table_add_field(table, N_("Stack"), event->code, TONE_QUIET);

	add_operands(table, event, pool);
}

/* Without a number, the longest that is no wait. NULL if there is none. */
static const struct pipe_event *chosen_event(pipe_events_vector events, const struct subject *subject)
{
	if (subject->kind == SUBJECT_CALL)
		return subject->call >= 0 && (size_t)subject->call < events.count ? &events.items[subject->call] : NULL;

	const struct pipe_event *longest = NULL;
	EACH(event, events) {
		bool is_longer = !longest || event->end - event->start > longest->end - longest->start;
		if (is_longer && !is_wait_instruction(event->name, event->pipe))
			longest = event;
	}

	return subject->kind == SUBJECT_NONE ? longest : NULL;
}

static void add_chosen(void *context, const struct capture *capture, const struct records *records)
{
	const struct request *request = context;
	(void)capture;

	const struct pipe_event *event = chosen_event(pipe_events_in(records), &request->query->subject);
	if (event && !request->table->row_count)
		add_event(request->table, event, request->context->dataset->pool);
}

static void build(const struct request *request)
{
	if (!request_visit(request, add_chosen) || request->table->row_count)
		return;

	if (request->query->subject.kind == SUBJECT_NONE)
		refuse_for_lack(request->selection, RECORDS_PIPELINE);
	else
		table_fail(request->table, OUTCOME_NO_DATA,
			   _("There is no such instruction; the column call of the timeline numbers them."));
}

/* Any row leads to the source, if the instruction has a line. */
static bool open_row(struct drill *drill)
{
	for (size_t row = 0; row < drill->table->row_count; row++) {
		if (table_cell(drill->table, row, FIELD_TONE).integer != TONE_GOOD)
			continue;

		const char *line = intern(drill->pool, table_cell(drill->table, row, FIELD_VALUE).text);
		drill->next.view = &source_view;
		drill->next.subject = parse_source_line_subject(line, drill->pool);
		drill->label = path_name(line);
		return true;
	}

	return false;
}

const struct view instruction_view = {
	.name = "instruction",
	.title = N_("One instruction"),
	.help = N_("A simulated instruction's address, operands and source line: the longest, or the one that --item "
		   "numbers"),
	.shape = SHAPE_FIELDS,
	.needs = RECORDS_PIPELINE,
	.columns = field_columns,
	.column_count = FIELD_COLUMN_COUNT,
	.build = build,
	.open_row = open_row,
	.parse_subject = parse_call_subject,
};
