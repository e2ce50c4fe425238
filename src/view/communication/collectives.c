#include <math.h>

#include "base/number.h"
#include "base/text.h"
#include "records/communication.h"
#include "view/communication/communication.h"
#include "view/drill.h"
#include "view/grouping.h"

enum { OP, GROUP, MEMBERS, RANK, STEP, KEYS };

static const struct column keys[] = {
	[OP] = { "op", N_("Operation"), N_("allReduce, allGather and so on"), UNIT_TEXT, .key = true },
	[GROUP] = { "group", N_("Group"),
		    N_("Its name in the metadata, such as tp or dp; else the digits in the calls' names"), UNIT_TEXT,
		    .key = true },
	[MEMBERS] = { "members", N_("Members"), N_("The group's global ranks"), UNIT_TEXT, .key = true },
	[RANK] = { "rank", N_("Rank"), N_("Global rank"), UNIT_ID, .key = true },
	[STEP] = { "step", N_("Step"), N_("Step number"), UNIT_ID, .key = true },
};

enum { CALLS, TOTAL, PER_STEP, EXPOSED, OVERLAPPED, TRANSIT, WAIT, LATE, SIZE, SPEED, BAR };

static const struct column columns[] = {
	[CALLS] = { "calls", N_("Calls"), N_("Counted on each rank"), UNIT_COUNT, .largest_first = true },
	[TOTAL] = { "total_us", N_("Total"), N_("Over all ranks and steps"), UNIT_TIME, .largest_first = true },
	[PER_STEP] = { "per_step_us", N_("Per step"), N_("The total per step and rank"), UNIT_TIME,
		       .largest_first = true },
	[EXPOSED] = { "exposed_us", N_("Exposed"),
		      N_("With no computing and no earlier call beside it; for ranks without kernels, in proportion to "
			 "their step times"),
		      UNIT_TIME, .largest_first = true },
	[OVERLAPPED] = { "overlapped_us", N_("Overlapped"), N_("The rest: hidden behind computing or an earlier call"),
			 UNIT_TIME, .largest_first = true },
	[TRANSIT] = { "transit_us", N_("Transit"), N_("Time spent moving data"), UNIT_TIME, .largest_first = true },
	[WAIT] = { "wait_us", N_("Wait"), N_("The total less the transit"), UNIT_TIME, .largest_first = true },
	[LATE] = { "late_us", N_("For latecomer"), N_("Exposed time before the last rank arrived"), UNIT_TIME,
		   .largest_first = true },
	[SIZE] = { "size_mb", N_("MB"), N_("Data moved, in millions of bytes"), UNIT_REAL, .largest_first = true },
	[SPEED] = { "gbps", N_("GB/s"), N_("The size over the time on the links, so that of one link"), UNIT_REAL,
		    .largest_first = true },
	[BAR] = { "split", "", N_("Transit and wait"), UNIT_BAR, .parts = { "transit_us", "wait_us" } },
};

/* A sum is NAN if any of its calls lacks the value. */
struct sum {
	int64_t calls, total;
	double per_step, exposed, transit, late;
	struct traffic traffic;
};

static void add_call(struct sum *sum, const struct meetings *meetings, const struct attendance *own, bool by_rank,
		     bool by_step)
{
	const struct party *party = &meetings->parties.items[own->party];
	sum->calls++;
	sum->total += own->call.duration;
	sum->per_step += (double)own->call.duration / (by_step ? 1 : party->steps) /
			 (by_rank ? 1 : (double)meetings->captured_count);
	sum->exposed += own->exposed == NONE && isnan(party->parts[PART_COMMUNICATION]) ? NAN : (double)own->cost;
	sum->transit += own->call.transit == NONE ? NAN : (double)own->call.transit;
	sum->late += is_point_to_point(own->call.op) && own->call.transit == NONE ?
			     NAN :
			     (double)attendance_wait(meetings, own);
	traffic_add(&sum->traffic, collective_traffic(&own->call));
}

static void fill_row(union cell *row, const struct sum *sum)
{
	row[CALLS].integer = sum->calls;
	row[TOTAL].integer = sum->total;
	row[PER_STEP].integer = rounded(sum->per_step);
	row[EXPOSED].integer = rounded(sum->exposed);
	row[OVERLAPPED].integer = rounded((double)sum->total - sum->exposed);
	row[TRANSIT].integer = rounded(sum->transit);
	row[WAIT].integer = rounded((double)sum->total - sum->transit);
	row[LATE].integer = rounded(sum->late);
	row[SIZE].real = sum->traffic.bytes / 1e6;
	row[SPEED].real = traffic_gbps(sum->traffic);
}

static void fill(const struct request *request, const struct meetings *meetings)
{
	struct grouping grouping = grouping_start(request);
	struct team_names *names = name_teams(request, meetings);
	VECTOR(struct sum) sums = { 0 };
	EACH(own, meetings->attendances) {
		if (own->fused_count)
			continue;
		struct team_names team = names[meetings->list.items[own->meeting].team];
		size_t row = grouping_row(&grouping,
					  (union cell[KEYS]){ { own->call.op },
							      { team.group },
							      { team.members },
							      { .integer = meetings->parties.items[own->party].rank },
							      { .integer = own->call.step } });
		if (!sums.items || row == sums.count)
			VECTOR_PUSH(sums, (struct sum){ 0 });
		add_call(&sums.items[row], meetings, own, grouping.places[RANK] != NO_COLUMN,
			 grouping.places[STEP] != NO_COLUMN);
	}
	for (size_t i = 0; i < sums.count; i++)
		fill_row(grouping_cells(&grouping, i), &sums.items[i]);
	grouping_finish(&grouping, "-total_us");
	free(names);
	free(sums.items);
}

static void build(const struct request *request)
{
	build_from_meetings(request, fill);
}

static bool open_row(struct drill *drill)
{
	bool grouped = list_has(query_keys(drill->from), "group") || list_has(query_keys(drill->from), "members");

	drill_into_keys(drill);
	drill->next.view = grouped ? &collective_calls_view : &collectives_view;
	drill->next.group_by = grouped ? NULL : intern_format(drill->pool, "group,members,%s", query_keys(drill->from));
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
};
