/* Single communication calls: each rank's, and one of them across its ranks. */
#include <inttypes.h>
#include <string.h>

#include "base/number.h"
#include "records/communication.h"
#include "view/communication/communication.h"
#include "view/drill.h"
#include "view/row_change.h"

enum {
	RANK,
	NAME,
	OP,
	GROUP,
	MEMBERS,
	STEP,
	DURATION,
	EXPOSED,
	TRANSIT,
	WAIT,
	LATE,
	LAST,
	SIZE,
	SPEED,
	MISALIGNED,
	CAPTURE,
	MARKED_STEP,

	/* Only the arrivals view has the columns from here on. */
	ARRIVAL,
	AHEAD,
	TOGETHER,
	ROLE,
	BAR
};

static const struct column columns[] = {
	[RANK] = { .id = "rank", .title = N_("Rank"), .help = N_("Global rank"), .unit = UNIT_ID, .key = true },
	[NAME] = { .id = "name",
		   .title = N_("Name"),
		   .help = N_(
			   "The call's name, which is the same on all ranks of its group; #2 marks a repeat in a step"),
		   .unit = UNIT_TEXT,
		   .key = true },
	[OP] = { .id = "op",
		 .title = N_("Operation"),
		 .help = N_("allReduce, allGather and so on, or a fused kernel's type"),
		 .unit = UNIT_TEXT },
	[GROUP] = { .id = "group",
		    .title = N_("Group"),
		    .help = N_("Its name in the metadata; else the digits in the call's name"),
		    .unit = UNIT_TEXT },
	[MEMBERS] = { .id = "members",
		      .title = N_("Members"),
		      .help = N_("The group's global ranks"),
		      .unit = UNIT_TEXT },
	[STEP] = { .id = "step", .title = N_("Step"), .help = N_("Step number"), .unit = UNIT_ID, .key = true },
	[DURATION] = { .id = "duration_us",
		       .title = N_("Duration"),
		       .help = N_("From this rank's arrival to the end, hidden or not"),
		       .unit = UNIT_TIME,
		       .largest_first = true },
	[EXPOSED] = { .id = "exposed_us",
		      .title = N_("Exposed"),
		      .help = N_("With no computing and no earlier call beside it"),
		      .unit = UNIT_TIME,
		      .largest_first = true },
	[TRANSIT] = { .id = "transit_us",
		      .title = N_("Transit"),
		      .help = N_("Time spent moving data"),
		      .unit = UNIT_TIME,
		      .largest_first = true },
	[WAIT] = { .id = "wait_us",
		   .title = N_("Wait"),
		   .help = N_("The duration less the transit"),
		   .unit = UNIT_TIME,
		   .largest_first = true },
	[LATE] = { .id = "late_us",
		   .title = N_("For latecomer"),
		   .help = N_("Exposed time before the last rank arrived"),
		   .unit = UNIT_TIME,
		   .largest_first = true },
	[LAST] = { .id = "last", .title = N_("Last"), .help = N_("The rank that arrived last"), .unit = UNIT_ID },
	[SIZE] = { .id = "size_mb",
		   .title = N_("MB"),
		   .help = N_("Data moved, in millions of bytes"),
		   .unit = UNIT_REAL,
		   .largest_first = true },
	[SPEED] = { .id = "gbps",
		    .title = N_("GB/s"),
		    .help = N_("The size over the time on the links"),
		    .unit = UNIT_REAL,
		    .largest_first = true },
	[MISALIGNED] = { .id = "misaligned_us",
			 .title = N_("Misaligned"),
			 .help = N_("Link time of packets whose size is no multiple of 512 bytes"),
			 .unit = UNIT_TIME,
			 .largest_first = true },
	[CAPTURE] = { .id = "capture",
		      .title = N_("Capture"),
		      .help = N_("The capture's path below the input"),
		      .unit = UNIT_PATH,
		      .key = true },
	[MARKED_STEP] = { .id = NULL, .title = "", .help = "", .unit = UNIT_ID, .hidden = true },
	[ARRIVAL] = { .id = "arrival_us",
		      .title = N_("Arrived"),
		      .help = N_("After the first rank, taking the call to end everywhere at once"),
		      .unit = UNIT_TIME,
		      .largest_first = true },
	[AHEAD] = { .id = "ahead_us",
		    .title = N_("Waiting"),
		    .help = N_("From its arrival to that of the last"),
		    .unit = UNIT_TIME,
		    .largest_first = true },
	[TOGETHER] = { .id = "together_us",
		       .title = N_("Together"),
		       .help = N_("From the last arrival to the end"),
		       .unit = UNIT_TIME },
	[ROLE] = { .id = "role",
		   .title = N_("Came"),
		   .help = N_("last, or last (inferred) for a rank known only from a wait"),
		   .unit = UNIT_TEXT,
		   .term = true,
		   .alerts = true },
	[BAR] = { .id = "timeline",
		  .title = "",
		  .help = N_("Time before arriving, waiting, and with all there"),
		  .unit = UNIT_BAR,
		  .parts = { "arrival_us", "ahead_us", "together_us" },
		  .colours = { COLOUR_AMOUNT, COLOUR_WAITING, COLOUR_COMMUNICATION } },
};

