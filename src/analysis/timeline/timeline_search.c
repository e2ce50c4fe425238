/* Finds a timeline's events by name, by time, and by the launch that links them. */
#include "analysis/timeline/timeline.h"
#include "base/text.h"
#include "read/shared/launches.h"

static size_t row_of_slice(const struct timeline_lane *lane, const struct slice *slice)
{
	return lane->first_row + (size_t)(slice - lane->slices.items);
}

/* The row of the lane's slice that starts at that time, give or take rounding; or NO_SLICE. */
static size_t row_starting_at(const struct timeline_lane *lane, int64_t time)
{
	size_t row = lane_row_near(lane, time + TIMELINE_ROUNDING_NS);
	const struct slice *slice = &lane->slices.items[row - lane->first_row];
	return llabs(slice->start - time) <= 2 * (int64_t)TIMELINE_ROUNDING_NS ? row : NO_SLICE;
}

/* The row of the lane's slice that is open at that time, or NO_SLICE. */
static size_t row_open_at(const struct timeline_lane *lane, int64_t time)
{
	size_t row = lane_row_near(lane, time);
	const struct slice *slice = &lane->slices.items[row - lane->first_row];
	return slice->start <= time && time < slice->end ? row : NO_SLICE;
}

/* The deepest kernel that starts at that time of the owner's clock. */
static size_t kernel_starting_at(const struct timeline *timeline, size_t owner, int64_t start)
{
	int64_t time = start - timeline->owners.items[owner].offset;
	size_t found = NO_SLICE;

	EACH(lane, timeline->lanes) {
		if (lane->owner != owner || !lane_has_kernels(lane))
			continue;

		size_t row = row_starting_at(lane, time);
		if (row != NO_SLICE)
			found = row;
	}

	return found;
}

/* The deepest host call of that kind that is open at a moment of the owner's clock. */
static size_t host_call_at(const struct timeline *timeline, size_t owner, enum lane_kind kind, struct moment moment)
{
	int64_t time = moment.time - timeline->owners.items[owner].offset;
	size_t found = NO_SLICE;

	EACH(lane, timeline->lanes) {
		if (lane->owner != owner || lane->kind != kind)
			continue;

		size_t row = NO_SLICE;
		if (moment.thread == NONE)
			row = row_starting_at(lane, time);
		else if (lane->thread == (uint32_t)moment.thread)
			row = row_open_at(lane, time);

		if (row != NO_SLICE)
			found = row;
	}

	return found;
}

static size_t call_that_launched(const struct timeline *timeline, const struct timeline_lane *lane,
				 const struct slice *kernel)
{
	const struct timeline_owner *owner = &timeline->owners.items[lane->owner];
	const struct launch *launch = launch_of(owner->host, kernel->start + owner->offset);
	if (!launch)
		return NO_SLICE;

	enum lane_kind kind = launch->framework.time != NONE ? LANE_FRAMEWORK : LANE_CANN;
	return host_call_at(timeline, lane->owner, kind, launch_moment(launch));
}

static size_t first_kernel_launched(const struct timeline *timeline, const struct timeline_lane *lane,
				    const struct slice *call)
{
	const struct timeline_owner *owner = &timeline->owners.items[lane->owner];
	int64_t start = call->start + owner->offset;
	int64_t end = call->end + owner->offset;
	size_t found = NO_SLICE;

	EACH(launch, launches_in(owner->host)) {
		const struct moment moments[] = { launch->framework, launch->cann };
		for (size_t i = 0; i < COUNT_OF(moments); i++) {
			struct moment moment = moments[i];
			if (moment.time < start || moment.time >= end || (uint32_t)moment.thread != lane->thread)
				continue;

			size_t kernel = kernel_starting_at(timeline, lane->owner, launch->task_start);
			if (kernel == NO_SLICE)
				continue;

			/* From now on, only an earlier launch is of interest. */
			found = kernel;
			end = moment.time;
		}
	}

	return found;
}

size_t timeline_follow(const struct timeline *timeline, size_t row)
{
	EACH(flow, timeline->flows) {
		if (flow->rows[0] == row)
			return flow->rows[1];
		if (flow->rows[1] == row)
			return flow->rows[0];
	}

	const struct timeline_lane *lane = lane_of_row(timeline, row);
	if (!timeline->owners.items[lane->owner].host)
		return NO_SLICE;

	const struct slice *slice = slice_of_row(timeline, row);
	if (lane_has_kernels(lane))
		return call_that_launched(timeline, lane, slice);
	return lane_is_on_host(lane) ? first_kernel_launched(timeline, lane, slice) : NO_SLICE;
}

