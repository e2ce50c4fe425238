/* Moving about in a timeline. */
#include "ui/timeline_keys.h"

#include "base/number.h"
#include "base/text.h"
#include "ui/actions.h"
#include "view/drill.h"

enum { NARROWEST_NS = 80 };

/* The length of a view, as a multiple of the length of what it shows. */
static const double WIDEST_SCALE = 1.04;
static const double EVERYTHING_SCALE = 1.02;
static const double FOCUSED_STEP_SCALE = 1.05;
static const double FOCUSED_EVENT_SCALE = 4;
static const double SURROUNDED_SCALE = 2;
static const double FITTED_EVENT_SCALE = 1.25;

/* Centres the view on `middle`, as nearly as leaves no more than a margin empty. */
static void set_view(struct sheet *sheet, int64_t middle, double length)
{
	struct interval extent = timeline_of(sheet)->extent;
	int64_t whole = extent.end - extent.start;
	int64_t half = rounded(CLAMP(length, NARROWEST_NS, WIDEST_SCALE * (double)whole) / 2);

	int64_t margin = half / 25;
	int64_t inset = MIN(half - margin, whole / 2);
	middle = CLAMP(middle, extent.start + inset, extent.end - inset);
	sheet->viewport.view = (struct interval){ .start = middle - half, .end = middle + half };
}

static int64_t middle_of(int64_t start, int64_t end)
{
	return start + (end - start) / 2;
}

static double view_length(const struct sheet *sheet)
{
	return (double)(sheet->viewport.view.end - sheet->viewport.view.start);
}

static void show_interval(struct sheet *sheet, int64_t start, int64_t end, double scale)
{
	set_view(sheet, middle_of(start, end), scale * (double)(end - start));
}

static void show_everything(struct sheet *sheet)
{
	struct interval extent = timeline_of(sheet)->extent;
	show_interval(sheet, extent.start, extent.end, EVERYTHING_SCALE);
}

static void place_cursor(struct sheet *sheet, size_t row, int64_t moment)
{
	sheet->cursor = row;
	sheet->viewport.revealed = row;
	sheet->viewport.moment = moment;
}

static bool is_in_view(const struct sheet *sheet, const struct slice *slice)
{
	return slice->end >= sheet->viewport.view.start && slice->start < sheet->viewport.view.end;
}

const struct timeline_owner *cursor_owner(const struct sheet *sheet)
{
	const struct timeline *timeline = timeline_of(sheet);
	return &timeline->owners.items[lane_of_row(timeline, sheet->cursor)->owner];
}

struct timeline_place place_of_cursor(const struct sheet *sheet)
{
	const struct timeline_lane *lane = lane_of_row(timeline_of(sheet), sheet->cursor);
	const struct timeline_owner *owner = cursor_owner(sheet);
	struct interval view = sheet->viewport.view;

	return (struct timeline_place){
		.view = { .start = view.start - owner->origin, .end = view.end - owner->origin },
		.moment = sheet->viewport.moment - owner->origin,
		.rank = owner->rank,
		.lane = lane->label,
		.depth = lane->depth,
	};
}

/* The lane of the same rank and name if there is one, else one of that rank, else the first. */
static const struct timeline_lane *lane_of_place(const struct timeline *timeline, const struct timeline_place *place)
{
	const struct timeline_lane *found = NULL;

	EACH(lane, timeline->lanes) {
		if (timeline->owners.items[lane->owner].rank != place->rank)
			continue;

		if (text_equal(lane->label, place->lane) && lane->depth == place->depth)
			return lane;
		if (!found)
			found = lane;
	}

	return found ? found : timeline->lanes.items;
}

static void return_to_kept_place(struct sheet *sheet)
{
	const struct timeline *timeline = timeline_of(sheet);
	struct timeline_place place = sheet->kept_place;
	const struct timeline_lane *lane = lane_of_place(timeline, &place);
	int64_t origin = timeline->owners.items[lane->owner].origin;
	sheet->kept_place = (struct timeline_place){ 0 };

	show_interval(sheet, origin + place.view.start, origin + place.view.end, 1);
	place_cursor(sheet, lane_row_near(lane, origin + place.moment), origin + place.moment);
}

