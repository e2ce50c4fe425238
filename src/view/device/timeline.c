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

/* The row to open at. The events of the steps lane are named as --item spells a step. */
static size_t row_of_subject(const struct timeline *timeline, const struct subject *subject, struct text_pool *pool)
{
	/* Beyond this, the distance to an event could overflow. */
	const int64_t latest = INT64_MAX / 4;

	if (subject->kind == SUBJECT_MOMENT && llabs(subject->time) < latest)
		return row_at_time(timeline, subject->time);
	return row_named(timeline, subject_text(subject, pool));
}

static void build(const struct request *request)
{
	struct table *table = request->table;
	struct timeline *timeline = allocate(1, sizeof(*timeline));
	table->source = (struct row_source){ .cell = cell_of, .release = release, .context = timeline };

	const struct subject *subject = &request->query->subject;
	struct text_pool *pool = request->context->dataset->pool;
	enum family family = request->selection->captures.items[0]->family;
	if (family == FAMILY_KERNEL)
		timeline_gather_pipeline(timeline, request->selection, subject_text(subject, pool));
	else if (family == FAMILY_HOST)
		table_fail(table, OUTCOME_NO_DATA, _("Host files have no timeline; that needs a capture of the job."));
	else if (timeline_gather(timeline, request->selection) && subject->kind != SUBJECT_NONE)
		timeline->focus = row_of_subject(timeline, subject, pool);

	table->row_count = timeline->row_count;
}

static bool open_row(struct drill *drill)
{
	int64_t call = table_integer_at(drill->table, drill->row, "call");
	if (call == NONE)
		return false;
	drill_to_rank(drill);
	drill_to_call(drill, call);
	return true;
}

const struct view timeline_view = {
	.name = "timeline",
	.title = N_("Timeline"),
	.help = N_("Steps, streams and communication of up to 8 ranks in lanes; for one rank, also its host and "
		   "counters. Of a simulated kernel, the pipes of the core that --item names"),
	.shape = SHAPE_SPANS,
	.needs = RECORDS_KERNELS,
	.answers_from_other_records = true,
	.columns = columns,
	.column_count = COUNT_OF(columns),
	.lead = "lane name start_us duration_us rank",
	.build = build,
	.open_row = open_row,
	.parse_subject = parse_event_subject,
};