/*
 * How far a search must go to reach an event that is that many ns and rows ahead. What lies behind is reached last,
 * which the conversion to unsigned arranges. Events at one moment go by their rows.
 */
static uint64_t search_distance(int64_t ns_ahead, int64_t rows_ahead)
{
	if (ns_ahead == 0 && rows_ahead <= 0)
		return UINT64_MAX;
	return (uint64_t)ns_ahead;
}

size_t timeline_search(const struct timeline *timeline, size_t row, int direction, const char *text,
		       const struct job *job)
{
	int64_t from = slice_of_row(timeline, row)->start;
	size_t found = NO_SLICE;
	uint64_t least = UINT64_MAX;

	/* Names are interned and often repeat, so remembering the last that failed saves most comparisons. */
	const char *mismatch = NULL;

	EACH(lane, timeline->lanes)
		EACH(slice, lane->slices) {
			if (job_cancelled(job))
				return NO_SLICE;

			size_t candidate = row_of_slice(lane, slice);
			int64_t rows_ahead = direction * ((int64_t)candidate - (int64_t)row);
			uint64_t distance = search_distance(direction * (slice->start - from), rows_ahead);
			if ((distance >= least && found != NO_SLICE) || slice->name == mismatch)
				continue;

			if (contains_smart_case(slice->name, text)) {
				least = distance;
				found = candidate;
			} else {
				mismatch = slice->name;
			}
		}

	return found;
}

size_t timeline_row_at_time(const struct timeline *timeline, int64_t time)
{
	size_t found = NO_SLICE;
	int64_t least = INT64_MAX;

	EACH(lane, timeline->lanes) {
		if (lane->owner != 0 ||
		    (lane->kind != LANE_BAND && !lane_has_kernels(lane) && !lane_has_communication(lane)))
			continue;

		/* The kernels' lanes follow the band, so they win a tie. */
		size_t row = lane_row_near(lane, time);
		int64_t distance = llabs(slice_of_row(timeline, row)->start - time);
		if (distance <= least) {
			least = distance;
			found = row;
		}
	}

	return found;
}

/* A thread that waits for another has been in its operator for longer, so the latest start decides. */
size_t timeline_operator_at_time(const struct timeline *timeline, int64_t time, bool on_queue)
{
	size_t found = NO_SLICE;

	EACH(lane, timeline->lanes) {
		if (lane->kind != LANE_FRAMEWORK || (lane->role == THREAD_QUEUE) != on_queue)
			continue;

		size_t row = row_open_at(lane, time);
		if (row == NO_SLICE)
			continue;

		if (found == NO_SLICE || slice_of_row(timeline, row)->start >= slice_of_row(timeline, found)->start)
			found = row;
	}

	return found;
}

size_t timeline_row_of_collective(const struct timeline *timeline, int64_t rank, int64_t start)
{
	size_t found = NO_SLICE;
	int64_t least = INT64_MAX;

	EACH(lane, timeline->lanes) {
		const struct timeline_owner *owner = &timeline->owners.items[lane->owner];
		if (owner->rank != rank || !lane_has_communication(lane))
			continue;

		int64_t time = start - owner->offset;
		size_t row = lane_row_near(lane, time + TIMELINE_ROUNDING_NS);
		int64_t distance = llabs(slice_of_row(timeline, row)->start - time);
		if (distance < least) {
			least = distance;
			found = row;
		}
	}

	return found;
}

size_t timeline_row_named(const struct timeline *timeline, const char *name)
{
	size_t found = NO_SLICE;
	int64_t longest = -1;

	/* A call is longer than the band's stretch for it, and says more. */
	bool wants_communication = text_equal(name, "communication");

	EACH(lane, timeline->lanes)
		EACH(slice, lane->slices) {
			int64_t length = slice->end - slice->start;
			if (length <= longest)
				continue;

			if (text_equal(slice->name, name) || (wants_communication && lane_has_communication(lane))) {
				longest = length;
				found = row_of_slice(lane, slice);
			}
		}

	return found;
}