static void open_viewport(struct sheet *sheet)
{
	const struct timeline *timeline = timeline_of(sheet);
	sheet->viewport.revealed = NO_SLICE;
	sheet->viewport.mark = NONE;
	fold_lanes_to_fit(sheet, sheet_page_height(sheet));

	if (sheet->kept_place.view.end > sheet->kept_place.view.start) {
		return_to_kept_place(sheet);
		return;
	}
	if (timeline->focus_time.end > timeline->focus_time.start) {
		show_interval(sheet, timeline->focus_time.start, timeline->focus_time.end, FITTED_EVENT_SCALE);
		place_cursor(sheet, timeline->focus, slice_of_row(timeline, timeline->focus)->start);
		return;
	}
	if (timeline->focus == NO_SLICE) {
		sheet->cursor = 0;
		show_everything(sheet);
		return;
	}

	sheet->cursor = timeline->focus;
	const struct slice *slice = slice_of_row(timeline, sheet->cursor);
	bool is_step = lane_of_row(timeline, sheet->cursor)->kind == LANE_STEPS;
	show_interval(sheet, slice->start, slice->end, is_step ? FOCUSED_STEP_SCALE : FOCUSED_EVENT_SCALE);
}

static void reveal_cursor(struct sheet *sheet)
{
	const struct slice *slice = slice_of_row(timeline_of(sheet), sheet->cursor);
	if (!is_in_view(sheet, slice)) {
		/* A short event is centred, and a long one starts a quarter of the way across. */
		double length = view_length(sheet);
		int64_t offset = MIN((slice->end - slice->start) / 2, rounded(length / 4));
		set_view(sheet, slice->start + offset, length);
	}

	int64_t visible_start = MAX(slice->start, sheet->viewport.view.start);
	int64_t visible_end = MIN(slice->end, sheet->viewport.view.end);
	place_cursor(sheet, sheet->cursor, middle_of(visible_start, visible_end));
}

void settle_viewport(struct sheet *sheet)
{
	if (!sheet->viewport.choices)
		open_viewport(sheet);
	if (sheet->viewport.revealed != sheet->cursor)
		reveal_cursor(sheet);

	/* A search or a flow may have led into a hidden lane. */
	if (choice_at_cursor(sheet)->hidden) {
		choice_at_cursor(sheet)->hidden = false;
		lay_out_timeline_lines(sheet);
	}
}

void show_around(struct sheet *sheet, struct interval time, size_t row)
{
	show_interval(sheet, time.start, time.end, SURROUNDED_SCALE);

	const struct slice *slice = slice_of_row(timeline_of(sheet), row);
	int64_t middle = middle_of(slice->start, slice->end);
	place_cursor(sheet, row, CLAMP(middle, time.start, time.end));
}

struct sheet *settled_sheet(const struct explorer *explorer)
{
	struct sheet *sheet = explorer_sheet(explorer);
	settle_viewport(sheet);
	return sheet;
}

static struct timeline_line cursor_line(const struct sheet *sheet)
{
	return sheet->viewport.lines.items[line_of_cursor(sheet)];
}

/* Zooms in for 1 and out for -1. The cursor's moment stays in its place. */
void zoom_time(struct explorer *explorer, int amount)
{
	struct sheet *sheet = settled_sheet(explorer);
	if (amount >= 0 && view_length(sheet) <= NARROWEST_NS)
		return;

	struct interval view = sheet->viewport.view;
	int64_t fixed = CLAMP(sheet->viewport.moment, view.start, view.end);
	double factor = amount > 0 ? 0.5 : 2;
	int64_t to_middle = rounded((double)(middle_of(view.start, view.end) - fixed) * factor);
	set_view(sheet, fixed + to_middle, view_length(sheet) * factor);
}

/* Moves by quarters of the view, and takes along a cursor that would be left behind. */
void pan_time(struct explorer *explorer, int amount)
{
	struct sheet *sheet = settled_sheet(explorer);
	const struct interval *view = &sheet->viewport.view;
	int64_t shift = rounded(amount * view_length(sheet) / 4);
	set_view(sheet, middle_of(view->start, view->end) + shift, view_length(sheet));

	if (sheet->viewport.moment < view->start || sheet->viewport.moment >= view->end) {
		int64_t middle = middle_of(view->start, view->end);
		place_cursor(sheet, line_row_near(timeline_of(sheet), cursor_line(sheet), middle), middle);
	}
}

