#include "ui/timeline_path.h"

#include "base/number.h"
#include "base/text.h"
#include "output/lane_cells.h"
#include "ui/actions.h"
#include "ui/path_marks.h"
#include "ui/timeline_keys.h"

const struct path_stretches *explorer_path(const struct explorer *explorer)
{
	const struct sheet *sheet = explorer->path_stretches;
	return sheet_ready(sheet) ? sheet->result.table->source.context : NULL;
}

/* The timeline's owner that shows the stretch, or NULL. */
static const struct timeline_owner *owner_of(const struct timeline *timeline, const struct path_stretch *stretch)
{
	EACH(owner, timeline->owners) {
		bool other_device =
			owner->device != NONE && stretch->device != NONE && owner->device != stretch->device;
		if (text_equal(owner->capture, stretch->capture) && !other_device)
			return owner;
	}
	return NULL;
}

static struct interval on_axis(struct interval time, const struct timeline_owner *owner)
{
	return (struct interval){ .start = owner->origin + time.start, .end = owner->origin + time.end };
}

/* What the path does within one cell of the screen. */
struct path_cell {
	int64_t times[PATH_CAUSE_COUNT];
	enum path_cause largest;
	bool current; /* the stretch that was stepped to lies in it */
};

static void add_to_cells(struct path_cell *cells, int width, struct interval view, struct path_piece piece,
			 bool current)
{
	int first = MAX(cell_at_time(view, width, piece.time.start), 0);
	int last = MIN(cell_at_time(view, width, piece.time.end), width - 1);

	for (int x = first; x <= last; x++) {
		int64_t start = MAX(piece.time.start, time_at_cell(view, width, x));
		int64_t end = MIN(piece.time.end, time_at_cell(view, width, x + 1));
		struct path_cell *cell = &cells[x];

		cell->times[piece.cause] += MAX(end - start, 0);
		cell->current |= current;
		if (cell->times[piece.cause] > cell->times[cell->largest])
			cell->largest = piece.cause;
	}
}

static void fill_cells(struct path_cell *cells, int width, const struct sheet *sheet, const struct path_stretches *path)
{
	struct interval view = sheet->viewport.view;
	for (size_t i = 0; i < path->stretches.count; i++) {
		const struct path_stretch *stretch = &path->stretches.items[i];
		const struct timeline_owner *owner = owner_of(timeline_of(sheet), stretch);
		if (!owner || owner->origin + stretch->time.end < view.start ||
		    owner->origin + stretch->time.start > view.end)
			continue;

		for (size_t k = 0; k < stretch->piece_count; k++) {
			struct path_piece piece = path->pieces.items[stretch->first_piece + k];
			piece.time = on_axis(piece.time, owner);
			add_to_cells(cells, width, view, piece, i == sheet->path.stretch);
		}
	}
}

void draw_path_track(struct pen pen, const struct sheet *sheet, const struct path_stretches *path)
{
	int width = pen.end - pen.x;
	if (width <= 0)
		return;

	struct path_cell *cells = allocate((size_t)width, sizeof(*cells));
	fill_cells(cells, width, sheet, path);

	for (int x = 0; x < width; x++) {
		enum path_cause cause = cells[x].largest;

		/* Brackets stand just outside the current stretch. */
		if (!cells[x].current && x + 1 < width && cells[x + 1].current)
			pen_repeat(&pen, STYLE_ACCENT, "[", 1);
		else if (!cells[x].current && x > 0 && cells[x - 1].current)
			pen_repeat(&pen, STYLE_ACCENT, "]", 1);
		else if (cells[x].times[cause])
			pen_cause(&pen, cause, 1);
		else
			pen.x++;
	}
	free(cells);
}

/* The first press only marks the path, and goes to where the cursor meets it. */
void step_along_path(struct explorer *explorer, int amount)
{
	struct path_cursor *cursor = &explorer_sheet(explorer)->path;
	if (cursor->marked)
		cursor->moves += amount;
	else
		*cursor = (struct path_cursor){ .marked = true, .stretch = NO_ROW };
	cursor->unsettled = true;

	if (explorer->path_stretches->interrupted && !explorer->path_stretches->work)
		sheet_rebuild(explorer->path_stretches);
}

/* The first stretch on the cursor's rank that has not ended by the cursor's event, or else the path's first. */
static size_t stretch_at_cursor(const struct sheet *sheet, const struct path_stretches *path)
{
	const struct timeline *timeline = timeline_of(sheet);
	const struct timeline_lane *lane = lane_of_row(timeline, sheet->cursor);
	const struct timeline_owner *owner = &timeline->owners.items[lane->owner];
	int64_t moment = slice_of_row(timeline, sheet->cursor)->start - owner->origin;
	if (sheet->cursor == 0)
		return 0;

	for (size_t i = 0; i < path->stretches.count; i++)
		if (owner_of(timeline, &path->stretches.items[i]) == owner &&
		    path->stretches.items[i].time.end > moment)
			return i;
	return 0;
}

/* The owner's event whose ends are closest to those of that time, or NO_SLICE. */
static size_t row_most_like(const struct timeline *timeline, const struct timeline_owner *owner, struct interval time)
{
	size_t found = NO_SLICE;
	int64_t least = INT64_MAX;

	/* The kernels' lanes follow the band, so they win a tie. */
	EACH(lane, timeline->lanes) {
		if (&timeline->owners.items[lane->owner] != owner || lane->kind == LANE_COUNTER ||
		    lane->kind == LANE_SUBTASKS)
			continue;

		size_t row = lane_row_near(lane, time.start + (time.end - time.start) / 2);
		const struct slice *slice = slice_of_row(timeline, row);
		int64_t distance = llabs(slice->start - time.start) + llabs(slice->end - time.end);
		if (distance <= least) {
			least = distance;
			found = row;
		}
	}
	return found;
}

