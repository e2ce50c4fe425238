#include <math.h>

#include "analysis/timeline/pipeline_lanes.h"
#include "analysis/timeline/timeline_lanes.h"
#include "base/number.h"
#include "base/text.h"
#include "view/drill.h"
#include "view/request.h"

enum { LANE = PLACE_COLUMN_COUNT, DEPTH, NAME, START, DURATION, VALUE, CALL };

static const struct column columns[] = {
	PLACE_COLUMNS,
	[LANE] = { "lane", N_("Lane"),
		   N_("Steps, the device's band, a stream, communication, a host thread or a counter"), UNIT_TEXT },
	[DEPTH] = { "depth", N_("Depth"), N_("How many events of its lane lie around it"), UNIT_COUNT },
	[NAME] = { "name", N_("Name"), N_("The event; of a kernel its type, and of a counter its unit"), UNIT_TEXT },
	[START] = { "start_us", N_("Start us"),
		    N_("From the first rank's first task; other ranks are lined up on the end of a shared call"),
		    UNIT_INSTANT },
	[DURATION] = { "duration_us", N_("Duration"), N_("Its length"), UNIT_TIME, .largest_first = true },
	[VALUE] = { "value", N_("Value"), N_("Of a counter"), UNIT_REAL, .largest_first = true },
	[CALL] = { "call", N_("Call"), N_("A kernel's number, for show call --item"), UNIT_ID, .hidden = true },
};

static union cell cell_of(const void *context, size_t row, size_t column)
{
	const struct timeline *timeline = context;
	const struct timeline_lane *lane = lane_of_row(timeline, row);
	const struct timeline_owner *owner = &timeline->owners.items[lane->owner];
	const struct slice *slice = &lane->slices.items[row - lane->first_row];
	const union cell cells[] = {
		[PLACE_CAPTURE].text = owner->capture,
		[PLACE_RANK].integer = owner->rank,
		[PLACE_DEVICE].integer = owner->device,
		[LANE].text = lane->label,
		[DEPTH].integer = (int64_t)lane->depth,
		[NAME].text = slice->name,
		[START].integer = slice->start,
		[DURATION].integer = slice->end - slice->start,
		[VALUE].real = lane->kind == LANE_COUNTER ? slice->value : NAN,
		[CALL].integer = lane->kind == LANE_STREAM || lane->kind == LANE_COMMUNICATION ? slice->call : NONE,
	};
	return cells[column];
}

/* The event that starts closest to then, preferring a kernel to the band that it starts too. */
static size_t row_at_time(const struct timeline *timeline, int64_t time)
{
	size_t found = NO_SLICE;
	int64_t least = INT64_MAX;
	EACH(lane, timeline->lanes) {
		size_t row = lane_row_near(lane, time);
		int64_t distance = llabs(slice_of_row(timeline, row)->start - time);
		if (!lane->owner && lane->kind >= LANE_BAND && lane->kind <= LANE_COMMUNICATION && distance <= least) {
			least = distance;
			found = row;
		}
	}
	return found;
}

/* The longest of that name. */
static size_t row_named(const struct timeline *timeline, const char *name)
{
	size_t found = NO_SLICE;
	int64_t longest = -1;
	EACH(lane, timeline->lanes)
		EACH(slice, lane->slices)
			if (slice->end - slice->start > longest && text_equal(slice->name, name)) {
				longest = slice->end - slice->start;
				found = lane->first_row + (size_t)(slice - lane->slices.items);
			}
	return found;
}

static void release(void *timeline)
{
	timeline_free(timeline);
	free(timeline);
}

static void build(const struct request *request)
{
	struct timeline *timeline = allocate(1, sizeof(*timeline));
	const char *item = request->query->item;
	int64_t time;
	request->table->source = (struct row_source){ cell_of, release, timeline };
	if (request->selection->captures.items[0]->family == FAMILY_KERNEL)
		timeline_gather_pipeline(timeline, request->selection, item);
	else if (request->selection->captures.items[0]->family == FAMILY_HOST)
		table_fail(request->table, OUTCOME_NO_DATA,
			   _("Host files have no timeline; that needs a capture of the job."));
	else if (timeline_gather(timeline, request->selection) && item)
		timeline->focus = parse_fixed(item, 3, &time) && llabs(time) < INT64_MAX / 4 ?
					  row_at_time(timeline, time) :
					  row_named(timeline, item);
	request->table->row_count = timeline->row_count;
}

static bool open_row(struct drill *drill)
{
	int64_t call = table_integer_at(drill->table, drill->row, "call");
	if (call == NONE)
		return false;
	drill_to_rank(drill);
	drill->next.view = &call_view;
	drill->next.item = intern_format(drill->pool, "%" PRId64, call);
	drill->label = intern_format(drill->pool, _("call %s"), drill->next.item);
	return true;
}

const struct view timeline_view = {
	.name = "timeline",
	.title = N_("Timeline"),
	.help = N_("Steps, streams and communication of up to 8 ranks in lanes; for one rank, also its host and "
		   "counters. Of a simulated kernel, the pipes of the core that --item names"),
	.shape = SHAPE_SPANS,
	.needs = RECORDS_KERNELS,
	.has_other_sources = true,
	.columns = columns,
	.column_count = COUNT_OF(columns),
	.lead = "lane name start_us duration_us rank",
	.build = build,
	.open_row = open_row,
};
