#include "analysis/timeline/timeline.h"

#include "base/text.h"
#include "read/shared/launches.h"

enum { DEPTH_LIMIT = 64, ROUNDING_NS = 500, SLICES_TO_A_STEP = 4 };

size_t timeline_open_group(struct timeline *timeline, enum lane_kind kind, const char *label, int64_t thread)
{
	VECTOR_PUSH(timeline->lanes,
		    (struct timeline_lane){ label, kind, timeline->owners.count - 1, .thread = thread });
	return timeline->lanes.count - 1;
}

static int64_t lane_end(const struct timeline_lane *lane)
{
	return lane->slices.count ? lane->slices.items[lane->slices.count - 1].end : INT64_MIN / 2;
}

/* A slice that only the rounding of times makes overlap its neighbour is cut to fit. */
void timeline_add(struct timeline *timeline, size_t group, struct slice slice)
{
	int64_t rounding = timeline->lanes.items[group].kind == LANE_PIPE ? 1 : ROUNDING_NS;
	size_t number = group;
	for (; number < timeline->lanes.count; number++) {
		int64_t end = lane_end(&timeline->lanes.items[number]);
		if (end <= slice.start || (end - rounding <= slice.start && end < slice.end))
			break;
	}
	if (number - group == DEPTH_LIMIT)
		return;
	if (number == timeline->lanes.count) {
		const struct timeline_lane first = timeline->lanes.items[group];
		VECTOR_PUSH(timeline->lanes, (struct timeline_lane){ first.label, first.kind, first.owner,
								     number - group, first.thread });
	}
	struct timeline_lane *lane = &timeline->lanes.items[number];
	const struct slice *last = lane->slices.count ? &lane->slices.items[lane->slices.count - 1] : NULL;
	slice.start = MAX(slice.start, lane_end(lane));
	slice.busy = last ? last->busy + (last->end - last->start) : 0;
	if (lane->kind == LANE_COUNTER)
		lane->peak = MAX(lane->peak, slice.value);
	VECTOR_PUSH(lane->slices, slice);
}

static void index_lane(struct timeline_lane *lane)
{

	const struct slice *slices = lane->slices.items;
	size_t steps = lane->slices.count / SLICES_TO_A_STEP + 1;
	lane->index_step = (lane_end(lane) - slices[0].start) / (int64_t)steps + 1;
	lane->index = allocate(steps + 1, sizeof(*lane->index));
	for (size_t step = 0, next = 0; step <= steps; step++) {
		while (next < lane->slices.count &&
		       slices[next].end - slices[0].start <= (int64_t)step * lane->index_step)
			next++;
		lane->index[step] = (uint32_t)next;
	}
}

void timeline_settle(struct timeline *timeline)
{
	size_t kept = 0;
	timeline->extent = (struct interval){ INT64_MAX, INT64_MIN };
	timeline->focus = NO_SLICE;
	EACH(lane, timeline->lanes) {
		if (!lane->slices.count)
			continue;
		index_lane(lane);
		lane->first_row = timeline->row_count;
		timeline->row_count += lane->slices.count;
		if (lane->kind != LANE_COUNTER) {
			timeline->extent.start = MIN(timeline->extent.start, lane->slices.items[0].start);
			timeline->extent.end = MAX(timeline->extent.end, lane_end(lane));
		}
		timeline->lanes.items[kept++] = *lane;
	}
	timeline->lanes.count = kept;
}

void timeline_free(struct timeline *timeline)
{
	EACH(lane, timeline->lanes) {
		free(lane->slices.items);
		free(lane->index);
	}
	EACH(owner, timeline->owners)
		records_release(owner->host);
	free(timeline->lanes.items);
	free(timeline->owners.items);
	free(timeline->flows.items);
}

const struct timeline_lane *lane_of_row(const struct timeline *timeline, size_t row)
{
	size_t low = 0, high = timeline->lanes.count;
	while (high - low > 1) {
		size_t middle = (low + high) / 2;
		*(timeline->lanes.items[middle].first_row <= row ? &low : &high) = middle;
	}
	return &timeline->lanes.items[low];
}

const struct slice *slice_of_row(const struct timeline *timeline, size_t row)
{
	const struct timeline_lane *lane = lane_of_row(timeline, row);
	return &lane->slices.items[row - lane->first_row];
}

