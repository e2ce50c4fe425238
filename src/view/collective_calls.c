#include "view/query.h"

enum { RANK, NAME, OP, GROUP, STEP, DURATION, TRANSIT, WAIT, SIZE, CAPTURE };

static const struct column columns[] = {
	[RANK] = { "rank", N_("Rank"), N_("Global rank"), UNIT_ID },
	[NAME] = { "name", N_("Name"), N_("The call's name, which is the same on all ranks of its group"), UNIT_TEXT,
		   .key = true },
	[OP] = { "op", N_("Operation"), N_("allReduce, allGather and so on"), UNIT_TEXT },
	[GROUP] = { "group", N_("Group"), N_("The communicator"), UNIT_TEXT },
	[STEP] = { "step", N_("Step"), N_("Step number"), UNIT_ID },
	[DURATION] = { "duration_us", N_("Duration"), N_("From this rank's arrival to the end, hidden or not"),
		       UNIT_TIME, .largest_first = true },
	[TRANSIT] = { "transit_us", N_("Transit"), N_("Time spent moving data"), UNIT_TIME, .largest_first = true },
	[WAIT] = { "wait_us", N_("Wait"), N_("Time spent waiting: the duration less the transit"), UNIT_TIME,
		   .largest_first = true },
	[SIZE] = { "size_mb", N_("MB"), N_("Data moved, in millions of bytes"), UNIT_REAL, .largest_first = true },
	[CAPTURE] = { "capture", N_("Capture"), N_("The capture's path below the input"), UNIT_PATH, .key = true },
};

static void add_rows(void *context, const struct capture *capture, const struct records *records)
{
	const struct request *request = context;
	EACH(call, records->collectives) {
		int64_t rank = capture_rank(capture, call->device);
		if (!scope_has_device(&request->query->scope, rank, call->device) ||
		    !scope_has_step(&request->query->scope, call->step))
			continue;
		union cell *row = table_add_row(request->table);
		row[RANK].integer = rank;
		row[NAME].text = call->name;
		row[OP].text = call->op;
		row[GROUP].text = call->group;
		row[STEP].integer = call->step;
		row[DURATION].integer = call->duration;
		row[TRANSIT].integer = call->transit;
		row[WAIT].integer = call->transit < 0 ? NONE : MAX(call->duration - call->transit, 0);
		if (call->bytes != NONE)
			row[SIZE].real = (double)call->bytes / 1e6;
		row[CAPTURE].text = capture->name;
	}
}

static void build(const struct request *request)
{
	selection_keep_newest(request->selection, RECORDS_COLLECTIVES);
	if (request_visit(request, add_rows))
		table_sort(request->table, "-duration_us");
}

const struct view collective_calls_view = {
	.name = "collective-calls",
	.title = N_("Communication calls"),
	.help = N_("Each rank's communication calls, longest first"),
	.needs = RECORDS_COLLECTIVES,
	.columns = columns,
	.column_count = COUNT_OF(columns),
	.lead = "name rank step duration_us transit_us wait_us size_mb",
	.build = build,
};
