/* Single communication calls: each rank's, and one of them across its ranks. */
#include <inttypes.h>
#include <string.h>

#include "base/number.h"
#include "base/text.h"
#include "records/communication.h"
#include "view/communication/communication.h"
#include "view/drill.h"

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
	ARRIVAL,
	AHEAD,
	TOGETHER,
	ROLE,
	BAR
};

static const struct column columns[] = {
	[RANK] = { "rank", N_("Rank"), N_("Global rank"), UNIT_ID, .key = true },
	[NAME] = { "name", N_("Name"),
		   N_("The call's name, which is the same on all ranks of its group; #2 marks a repeat in a step"),
		   UNIT_TEXT, .key = true },
	[OP] = { "op", N_("Operation"), N_("allReduce, allGather and so on, or a fused kernel's type"), UNIT_TEXT },
	[GROUP] = { "group", N_("Group"), N_("Its name in the metadata; else the digits in the call's name"),
		    UNIT_TEXT },
	[MEMBERS] = { "members", N_("Members"), N_("The group's global ranks"), UNIT_TEXT },
	[STEP] = { "step", N_("Step"), N_("Step number"), UNIT_ID, .key = true },
	[DURATION] = { "duration_us", N_("Duration"), N_("From this rank's arrival to the end, hidden or not"),
		       UNIT_TIME, .largest_first = true },
	[EXPOSED] = { "exposed_us", N_("Exposed"), N_("With no computing and no earlier call beside it"), UNIT_TIME,
		      .largest_first = true },
	[TRANSIT] = { "transit_us", N_("Transit"), N_("Time spent moving data"), UNIT_TIME, .largest_first = true },
	[WAIT] = { "wait_us", N_("Wait"), N_("The duration less the transit"), UNIT_TIME, .largest_first = true },
	[LATE] = { "late_us", N_("For latecomer"), N_("Exposed time before the last rank arrived"), UNIT_TIME,
		   .largest_first = true },
	[LAST] = { "last", N_("Last"), N_("The rank that arrived last"), UNIT_ID },
	[SIZE] = { "size_mb", N_("MB"), N_("Data moved, in millions of bytes"), UNIT_REAL, .largest_first = true },
	[SPEED] = { "gbps", N_("GB/s"), N_("The size over the time on the links"), UNIT_REAL, .largest_first = true },
	[MISALIGNED] = { "misaligned_us", N_("Misaligned"),
			 N_("Link time of packets whose size is no multiple of 512 bytes"), UNIT_TIME,
			 .largest_first = true },
	[CAPTURE] = { "capture", N_("Capture"), N_("The capture's path below the input"), UNIT_PATH, .key = true },
	[MARKED_STEP] = { NULL, "", "", UNIT_ID, .hidden = true },
	[ARRIVAL] = { "arrival_us", N_("Arrived"),
		      N_("After the first rank, taking the call to end everywhere at once"), UNIT_TIME,
		      .largest_first = true },
	[AHEAD] = { "ahead_us", N_("Waiting"), N_("From its arrival to that of the last"), UNIT_TIME,
		    .largest_first = true },
	[TOGETHER] = { "together_us", N_("Together"), N_("From the last arrival to the end"), UNIT_TIME },
	[ROLE] = { "role", N_("Came"), N_("last, or last (inferred) for a rank known only from a wait"), UNIT_TEXT,
		   .term = true, .alerts = true },
	[BAR] = { "timeline", "", N_("Time before arriving, waiting, and with all there"), UNIT_BAR,
		  .parts = { "arrival_us", "ahead_us", "together_us" } },
};

static union cell *add_row(const struct request *request, const struct meetings *meetings,
			   const struct team_names *names, const struct attendance *own)
{
	const struct meeting *meeting = &meetings->list.items[own->meeting];
	const struct party *party = &meetings->parties.items[own->party];
	const struct collective_call *call = &own->call;
	union cell *row = table_add_row(request->table);
	row[RANK].integer = party->rank;
	row[NAME].text = attendance_name(own, request->context->dataset->pool);
	row[OP].text = call->op;
	row[GROUP].text = names[meeting->team].group;
	row[MEMBERS].text = names[meeting->team].members;
	row[STEP].integer = call->step;
	row[MARKED_STEP].integer = own->marked_step;
	row[DURATION].integer = call->duration;
	row[EXPOSED].integer = own->exposed;
	row[TRANSIT].integer = call->transit;
	row[WAIT].integer = call->transit == NONE ? NONE : call->duration - call->transit;
	if (meeting->count > 1 || meeting->inferred) {
		row[LATE].integer = attendance_wait(meetings, own);
		row[LAST].integer = meetings->parties.items[meeting->last].rank;
	}
	row[SIZE].real = collective_traffic(call).bytes / 1e6;
	row[SPEED].real = traffic_gbps(collective_traffic(call));
	row[MISALIGNED].integer = rounded(call->misaligned);
	row[CAPTURE].text = party->capture->name;
	return row;
}

