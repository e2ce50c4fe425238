#include "output/lane_cells.h"

#include <math.h>

int64_t time_at_cell(struct interval view, int width, int cell)
{
	return view.start + llround((double)(view.end - view.start) * cell / width);
}

int cell_at_time(struct interval view, int width, int64_t time)
{
	double cell = floor((double)(time - view.start) / (double)(view.end - view.start) * width);
	return (int)CLAMP(cell, -1, width);
}

/* `index` is that of the first slice to end after then. */
static int64_t busy_until(const struct timeline_lane *lane, size_t index, int64_t time)
{
	const struct slice *slice = &lane->slices.items[MIN(index, lane->slices.count - 1)];
	return slice->busy + CLAMP(time, slice->start, slice->end) - slice->start;
}

void lane_cells(const struct timeline_lane *lane, struct interval view, int width, struct lane_cell *cells)
{
	for (int x = 0; x <= width; x++)
		lane_prefetch(lane, time_at_cell(view, width, x));
	int64_t from = view.start;
	size_t first = lane_index_after(lane, from);
	for (int x = 0; x < width; x++) {
		int64_t to = time_at_cell(view, width, x + 1), middle = from + (to - from) / 2;
		size_t next = lane_index_after(lane, to),
		       chosen = next < lane->slices.count && lane->slices.items[next].start <= middle ? next : first;
		const struct slice *slice = chosen < lane->slices.count && lane->slices.items[chosen].start < to ?
						    &lane->slices.items[chosen] :
						    NULL;
		bool whole = slice && slice->start <= middle && middle < slice->end &&
			     slice->end - slice->start >= 2 * (to - from);
		cells[x] = (struct lane_cell){ slice, whole,
					       (double)(busy_until(lane, next, to) - busy_until(lane, first, from)) /
						       (double)MAX(to - from, 1) };
		from = to;
		first = next;
	}
}
