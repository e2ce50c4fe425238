#include "ui/timeline_lines.h"

/* The number of the first lane of the next group. */
static size_t end_of_group(const struct timeline *timeline, size_t first)
{
	size_t end = first + 1;
	while (end < timeline->lanes.count && timeline->lanes.items[end].depth > 0)
		end++;

	return end;
}

static void add_lines(struct sheet *sheet, bool pinned)
{
	const struct timeline *timeline = timeline_of(sheet);
	struct viewport *viewport = &sheet->viewport;

	for (size_t first = 0, end; first < timeline->lanes.count; first = end) {
		end = end_of_group(timeline, first);
		struct lane_choice choice = viewport->choices[first];
		if (choice.pinned != pinned || choice.hidden)
			continue;

		size_t lanes_to_a_line = choice.folded ? end - first : 1;
		for (size_t lane = first; lane < end; lane += lanes_to_a_line)
			VECTOR_PUSH(viewport->lines, (struct timeline_line){ .first = lane, .count = lanes_to_a_line });
	}
}

void lay_out_timeline_lines(struct sheet *sheet)
{
	sheet->viewport.lines.count = 0;
	add_lines(sheet, true);
	sheet->viewport.pinned_lines = sheet->viewport.lines.count;
	add_lines(sheet, false);
}

/* Returns the lines that this saves, which is 0 if nothing is left to fold. */
static size_t fold_deepest_group(const struct timeline *timeline, struct lane_choice *choices)
{
	size_t deepest = 0;
	size_t most_saved = 0;

	for (size_t first = 0, end; first < timeline->lanes.count; first = end) {
		end = end_of_group(timeline, first);
		if (!choices[first].folded && !choices[first].hidden && end - first - 1 > most_saved) {
			deepest = first;
			most_saved = end - first - 1;
		}
	}

	choices[deepest].folded |= most_saved > 0;
	return most_saved;
}

static bool is_host_detail(const struct timeline_lane *lane)
{
	return lane_is_on_host(lane) && (lane->kind != LANE_FRAMEWORK || lane->role == THREAD_QUEUE);
}

/* The first group of each host stays, since the others unfold from it. */
static void hide_host_details(const struct timeline *timeline, struct lane_choice *choices)
{
	for (size_t i = 1; i < timeline->lanes.count; i++) {
		const struct timeline_lane *lane = &timeline->lanes.items[i];
		if (!lane->depth && lane_is_on_host(lane - 1) && is_host_detail(lane))
			choices[i].hidden = true;
	}
}

void fold_lanes_to_fit(struct sheet *sheet, int height)
{
	const struct timeline *timeline = timeline_of(sheet);
	struct lane_choice *choices = allocate(timeline->lanes.count, sizeof(*choices));
	free(sheet->viewport.choices);
	sheet->viewport.choices = choices;

	/* Counters come last, and may lie below the screen. */
	size_t lines = 0;
	for (size_t i = 0; i < timeline->lanes.count; i++) {
		choices[i].hidden = timeline->lanes.items[i].kind == LANE_SUBTASKS;
		if (!choices[i].hidden && timeline->lanes.items[i].kind != LANE_COUNTER)
			lines++;
	}

	size_t wanted = timeline->lanes.items[0].kind == LANE_PIPE ? 0 : (size_t)MAX(height, 0);
	for (size_t saved = 1; lines > wanted && saved; lines -= saved)
		saved = fold_deepest_group(timeline, choices);

	if (lines > wanted && timeline->owners.count > 1)
		hide_host_details(timeline, choices);
	lay_out_timeline_lines(sheet);
}

/* Sub-tasks unfold from their rank's communication, and any host lane from another. */
static bool unfolds_from(const struct timeline_lane *detail, const struct timeline_lane *lane)
{
	if (detail->depth || detail->owner != lane->owner)
		return false;
	if (lane->kind == LANE_COMMUNICATION)
		return detail->kind == LANE_SUBTASKS;

	return lane_is_on_host(lane) && lane_is_on_host(detail);
}

static bool has_hidden_details(const struct sheet *sheet, const struct timeline_lane *lane)
{
	const struct timeline *timeline = timeline_of(sheet);
	for (size_t i = 0; i < timeline->lanes.count; i++)
		if (sheet->viewport.choices[i].hidden && unfolds_from(&timeline->lanes.items[i], lane))
			return true;

	return false;
}