static union cell *add_call_row(const struct request *request, const struct collectives *collectives,
				const struct communicator_label *labels, const struct rank_call *rank_call)
{
	const struct collective *collective = collective_of(collectives, rank_call);
	const struct rank *rank = rank_of(collectives, rank_call);
	const struct collective_call *call = &rank_call->call;
	union cell *row = table_add_row(request->table);

	row[CAPTURE].text = rank->capture->name;
	row[RANK].integer = rank->number;
	row[NAME].text = rank_call_name(rank_call, request->context->dataset->pool);
	row[OP].text = call->op;
	row[GROUP].text = labels[collective->communicator_index].name;
	row[MEMBERS].text = labels[collective->communicator_index].members;
	row[STEP].integer = call->step;
	row[MARKED_STEP].integer = rank_call->marked_step;

	row[DURATION].integer = call->duration;
	row[EXPOSED].integer = rank_call->exposed;
	row[TRANSIT].integer = call->transit;
	row[WAIT].integer = call->transit == NONE ? NONE : call->duration - call->transit;
	if (has_last_rank(collective)) {
		row[LATE].integer = exposed_wait(collectives, rank_call);
		row[LAST].integer = collectives->ranks.items[collective->last_rank_index].number;
	}

	struct traffic traffic = collective_traffic(call);
	row[SIZE].real = traffic.bytes / 1e6;
	row[SPEED].real = traffic_gbps(traffic);
	row[MISALIGNED].integer = rounded(call->misaligned);
	return row;
}

static void fill_calls(const struct request *request, const struct collectives *collectives)
{
	struct communicator_label *labels = label_communicators(collectives, request->context->dataset->pool);
	EACH(rank_call, collectives->calls)
		add_call_row(request, collectives, labels, rank_call);
	free(labels);

	table_sort(request->table, "-duration_us");
}

static void build_calls(const struct request *request)
{
	build_from_collectives(request, fill_calls);
}

static bool open_call(struct drill *drill)
{
	int64_t rank = table_integer_at(drill->table, drill->row, "rank");
	drill->label = table_text_at(drill->table, drill->row, "name");
	drill->next.view = &arrivals_view;
	drill->next.subject = (struct subject){ .kind = SUBJECT_COLLECTIVE, .name = drill->label, .rank = rank };

	struct scope *scope = &drill->next.scope;
	widen_to_all_ranks(scope);

	/* Repeats of a name are numbered within a marked step, or else within the scope. */
	int64_t step = table_cell(drill->table, drill->row, MARKED_STEP).integer;
	if (step != NONE)
		scope->steps = intern_format(drill->pool, "%" PRId64, step);
	return true;
}

