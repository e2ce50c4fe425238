/* Moving about in a timeline. */
#include "ui/timeline_keys.h"

#include "base/number.h"
#include "ui/actions.h"
#include "view/drill.h"

enum { NARROWEST_NS = 80 };

/* Leaves no more than a margin empty. */
static void set_view(struct sheet *sheet, int64_t middle, double length)
{
	struct interval extent = timeline_of(sheet)->extent;
	int64_t whole = extent.end - extent.start,
		half = rounded(CLAMP(length, NARROWEST_NS, 1.04 * (double)whole) / 2);
	int64_t inset = MIN(half - half / 25, whole / 2);
	middle = CLAMP(middle, extent.start + inset, extent.end - inset);
	sheet->viewport.view = (struct interval){ middle - half, middle + half };
}

static int64_t middle_of(int64_t start, int64_t end)
{
	return start + (end - start) / 2;
}

static double view_length(const struct sheet *sheet)
{
	return (double)(sheet->viewport.view.end - sheet->viewport.view.start);
}

static void frame(struct sheet *sheet, int64_t start, int64_t end, double factor)
{
	set_view(sheet, middle_of(start, end), factor * (double)(end - start));
}

static void place_cursor(struct sheet *sheet, size_t row, int64_t moment)
{
	sheet->cursor = sheet->viewport.revealed = row;
	sheet->viewport.moment = moment;
}

static bool is_in_view(const struct sheet *sheet, const struct slice *slice)
{
	return slice->end >= sheet->viewport.view.start && slice->start < sheet->viewport.view.end;
}

void settle_viewport(struct sheet *sheet)
{
	const struct timeline *timeline = timeline_of(sheet);
	struct viewport *viewport = &sheet->viewport;
	if (viewport->view.start == viewport->view.end) {
		sheet->cursor = timeline->focus == NO_SLICE ? 0 : timeline->focus;
		const struct slice *slice = slice_of_row(timeline, sheet->cursor);
		viewport->revealed = NO_SLICE;
		viewport->mark = NONE;
		if (timeline->focus == NO_SLICE)
			frame(sheet, timeline->extent.start, timeline->extent.end, 1.02);
		else
			frame(sheet, slice->start, slice->end,
			      lane_of_row(timeline, sheet->cursor)->kind == LANE_STEPS ? 1.05 : 4);
	}
	if (viewport->revealed == sheet->cursor)
		return;
	const struct slice *slice = slice_of_row(timeline, sheet->cursor);
	if (!is_in_view(sheet, slice))
		set_view(sheet, slice->start + MIN((slice->end - slice->start) / 2, rounded(view_length(sheet) / 4)),
			 view_length(sheet));
	place_cursor(sheet, sheet->cursor,
		     middle_of(MAX(slice->start, viewport->view.start), MIN(slice->end, viewport->view.end)));
}

static struct sheet *settled_sheet(const struct explorer *explorer)
{
	struct sheet *sheet = explorer_sheet(explorer);
	settle_viewport(sheet);
	return sheet;
}

/* In, for 1, about the cursor's moment. */
void zoom_time(struct explorer *explorer, int amount)
{
	struct sheet *sheet = settled_sheet(explorer);
	struct interval view = sheet->viewport.view;
	int64_t fixed = CLAMP(sheet->viewport.moment, view.start, view.end);
	double factor = amount > 0 ? 0.5 : 2;
	if (amount < 0 || view_length(sheet) > NARROWEST_NS)
		set_view(sheet, fixed + rounded((double)(middle_of(view.start, view.end) - fixed) * factor),
			 view_length(sheet) * factor);
}

void pan_time(struct explorer *explorer, int amount)
{
	struct sheet *sheet = settled_sheet(explorer);
	const struct timeline *timeline = timeline_of(sheet);
	const struct interval *view = &sheet->viewport.view;
	set_view(sheet, middle_of(view->start, view->end) + rounded(amount * view_length(sheet) / 4),
		 view_length(sheet));
	int64_t middle = middle_of(view->start, view->end);
	if (sheet->viewport.moment < view->start || sheet->viewport.moment >= view->end)
		place_cursor(sheet, lane_row_near(lane_of_row(timeline, sheet->cursor), middle), middle);
}

/* 1 is the cursor's event, and 0 everything. */
void fit_time(struct explorer *explorer, int amount)
{
	struct sheet *sheet = settled_sheet(explorer);
	const struct slice *slice = slice_of_row(timeline_of(sheet), sheet->cursor);
	struct interval extent = amount ? (struct interval){ slice->start, slice->end } : timeline_of(sheet)->extent;
	frame(sheet, extent.start, extent.end, amount ? 1.25 : 1.02);
	sheet->viewport.revealed = NO_SLICE;
}