bool line_is_folded(const struct sheet *sheet, struct timeline_line line)
{
	const struct timeline_lane *lane = &timeline_of(sheet)->lanes.items[line.first];
	return line.count > 1 || (!lane->depth && has_hidden_details(sheet, lane));
}

static void hide_details(struct sheet *sheet, const struct timeline_lane *lane, bool hidden)
{
	const struct timeline *timeline = timeline_of(sheet);

	for (size_t i = 0; i < timeline->lanes.count; i++)
		if (unfolds_from(&timeline->lanes.items[i], lane))
			sheet->viewport.choices[i].hidden = hidden;
}

bool turn_fold_at_cursor(struct sheet *sheet)
{
	const struct timeline_lane *lane = lane_of_row(timeline_of(sheet), sheet->cursor);
	struct lane_choice *choice = choice_at_cursor(sheet);
	size_t lines_before = sheet->viewport.lines.count;

	if (has_hidden_details(sheet, lane)) {
		hide_details(sheet, lane, false);
		if (lane->kind == LANE_COMMUNICATION)
			choice->folded = false;
	} else {
		choice->folded = !choice->folded;
		if (lane->kind == LANE_COMMUNICATION)
			hide_details(sheet, lane, choice->folded);
	}

	lay_out_timeline_lines(sheet);
	return sheet->viewport.lines.count != lines_before;
}

struct lane_choice *choice_at_cursor(struct sheet *sheet)
{
	const struct timeline *timeline = timeline_of(sheet);
	const struct timeline_lane *lane = lane_of_row(timeline, sheet->cursor);
	while (lane > timeline->lanes.items && lane->depth > 0)
		lane--;

	return &sheet->viewport.choices[lane - timeline->lanes.items];
}

size_t line_of_cursor(const struct sheet *sheet)
{
	const struct timeline *timeline = timeline_of(sheet);
	size_t lane = (size_t)(lane_of_row(timeline, sheet->cursor) - timeline->lanes.items);

	EACH(line, sheet->viewport.lines)
		if (lane >= line->first && lane < line->first + line->count)
			return (size_t)(line - sheet->viewport.lines.items);

	return 0;
}

size_t line_row_near(const struct timeline *timeline, struct timeline_line line, int64_t time)
{
	size_t found = NO_SLICE;
	int64_t least = INT64_MAX;

	for (size_t lane = line.first; lane < line.first + line.count; lane++) {
		size_t row = lane_row_near(&timeline->lanes.items[lane], time);
		const struct slice *slice = slice_of_row(timeline, row);
		int64_t distance = llabs(CLAMP(time, slice->start, slice->end) - time);
		if (distance <= least) {
			least = distance;
			found = row;
		}
	}

	return found;
}

/* Events that start together go by their rows. */
static bool comes_after(const struct timeline *timeline, size_t row, size_t other, int direction)
{
	int64_t ns_later = slice_of_row(timeline, row)->start - slice_of_row(timeline, other)->start;
	int64_t order = ns_later ? ns_later : (int64_t)row - (int64_t)other;
	return direction * order > 0;
}

/* The lane's first event in that direction from the row's, or NO_SLICE. */
static size_t lane_row_after(const struct timeline *timeline, const struct timeline_lane *lane, size_t row,
			     int direction)
{
	int64_t first = (int64_t)lane->first_row;
	int64_t end = first + (int64_t)lane->slices.count;
	int64_t next = (int64_t)lane_row_near(lane, slice_of_row(timeline, row)->start);

	/* Events without a length may share that moment, so the search backs up before it goes on. */
	while (next - direction >= first && next - direction < end &&
	       comes_after(timeline, (size_t)(next - direction), row, direction))
		next -= direction;

	for (; next >= first && next < end; next += direction)
		if (comes_after(timeline, (size_t)next, row, direction))
			return (size_t)next;

	return NO_SLICE;
}

size_t line_row_after(const struct timeline *timeline, struct timeline_line line, size_t row, int direction)
{
	size_t found = NO_SLICE;

	for (size_t lane = line.first; lane < line.first + line.count; lane++) {
		size_t next = lane_row_after(timeline, &timeline->lanes.items[lane], row, direction);
		if (next != NO_SLICE && (found == NO_SLICE || comes_after(timeline, found, next, direction)))
			found = next;
	}

	return found;
}