/* A replica ran the same kernels a little earlier or later. Gives the row of that name, nearby, of the closest length.
 */
static size_t row_on_replica(const struct timeline *timeline, size_t near, const char *name, struct interval time)
{
	enum { NEIGHBOURS = 16 };

	const struct timeline_lane *lane = lane_of_row(timeline, near);
	size_t index = near - lane->first_row;
	size_t end = MIN(index + NEIGHBOURS + 1, lane->slices.count);
	size_t found = near;
	int64_t least = INT64_MAX;

	for (size_t i = index - MIN(index, NEIGHBOURS); i < end; i++) {
		const struct slice *slice = &lane->slices.items[i];
		int64_t difference = llabs((slice->end - slice->start) - (time.end - time.start));
		if (difference < least && text_equal(slice->name, name)) {
			least = difference;
			found = lane->first_row + i;
		}
	}
	return found;
}

static void say_stretch(struct explorer *explorer, const struct path_stretches *path, size_t index)
{
	const struct path_stretch *stretch = &path->stretches.items[index];
	struct buffer text = { 0 };
	buffer_format(&text, "%zu/%zu  ", index + 1, path->stretches.count);

	if (stretch->rank != NONE)
		buffer_format(&text, _("rank %" PRId64 " "), stretch->rank);
	if (!stretch->captured)
		buffer_add(&text, _("(not captured) "));
	else if (stretch->shown_rank != NONE && stretch->rank != stretch->shown_rank)
		buffer_format(&text, _("(roughly, on %" PRId64 ") "), stretch->shown_rank);

	add_duration(&text, stretch->time.end - stretch->time.start);
	buffer_format(&text, ": %s", _(path_cause_name(stretch->cause)));
	if (stretch->piece_count > 1)
		buffer_format(&text, " %.0f%%", stretch->cause_share);
	if (stretch->name)
		buffer_format(&text, ", %s", stretch->name);
	if (stretch->name && stretch->piece_count > 1) {
		buffer_add(&text, " ");
		buffer_format(&text, _("and %zu more"), stretch->piece_count - 1);
	}

	explorer_say(explorer, STYLE_HEADING, "%s", text.bytes);
	buffer_free(&text);
}

/* False if the timeline has been asked for that rank already. */
static bool load_rank_of(struct sheet *sheet, const struct path_stretch *stretch, struct text_pool *pool)
{
	struct scope scope = sheet->query.scope;
	scope.name = stretch->capture;
	scope.ranks = NULL;
	scope.devices = NULL;
	if (stretch->shown_rank != NONE)
		scope.ranks = intern_format(pool, "%" PRId64, stretch->shown_rank);
	else if (stretch->device != NONE)
		scope.devices = intern_format(pool, "%" PRId64, stretch->device);
	if (!stretch->capture || scope_equal(&scope, &sheet->query.scope))
		return false;

	sheet->query.scope = scope;
	sheet->query.subject = (struct subject){ .kind = SUBJECT_NONE };
	sheet->wanted = true;
	return true;
}

static void go_to_stretch(struct explorer *explorer, struct sheet *sheet, const struct path_stretches *path)
{
	struct path_cursor *cursor = &sheet->path;
	settle_viewport(sheet);
	if (cursor->stretch == NO_ROW)
		cursor->stretch = stretch_at_cursor(sheet, path);
	cursor->stretch =
		(size_t)CLAMP((int64_t)cursor->stretch + cursor->moves, 0, (int64_t)path->stretches.count - 1);
	cursor->moves = 0;

	const struct path_stretch *stretch = &path->stretches.items[cursor->stretch];
	const struct timeline_owner *owner = owner_of(timeline_of(sheet), stretch);
	if (!owner && load_rank_of(sheet, stretch, explorer->options->pool)) {
		sheet_advance(sheet, &explorer->context, explorer->options->pool);
		return;
	}

	cursor->unsettled = false;
	say_stretch(explorer, path, cursor->stretch);
	if (!owner)
		return;

	struct interval main_time = on_axis(path->pieces.items[stretch->main_piece].time, owner);
	size_t row = row_most_like(timeline_of(sheet), owner, main_time);
	if (row == NO_SLICE)
		return;

	if (stretch->name && stretch->rank != stretch->shown_rank)
		row = row_on_replica(timeline_of(sheet), row, stretch->name, main_time);
	show_around(sheet, on_axis(stretch->time, owner), row);
}

void timeline_path_advance(struct explorer *explorer)
{
	struct sheet *sheet = explorer_sheet(explorer);
	struct sheet *source = explorer->path_stretches;
	if (sheet->path.marked || source->work)
		sheet_advance(source, &explorer->context, explorer->options->pool);

	bool loading = source->work || source->wanted || sheet->work || sheet->wanted;
	if (!sheet->path.unsettled || loading || sheet_key_shape(sheet) != SHAPE_SPANS)
		return;

	const struct path_stretches *path = explorer_path(explorer);
	if (path && path->stretches.count) {
		go_to_stretch(explorer, sheet, path);
		return;
	}

	sheet->path = (struct path_cursor){ 0 };
	explorer_say(explorer, STYLE_WARNING, "%s", path ? _("Nothing here.") : result_problem(&source->result));
}