/* Shows the row's call on its rank, beside the rank that arrived last. */
static void aim_timeline(struct drill *drill)
{
	if (!drill_has_row(drill)) {
		drill_aim_timeline(drill);
		return;
	}

	struct scope *scope = &drill->next.scope;
	if (table_text_at(drill->table, drill->row, "capture"))
		drill_to_rank(drill);
	scope->name = NULL;

	int64_t rank = table_integer_at(drill->table, drill->row, "rank");
	int64_t last = table_integer_at(drill->table, drill->row, "last");
	if (rank != NONE && last != NONE && last != rank)
		scope->ranks = intern_format(drill->pool, "%" PRId64 ",%" PRId64, rank, last);

	/* The timeline's events lack the "#2" that numbers a repeated name. */
	const char *name = table_text_at(drill->table, drill->row, "name");
	drill->next.subject = subject_named(intern_bytes(drill->pool, name, strcspn(name, "#")));
}

const struct view collective_calls_view = {
	.name = "collective-calls",
	.title = N_("Communication calls"),
	.help = N_("Each rank's communication calls and fused kernels, longest first"),
	.needs = RECORDS_COLLECTIVES,
	.columns = columns,
	.column_count = ARRIVAL,
	.lead = "name rank step duration_us transit_us wait_us last size_mb group",
	.build = build_calls,
	.open_row = open_call,
	.change_of_row = change_of_collective,
	.aim_timeline = aim_timeline,
};

/* Lines up a call of that duration with the collective's longest, as if they ended at once. */
static void place_arrival(union cell *row, const struct collective *collective, int64_t longest, int64_t duration)
{
	row[ARRIVAL].integer = longest - duration;
	row[AHEAD].integer = duration - collective->time_together;
	row[TOGETHER].integer = collective->time_together;
}

static void add_arrival_rows(const struct request *request, const struct collectives *collectives,
			     const struct collective *collective, const char *name)
{
	int64_t longest = longest_call(collectives, collective)->call.duration;

	if (collective->last_inferred) {
		int64_t last_rank = collectives->ranks.items[collective->last_rank_index].number;
		union cell *row = table_add_row(request->table);
		row[RANK].integer = last_rank;
		row[LAST].integer = last_rank;
		row[NAME].text = name;
		row[ROLE].text = N_("last (inferred)");
		place_arrival(row, collective, longest, collective->time_together);
	}

	struct communicator_label *labels = label_communicators(collectives, request->context->dataset->pool);
	for (size_t i = 0; i < collective->call_count; i++) {
		const struct rank_call *rank_call = call_in(collectives, collective, i);
		union cell *row = add_call_row(request, collectives, labels, rank_call);
		if (rank_call->rank_index == collective->last_rank_index && collective->call_count > 1)
			row[ROLE].text = N_("last");
		place_arrival(row, collective, longest, rank_call->call.duration);
	}
	free(labels);
}

static void fill_arrivals(const struct request *request, const struct collectives *collectives)
{
	struct table *table = request->table;
	struct text_pool *pool = request->context->dataset->pool;
	const struct subject *subject = &request->query->subject;

	int64_t rank = subject->kind == SUBJECT_COLLECTIVE ? subject->rank : NONE;
	const struct collective *collective = find_collective(collectives, subject->name, rank, pool);
	if (!collective) {
		if (subject->kind != SUBJECT_NONE)
			table_fail(table, OUTCOME_NO_DATA,
				   _("No call is named %s; npuscope show collective-calls lists them."),
				   subject_text(subject, pool));
		return;
	}

	const char *name = rank_call_name(longest_call(collectives, collective), pool);
	add_arrival_rows(request, collectives, collective, name);
	table->order = "-arrival_us";

	if (collective->pipeline)
		table->caption =
			table_format(table, _("%s, between pipeline stages, which arrive apart by design."), name);
	else
		table->caption = table_format(table, _("%s, lined up on its end."), name);
}

static void build_arrivals(const struct request *request)
{
	build_from_collectives(request, fill_arrivals);
}

const struct view arrivals_view = {
	.name = "arrivals",
	.title = N_("Arrivals"),
	.help = N_("One call across its ranks: who arrived when. The item is NAME or NAME@RANK; by default, the "
		   "longest wait"),
	.needs = RECORDS_COLLECTIVES,
	.columns = columns,
	.column_count = COUNT_OF(columns),
	.lead = "rank arrival_us ahead_us role timeline duration_us transit_us size_mb gbps",
	.build = build_arrivals,
	.parse_subject = parse_collective_subject,
	.aim_timeline = aim_timeline,
};