static void fill_calls(const struct request *request, const struct meetings *meetings)
{
	struct team_names *names = name_teams(request, meetings);
	EACH(own, meetings->attendances)
		add_row(request, meetings, names, own);
	table_sort(request->table, "-duration_us");
	free(names);
}

static void build_calls(const struct request *request)
{
	build_from_meetings(request, fill_calls);
}

static bool open_call(struct drill *drill)
{
	struct scope *scope = &drill->next.scope;
	int64_t rank = table_integer_at(drill->table, drill->row, "rank"),
		step = table_cell(drill->table, drill->row, MARKED_STEP).integer;
	drill->label = table_text_at(drill->table, drill->row, "name");
	drill->next.view = &arrivals_view;
	drill->next.subject = (struct subject){ .kind = SUBJECT_COLLECTIVE, .name = drill->label, .rank = rank };
	scope->name = scope->ranks = scope->devices = NULL;
	/* Repeats of a name are numbered within a marked step, or else within the scope. */
	scope->steps = step == NONE ? scope->steps : intern_format(drill->pool, "%" PRId64, step);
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
	.aim_timeline = aim_timeline,
};

/* Of those that fit the subject, the one with the longest wait. */
static const struct meeting *choose_meeting(const struct request *request, const struct meetings *meetings)
{
	const struct subject *subject = &request->query->subject;
	const char *name = subject->name;
	const struct meeting *chosen = NULL;
	int64_t rank = subject->kind == SUBJECT_COLLECTIVE ? subject->rank : NONE;
	int64_t longest = -1;
	EACH(own, meetings->attendances) {
		const struct meeting *meeting = &meetings->list.items[own->meeting];
		if (own->call.duration - meeting->floor <= longest ||
		    (rank != NONE && meetings->parties.items[own->party].rank != rank))
			continue;
		if (!name || (starts_with(name, own->call.name) &&
			      text_equal(name, attendance_name(own, request->context->dataset->pool)))) {
			longest = own->call.duration - meeting->floor;
			chosen = meeting;
		}
	}
	return chosen;
}

static void place_arrival(union cell *row, const struct meeting *meeting, int64_t longest, int64_t duration)
{
	row[ARRIVAL].integer = longest - duration;
	row[AHEAD].integer = duration - meeting->floor;
	row[TOGETHER].integer = meeting->floor;
}

static void fill_arrivals(const struct request *request, const struct meetings *meetings)
{
	struct table *table = request->table;
	const struct meeting *meeting = choose_meeting(request, meetings);
	const struct subject *subject = &request->query->subject;
	if (!meeting && subject->kind != SUBJECT_NONE)
		table_fail(table, OUTCOME_NO_DATA, _("No call is named %s; npuscope show collective-calls lists them."),
			   subject_text(subject, request->context->dataset->pool));
	if (!meeting)
		return;
	struct team_names *names = name_teams(request, meetings);
	const struct attendance *first = meeting_attendance(meetings, meeting, meeting->count - 1);
	const char *name = attendance_name(first, request->context->dataset->pool);
	if (meeting->inferred) {
		union cell *row = table_add_row(table);
		row[RANK].integer = row[LAST].integer = meetings->parties.items[meeting->last].rank;
		row[NAME].text = name;
		row[ROLE].text = N_("last (inferred)");
		place_arrival(row, meeting, first->call.duration, meeting->floor);
	}
	for (size_t i = 0; i < meeting->count; i++) {
		const struct attendance *own = meeting_attendance(meetings, meeting, i);
		union cell *row = add_row(request, meetings, names, own);
		row[ROLE].text = own->party == meeting->last && meeting->count > 1 ? N_("last") : NULL;
		place_arrival(row, meeting, first->call.duration, own->call.duration);
	}
	table->order = "-arrival_us";
	table->caption =
		table_format(table,
			     meeting->pipeline ? _("%s, between pipeline stages, which arrive apart by design.") :
						 _("%s, lined up on its end."),
			     name);
	free(names);
}

static void build_arrivals(const struct request *request)
{
	build_from_meetings(request, fill_arrivals);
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
