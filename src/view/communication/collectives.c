/* Communication calls summed by operation, communicator, rank or step. */
#include "analysis/communication/call_totals.h"
#include "base/number.h"
#include "base/text.h"
#include "records/communication.h"
#include "view/communication/communication.h"
#include "view/drill.h"
#include "view/grouping.h"
#include "view/row_change.h"

enum { OP, GROUP, MEMBERS, RANK, STEP, KEYS };

static const struct column keys[] = {
	[OP] = { .id = "op",
		 .title = N_("Operation"),
		 .help = N_("allReduce, allGather and so on"),
		 .unit = UNIT_TEXT,
		 .key = true },
	[GROUP] = { .id = "group",
		    .title = N_("Group"),
		    .help = N_("Its name in the metadata, such as tp or dp; else the digits in the calls' names"),
		    .unit = UNIT_TEXT,
		    .key = true },
	[MEMBERS] = { .id = "members",
		      .title = N_("Members"),
		      .help = N_("The group's global ranks"),
		      .unit = UNIT_TEXT,
		      .key = true },
	[RANK] = { .id = "rank", .title = N_("Rank"), .help = N_("Global rank"), .unit = UNIT_ID, .key = true },
	[STEP] = { .id = "step", .title = N_("Step"), .help = N_("Step number"), .unit = UNIT_ID, .key = true },
};

enum { CALLS, TOTAL, PER_STEP, EXPOSED, OVERLAPPED, TRANSIT, WAIT, LATE, SIZE, SPEED, BAR };

static const struct column columns[] = {
	[CALLS] = { .id = "calls",
		    .title = N_("Calls"),
		    .help = N_("Counted on each rank"),
		    .unit = UNIT_COUNT,
		    .largest_first = true },
	[TOTAL] = { .id = "total_us",
		    .title = N_("Total"),
		    .help = N_("Over all ranks and steps"),
		    .unit = UNIT_TIME,
		    .largest_first = true },
	[PER_STEP] = { .id = "per_step_us",
		       .title = N_("Per step"),
		       .help = N_("The total per step and rank"),
		       .unit = UNIT_TIME,
		       .largest_first = true },
	[EXPOSED] = { .id = "exposed_us",
		      .title = N_("Exposed"),
		      .help = N_("With no computing and no earlier call beside it; for ranks without kernels, in "
				 "proportion to "
				 "their step times"),
		      .unit = UNIT_TIME,
		      .largest_first = true },
	[OVERLAPPED] = { .id = "overlapped_us",
			 .title = N_("Overlapped"),
			 .help = N_("The rest: hidden behind computing or an earlier call"),
			 .unit = UNIT_TIME,
			 .largest_first = true },
	[TRANSIT] = { .id = "transit_us",
		      .title = N_("Transit"),
		      .help = N_("Time spent moving data"),
		      .unit = UNIT_TIME,
		      .largest_first = true },
	[WAIT] = { .id = "wait_us",
		   .title = N_("Wait"),
		   .help = N_("The total less the transit"),
		   .unit = UNIT_TIME,
		   .largest_first = true },
	[LATE] = { .id = "late_us",
		   .title = N_("For latecomer"),
		   .help = N_("Exposed time before the last rank arrived"),
		   .unit = UNIT_TIME,
		   .largest_first = true },
	[SIZE] = { .id = "size_mb",
		   .title = N_("MB"),
		   .help = N_("Data moved, in millions of bytes"),
		   .unit = UNIT_REAL,
		   .largest_first = true },
	[SPEED] = { .id = "gbps",
		    .title = N_("GB/s"),
		    .help = N_("The size over the time on the links, so that of one link"),
		    .unit = UNIT_REAL,
		    .largest_first = true },
	[BAR] = { .id = "split",
		  .title = "",
		  .help = N_("Transit and wait"),
		  .unit = UNIT_BAR,
		  .parts = { "transit_us", "wait_us" },
		  .colours = { COLOUR_COMMUNICATION, COLOUR_WAITING } },
};

static void fill_row(union cell *row, const struct call_totals *totals)
{
	row[CALLS].integer = totals->calls;
	row[TOTAL].integer = totals->duration;
	row[PER_STEP].integer = rounded(totals->per_step);

	row[EXPOSED].integer = rounded(totals->exposed);
	row[OVERLAPPED].integer = rounded((double)totals->duration - totals->exposed);
	row[TRANSIT].integer = rounded(totals->transit);
	row[WAIT].integer = rounded((double)totals->duration - totals->transit);
	row[LATE].integer = rounded(totals->late);

	row[SIZE].real = totals->traffic.bytes / 1e6;
	row[SPEED].real = traffic_gbps(totals->traffic);
}

static size_t row_for_call(struct grouping *grouping, const struct collectives *collectives,
			   const struct communicator_label *labels, const struct rank_call *rank_call)
{
	struct communicator_label label = labels[collective_of(collectives, rank_call)->communicator_index];
	union cell values[KEYS] = {
		[OP].text = rank_call->call.op,	       [GROUP].text = label.name,
		[MEMBERS].text = label.members,	       [RANK].integer = rank_of(collectives, rank_call)->number,
		[STEP].integer = rank_call->call.step,
	};

	return grouping_row(grouping, values);
}

static void fill(const struct request *request, const struct collectives *collectives)
{
	struct grouping grouping = grouping_start(request);
	struct communicator_label *labels = label_communicators(collectives, request->context->dataset->pool);
	struct totals_grain grain = {
		.one_rank = grouping.places[RANK] != NO_COLUMN,
		.one_step = grouping.places[STEP] != NO_COLUMN,
	};

	VECTOR(struct call_totals) totals = { 0 };
	EACH(rank_call, collectives->calls) {
		if (rank_call->fused_count)
			continue;

		size_t row = row_for_call(&grouping, collectives, labels, rank_call);
		if (!totals.items || row == totals.count)
			VECTOR_PUSH(totals, (struct call_totals){ 0 });
		call_totals_add(&totals.items[row], collectives, rank_call, grain);
	}

	for (size_t row = 0; row < totals.count; row++)
		fill_row(grouping_cells(&grouping, row), &totals.items[row]);
	grouping_finish(&grouping, "-total_us");

	free(labels);
	free(totals.items);
}

static void build(const struct request *request)
{
	build_from_collectives(request, fill);
}

/* A row opens into its communicators, and a communicator's row into its calls. */
static bool open_row(struct drill *drill)
{
	const char *grouped_by = query_keys(drill->from);
	drill_into_keys(drill);

	if (list_has(grouped_by, "group") || list_has(grouped_by, "members")) {
		drill->next.view = &collective_calls_view;
		drill->next.group_by = NULL;
	} else {
		drill->next.view = &collectives_view;
		drill->next.group_by = intern_format(drill->pool, "group,members,%s", grouped_by);
	}
	return true;
}

const struct view collectives_view = {
	.name = "collectives",
	.title = N_("Collectives"),
	.help = N_("Communication by operation or group: exposed time, transit against wait, size and bandwidth"),
	.needs = RECORDS_COLLECTIVES,
	.columns = columns,
	.column_count = COUNT_OF(columns),
	.lead = "calls total_us exposed_us transit_us wait_us size_mb gbps split",
	.keys = keys,
	.key_count = KEYS,
	.default_keys = "op",
	.build = build,
	.open_row = open_row,
	.change_of_row = change_of_collective,
};