/* Fits the view to the cursor's event for 1, and to everything for 0. */
void fit_time(struct explorer *explorer, int amount)
{
	struct sheet *sheet = settled_sheet(explorer);
	if (amount) {
		const struct slice *slice = slice_of_row(timeline_of(sheet), sheet->cursor);
		show_interval(sheet, slice->start, slice->end, FITTED_EVENT_SCALE);
	} else {
		show_everything(sheet);
	}
	sheet->viewport.revealed = NO_SLICE;
}

/* Moves by one event, or for a larger amount to the first or last. */
void step_events(struct explorer *explorer, int amount)
{
	struct sheet *sheet = settled_sheet(explorer);
	const struct timeline *timeline = timeline_of(sheet);
	struct timeline_line line = cursor_line(sheet);

	size_t row = NO_SLICE;
	if (abs(amount) == 1)
		row = line_row_after(timeline, line, sheet->cursor, amount);
	else
		row = line_row_near(timeline, line, amount > 0 ? timeline->extent.end + 1 : timeline->extent.start - 1);

	if (row != NO_SLICE)
		sheet->cursor = row;
}

/* Passes over lines that have nothing in view, if any further one has. */
void step_lanes(struct explorer *explorer, int amount)
{
	struct sheet *sheet = settled_sheet(explorer);
	const struct timeline *timeline = timeline_of(sheet);
	const struct timeline_line *lines = sheet->viewport.lines.items;
	int64_t moment = sheet->viewport.moment;

	int64_t last = (int64_t)sheet->viewport.lines.count - 1;
	int64_t wanted = CLAMP((int64_t)line_of_cursor(sheet) + amount, 0, last);
	int direction = amount > 0 ? 1 : -1;

	for (int64_t line = wanted; line >= 0 && line <= last; line += direction) {
		size_t row = line_row_near(timeline, lines[line], moment);
		if (is_in_view(sheet, slice_of_row(timeline, row))) {
			place_cursor(sheet, row, moment);
			return;
		}
	}
	place_cursor(sheet, line_row_near(timeline, lines[wanted], moment), moment);
}

void fold_lanes(struct explorer *explorer, int amount)
{
	(void)amount;
	struct sheet *sheet = settled_sheet(explorer);
	if (turn_fold_at_cursor(sheet))
		return;

	if (lane_has_communication(lane_of_row(timeline_of(sheet), sheet->cursor)))
		explorer_say(explorer, STYLE_WARNING, _("Found %s. %s"), records_lack(RECORDS_SUBTASKS),
			     records_remedy(RECORDS_SUBTASKS, survey_is_on_gpus(&explorer->context.dataset->survey)));
	else
		explorer_say(explorer, STYLE_WARNING, _("This line has nothing to unfold."));
}

void pin_lanes(struct explorer *explorer, int amount)
{
	(void)amount;
	struct sheet *sheet = settled_sheet(explorer);
	struct lane_choice *choice = choice_at_cursor(sheet);

	choice->pinned = !choice->pinned;
	lay_out_timeline_lines(sheet);
}

void follow_flow(struct explorer *explorer, int amount)
{
	(void)amount;
	struct sheet *sheet = settled_sheet(explorer);
	size_t row = timeline_follow(timeline_of(sheet), sheet->cursor);

	if (row != NO_SLICE)
		sheet->cursor = row;
	else
		explorer_say(explorer, STYLE_WARNING, _("No launch or flag links this event to another."));
}

/* The range covers the marked event and the cursor's. */
void mark_range(struct explorer *explorer, int amount)
{
	(void)amount;
	struct sheet *sheet = settled_sheet(explorer);
	const struct timeline *timeline = timeline_of(sheet);
	const struct slice *slice = slice_of_row(timeline, sheet->cursor);
	struct viewport *viewport = &sheet->viewport;

	if (viewport->mark == NONE) {
		viewport->mark = slice->start;
		viewport->mark_end = slice->end;
		explorer_say(explorer, STYLE_PLAIN,
			     _("Marked. Move to the other end and press m for what lies between."));
		return;
	}

	int64_t origin = cursor_owner(sheet)->origin;
	struct drill drill = drill_start(&sheet->answered, sheet->result.table, sheet->cursor, explorer->options->pool);
	struct interval window = {
		.start = MIN(viewport->mark, slice->start) - origin,
		.end = MAX(viewport->mark_end, slice->end) - origin,
	};
	viewport->mark = NONE;

	drill_to_window(&drill, window);
	follow_drill(explorer, &drill);
}
