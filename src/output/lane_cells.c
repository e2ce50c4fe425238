#include "output/lane_cells.h"
#include "records/streams.h"

#include <math.h>

/* The time at which one cell ends and the next starts. */
struct cell_edge {
	int64_t time;
	size_t index; /* of the first slice to end after that time, or the count of slices */
};

int64_t time_at_cell(struct interval view, int width, int cell)
{
	return view.start + llround((double)(view.end - view.start) * cell / width);
}

int cell_at_time(struct interval view, int width, int64_t time)
{
	double share = (double)(time - view.start) / (double)(view.end - view.start);
	double cell = floor(share * width);
	return (int)CLAMP(cell, -1, width);
}

static struct cell_edge edge_at(const struct timeline_lane *lane, int64_t time)
{
	return (struct cell_edge){ .time = time, .index = lane_index_after(lane, time) };
}

/* How long the lane has been busy from its start to the edge. */
static int64_t busy_until(const struct timeline_lane *lane, struct cell_edge edge)
{
	const struct slice *slice = &lane->slices.items[MIN(edge.index, lane->slices.count - 1)];
	return slice->busy + CLAMP(edge.time, slice->start, slice->end) - slice->start;
}

/* Prefers the slice that covers the cell's right half, and then the first in the cell. NULL if it is empty. */
static const struct slice *slice_to_show(const struct timeline_lane *lane, struct cell_edge left,
					 struct cell_edge right, int64_t middle)
{
	const struct slice *slices = lane->slices.items;
	size_t count = lane->slices.count;

	bool covers_right_half = right.index < count && slices[right.index].start <= middle;
	size_t chosen = covers_right_half ? right.index : left.index;
	if (chosen >= count || slices[chosen].start >= right.time)
		return NULL;

	return &slices[chosen];
}

static struct lane_cell cell_between(const struct timeline_lane *lane, struct cell_edge left, struct cell_edge right)
{
	int64_t length = right.time - left.time;
	int64_t middle = left.time + length / 2;
	int64_t busy = busy_until(lane, right) - busy_until(lane, left);

	const struct slice *slice = slice_to_show(lane, left, right, middle);
	bool covers_middle = slice && slice->start <= middle && middle < slice->end;

	return (struct lane_cell){
		.slice = slice,
		.whole = covers_middle && slice->end - slice->start >= 2 * length,
		.busy = (double)busy / (double)MAX(length, 1),
	};
}

void lane_cells(const struct timeline_lane *lane, struct interval view, int width, struct lane_cell *cells)
{
	/* The slices at the edges lie far apart in memory, so all are asked for before any is read. */
	for (int x = 0; x <= width; x++)
		lane_prefetch(lane, time_at_cell(view, width, x));

	struct cell_edge left = edge_at(lane, view.start);
	for (int x = 0; x < width; x++) {
		struct cell_edge right = edge_at(lane, time_at_cell(view, width, x + 1));
		cells[x] = cell_between(lane, left, right);
		left = right;
	}
}

static bool is_wait(const struct timeline_lane *lane, const struct lane_cell *cell)
{
	return lane->kind == LANE_PIPE && cell->slice->part == PART_FREE;
}

/* Whether a cell of a deeper lane says more than the one that is shown. */
static bool covers(const struct timeline_lane *lane, const struct lane_cell *deeper, const struct lane_cell *shown,
		   const struct slice *kept)
{
	if (!deeper->slice || !shown->slice)
		return deeper->slice != NULL;
	if (shown->whole && shown->slice == kept)
		return false;
	if (deeper->whole && deeper->slice == kept)
		return true;
	if (is_wait(lane, deeper) != is_wait(lane, shown))
		return is_wait(lane, shown);

	/* A host's calls nest, and a pipe's instructions only overlap. */
	if (lane->kind == LANE_PIPE)
		return !shown->whole && (deeper->whole || deeper->busy > shown->busy);
	return deeper->whole;
}

void folded_lane_cells(const struct timeline_lane *lanes, size_t count, const struct slice *kept, struct interval view,
		       int width, struct lane_cell *cells)
{
	lane_cells(lanes, view, width, cells);
	if (count == 1)
		return;

	struct lane_cell *deeper = allocate((size_t)width, sizeof(*deeper));
	for (const struct timeline_lane *lane = lanes + 1; lane < lanes + count; lane++) {
		lane_cells(lane, view, width, deeper);
		for (int x = 0; x < width; x++)
			if (covers(lane, &deeper[x], &cells[x], kept))
				cells[x] = deeper[x];
	}

	free(deeper);
}

enum colour slice_colour(const struct timeline_lane *lane, const struct slice *slice)
{
	if (lane_is_on_host(lane))
		return name_colour(slice->name);
	if (lane->kind == LANE_STREAM)
		return category_colour(slice->category);
	if (lane->kind == LANE_SUBTASKS && is_notify_wait(slice->name))
		return COLOUR_WAITING;

	return part_colour(slice->part);
}
