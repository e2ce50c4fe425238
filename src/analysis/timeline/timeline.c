/* Lays slices out in lanes, and finds them by row and by time. */
#include "analysis/timeline/timeline.h"

enum { DEPTH_LIMIT = 64, SLICES_TO_A_STEP = 4, CACHE_LINE_BYTES = 64, SIMULATOR_ROUNDING_NS = 1 };

size_t timeline_open_group(struct timeline *timeline, enum lane_kind kind, const char *label, int64_t thread)
{
	struct timeline_lane lane = {
		.label = label, .kind = kind, .owner = timeline->owners.count - 1, .thread = thread
	};
	VECTOR_PUSH(timeline->lanes, lane);
	return timeline->lanes.count - 1;
}

/* An empty lane ends before any time, with room left to subtract from it. */
static int64_t lane_end(const struct timeline_lane *lane)
{
	return lane->slices.count ? lane->slices.items[lane->slices.count - 1].end : INT64_MIN / 2;
}

/* The number of the group's first lane with room for the slice, or the count of lanes if none has. */
static size_t lane_with_room(const struct timeline *timeline, size_t group, const struct slice *slice)
{
	bool simulated = timeline->lanes.items[group].kind == LANE_PIPE;
	int64_t rounding = simulated ? SIMULATOR_ROUNDING_NS : TIMELINE_ROUNDING_NS;

	for (size_t number = group; number < timeline->lanes.count; number++) {
		int64_t end = lane_end(&timeline->lanes.items[number]);
		if (end <= slice->start || (end - rounding <= slice->start && end < slice->end))
			return number;
	}

	return timeline->lanes.count;
}

static void add_deeper_lane(struct timeline *timeline, size_t group)
{
	const struct timeline_lane *first = &timeline->lanes.items[group];
	struct timeline_lane lane = {
		.label = first->label,
		.kind = first->kind,
		.owner = first->owner,
		.depth = timeline->lanes.count - group,
		.thread = first->thread,
		.role = first->role,
		.stream = first->stream,
	};
	VECTOR_PUSH(timeline->lanes, lane);
}

void timeline_add(struct timeline *timeline, size_t group, struct slice slice)
{
	size_t number = lane_with_room(timeline, group, &slice);
	if (number - group == DEPTH_LIMIT)
		return;
	if (number == timeline->lanes.count)
		add_deeper_lane(timeline, group);

	/* A slice that only the rounding of times makes overlap its neighbour is cut to fit. */
	struct timeline_lane *lane = &timeline->lanes.items[number];
	slice.start = MAX(slice.start, lane_end(lane));

	const struct slice *last = lane->slices.count ? &lane->slices.items[lane->slices.count - 1] : NULL;
	slice.busy = last ? last->busy + (last->end - last->start) : 0;
	if (lane->kind == LANE_COUNTER)
		lane->peak = MAX(lane->peak, slice.value);
	VECTOR_PUSH(lane->slices, slice);
}

static void index_lane(struct timeline_lane *lane)
{
	const struct slice *slices = lane->slices.items;
	int64_t start = slices[0].start;
	size_t steps = lane->slices.count / SLICES_TO_A_STEP + 1;
	lane->index_step = (lane_end(lane) - start) / (int64_t)steps + 1;
	lane->index = allocate(steps + 1, sizeof(*lane->index));

	size_t next = 0;
	for (size_t step = 0; step <= steps; step++) {
		while (next < lane->slices.count && slices[next].end - start <= (int64_t)step * lane->index_step)
			next++;
		lane->index[step] = (uint32_t)next;
	}
}

void timeline_settle(struct timeline *timeline)
{
	timeline->extent = (struct interval){ .start = INT64_MAX, .end = INT64_MIN };
	timeline->focus = NO_SLICE;

	size_t kept = 0;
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
	/* Rows are mostly asked for in order, cell by cell. */
	static _Thread_local size_t latest;
	const struct timeline_lane *guess = &timeline->lanes.items[MIN(latest, timeline->lanes.count - 1)];
	if (row >= guess->first_row && row - guess->first_row < guess->slices.count)
		return guess;

	size_t low = 0;
	size_t high = timeline->lanes.count;
	while (high - low > 1) {
		size_t middle = (low + high) / 2;
		if (timeline->lanes.items[middle].first_row <= row)
			low = middle;
		else
			high = middle;
	}

	latest = low;
	return &timeline->lanes.items[low];
}

const struct slice *slice_of_row(const struct timeline *timeline, size_t row)
{
	const struct timeline_lane *lane = lane_of_row(timeline, row);
	return &lane->slices.items[row - lane->first_row];
}

bool lane_has_kernels(const struct timeline_lane *lane)
{
	return lane->kind == LANE_STREAM || lane->kind == LANE_COMMUNICATION;
}

bool lane_has_communication(const struct timeline_lane *lane)
{
	return lane->kind == LANE_COMMUNICATION || lane->kind == LANE_COLLECTIVES_ALONE;
}

bool lane_is_on_host(const struct timeline_lane *lane)
{
	return lane->kind == LANE_FRAMEWORK || lane->kind == LANE_CANN || lane->kind == LANE_PYTHON;
}

/* The index's entry for the step that has a time within the lane. */
static const uint32_t *index_entry(const struct timeline_lane *lane, int64_t time)
{
	return &lane->index[(time - lane->slices.items[0].start) / lane->index_step];
}

size_t lane_index_after(const struct timeline_lane *lane, int64_t time)
{
	if (time < lane->slices.items[0].start)
		return 0;
	if (time >= lane_end(lane))
		return lane->slices.count;

	const uint32_t *bounds = index_entry(lane, time);
	size_t low = bounds[0];
	size_t high = bounds[1];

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

	/* A step's slices start anywhere in a cache line, so they reach half a line further on average. */
	const size_t span = SLICES_TO_A_STEP * sizeof(struct slice) + CACHE_LINE_BYTES / 2;
	const char *first = (const char *)&lane->slices.items[*index_entry(lane, time)];
	for (size_t offset = 0; offset <= span; offset += CACHE_LINE_BYTES)
		__builtin_prefetch(first + offset);
}

size_t lane_row_near(const struct timeline_lane *lane, int64_t time)
{
	const struct slice *slices = lane->slices.items;
	size_t next = lane_index_after(lane, time);
	if (next == lane->slices.count)
		return lane->first_row + next - 1;

	bool previous_is_nearer = next > 0 && time - slices[next - 1].end < slices[next].start - time;
	return lane->first_row + (previous_is_nearer ? next - 1 : next);
}