size_t lane_index_after(const struct timeline_lane *lane, int64_t time)
{
	if (time < lane->slices.items[0].start || time >= lane_end(lane))
		return time < lane->slices.items[0].start ? 0 : lane->slices.count;
	const uint32_t *bounds = &lane->index[(time - lane->slices.items[0].start) / lane->index_step];
	size_t low = bounds[0], high = bounds[1];
	while (low < high) {
		size_t middle = (low + high) / 2;
		if (lane->slices.items[middle].end <= time)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

void lane_prefetch(const struct timeline_lane *lane, int64_t time)
{
	if (time < lane->slices.items[0].start || time >= lane_end(lane))
		return;
	const char *first =
		(const char *)&lane->slices.items[lane->index[(time - lane->slices.items[0].start) / lane->index_step]];
	for (size_t offset = 0; offset <= SLICES_TO_A_STEP * sizeof(struct slice) + 32; offset += 64)
		__builtin_prefetch(first + offset);
}

size_t lane_row_near(const struct timeline_lane *lane, int64_t time)
{
	size_t index = lane_index_after(lane, time);
	const struct slice *slices = lane->slices.items;
	if (index == lane->slices.count || (index && time - slices[index - 1].end < slices[index].start - time))
		index--;
	return lane->first_row + index;
}

/* The deepest slice that is open then, in lanes of those two kinds. */
static size_t row_at(const struct timeline *timeline, size_t owner, enum lane_kind first, enum lane_kind second,
		     struct moment moment)
{
	size_t found = NO_SLICE;
	int64_t time = moment.time - timeline->owners.items[owner].offset;
	EACH(lane, timeline->lanes) {
		if (lane->owner != owner || (lane->kind != first && lane->kind != second) ||
		    (moment.thread != NONE && lane->thread != (uint32_t)moment.thread))
			continue;
		size_t row = lane_row_near(lane, time + (moment.thread == NONE ? ROUNDING_NS : 0));
		const struct slice *slice = slice_of_row(timeline, row);
		if (moment.thread == NONE ? llabs(slice->start - time) <= 2 * (int64_t)ROUNDING_NS :
					    slice->start <= time && time < slice->end)
			found = row;
	}
	return found;
}

size_t timeline_follow(const struct timeline *timeline, size_t row)
{
	const struct timeline_lane *lane = lane_of_row(timeline, row);
	const struct timeline_owner *owner = &timeline->owners.items[lane->owner];
	const struct slice *slice = slice_of_row(timeline, row);
	int64_t start = slice->start + owner->offset, end = slice->end + owner->offset, first = INT64_MAX;
	EACH(flow, timeline->flows)
		if (flow->rows[0] == row || flow->rows[1] == row)
			return flow->rows[flow->rows[0] == row];
	if (!owner->host)
		return NO_SLICE;
	if (lane->kind == LANE_STREAM || lane->kind == LANE_COMMUNICATION) {
		const struct launch *launch = launch_of(owner->host, start);
		enum lane_kind kind = launch && launch->framework.time != NONE ? LANE_FRAMEWORK : LANE_CANN;
		return launch ? row_at(timeline, lane->owner, kind, kind, launch_moment(launch)) : NO_SLICE;
	}
	size_t found = NO_SLICE;
	EACH(launch, launches_in(owner->host))
		for (int side = 0; side < 2; side++) {
			struct moment moment = side ? launch->cann : launch->framework;
			if (moment.time < start || moment.time >= MIN(end, first) ||
			    (uint32_t)moment.thread != lane->thread)
				continue;
			size_t kernel = row_at(timeline, lane->owner, LANE_STREAM, LANE_COMMUNICATION,
					       (struct moment){ launch->task_start, NONE });
			found = kernel == NO_SLICE ? found : kernel;
			first = kernel == NO_SLICE ? first : moment.time;
		}
	return found;
}

size_t timeline_search(const struct timeline *timeline, size_t row, int direction, const char *text)
{
	int64_t from = slice_of_row(timeline, row)->start;
	size_t found = NO_SLICE;
	uint64_t least = UINT64_MAX;
	const char *refused = NULL;
	EACH(lane, timeline->lanes)
		EACH(slice, lane->slices) {
			size_t own = lane->first_row + (size_t)(slice - lane->slices.items);
			/* Unsigned, what lies behind is furthest ahead. Events at one moment go by their rows. */
			uint64_t distance = (uint64_t)(direction * (slice->start - from)) -
					    (slice->start == from && direction * ((int64_t)own - (int64_t)row) <= 0);
			if ((distance >= least && found != NO_SLICE) || slice->name == refused)
				continue;
			if (contains_smart_case(slice->name, text)) {
				least = distance;
				found = own;
			} else {
				refused = slice->name;
			}
		}
	return found;
}