void step_events(struct explorer *explorer, int amount)
{
	struct sheet *sheet = settled_sheet(explorer);
	const struct timeline_lane *lane = lane_of_row(timeline_of(sheet), sheet->cursor);
	sheet->cursor = (size_t)CLAMP((int64_t)sheet->cursor + amount, (int64_t)lane->first_row,
				      (int64_t)(lane->first_row + lane->slices.count) - 1);
}

/* Passes over lanes that have nothing in view, if any further one has. */
void step_lanes(struct explorer *explorer, int amount)
{
	struct sheet *sheet = settled_sheet(explorer);
	const struct timeline *timeline = timeline_of(sheet);
	int64_t last = (int64_t)timeline->lanes.count - 1,
		from = lane_of_row(timeline, sheet->cursor) - timeline->lanes.items;
	int64_t wanted = CLAMP(from + amount, 0, last), lane = wanted, moment = sheet->viewport.moment;
	while (lane >= 0 && lane <= last &&
	       !is_in_view(sheet, slice_of_row(timeline, lane_row_near(&timeline->lanes.items[lane], moment))))
		lane += amount > 0 ? 1 : -1;
	place_cursor(sheet, lane_row_near(&timeline->lanes.items[lane < 0 || lane > last ? wanted : lane], moment),
		     moment);
}

void follow_flow(struct explorer *explorer, int amount)
{
	(void)amount;
	struct sheet *sheet = settled_sheet(explorer);
	size_t row = timeline_follow(timeline_of(sheet), sheet->cursor);
	if (row != NO_SLICE)
		sheet->cursor = row;
	else if (timeline_of(sheet)->owners.count > 1)
		explorer_say(explorer, STYLE_WARNING, _("Stacked ranks have no host lanes; t opens this rank alone."));
	else
		explorer_say(explorer, STYLE_WARNING, _("No launch or flag links this event to another."));
}

/* The range covers the marked event and the cursor's. */
/* When the first task of the cursor's rank started, in the timeline's time. */
static int64_t cursor_origin(const struct sheet *sheet)
{
	const struct timeline *timeline = timeline_of(sheet);
	size_t owner = lane_of_row(timeline, sheet->cursor)->owner;
	return timeline->owners.items[owner].origin;
}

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
			     _("Marked. Move to the other end and press m for the operators between."));
		return;
	}
	int64_t origin = cursor_origin(sheet);
	struct drill drill = drill_start(&sheet->answered, sheet->result.table, sheet->cursor, explorer->options->pool);
	struct interval window = {
		.start = MIN(viewport->mark, slice->start) - origin,
		.end = MAX(viewport->mark_end, slice->end) - origin,
	};
	viewport->mark = NONE;

	drill_to_window(&drill, window);
	follow_drill(explorer, &drill);
}

static void on_ranks(struct explorer *explorer, enum prompt_event event, const char *text)
{
	struct sheet *sheet = explorer_sheet(explorer);
	if (event != PROMPT_ACCEPTED)
		return;
	if (*text && !number_list_valid(text)) {
		explorer_say(explorer, STYLE_WARNING, _("Ranks are a list such as 0,2,8-15."));
		return;
	}
	sheet->query.scope.name = sheet->query.scope.devices = NULL;
	sheet->query.scope.ranks = *text ? intern(explorer->options->pool, text) : NULL;
	sheet->wanted = true;
}

void choose_ranks(struct explorer *explorer, int amount)
{
	(void)amount;
	prompt_open(&explorer->prompt, _("Ranks to stack:"), NULL, on_ranks);
}

void open_timeline(struct explorer *explorer, int amount)
{
	(void)amount;
	const struct sheet *sheet = explorer_sheet(explorer);
	struct drill drill =
		drill_start(sheet->fixed ? &(struct query){ sheet->query.view, explorer_scope(explorer, PANE_COUNT) } :
					   &sheet->query,
			    sheet->result.table, sheet_row(sheet), explorer->options->pool);
	drill.from = &sheet->query;
	drill_to_timeline(&drill);

	/* From a timeline of several ranks, the cursor's rank opens alone, where time counts from its own first task.
	 */
	if (sheet_key_shape(sheet) == SHAPE_SPANS) {
		int64_t start = slice_of_row(timeline_of(sheet), sheet->cursor)->start;
		drill.next.subject = (struct subject){ .kind = SUBJECT_MOMENT, .time = start - cursor_origin(sheet) };
	}
	explorer_push(explorer, sheet_new(&drill.next, NULL));
}
