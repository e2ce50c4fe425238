/* Draws a timeline: a ruler, a line for each lane, an overview, and the details of the slice under the cursor. */
#include <math.h>

#include "base/number.h"
#include "base/text.h"
#include "model/splits.h"
#include "output/lane_cells.h"
#include "records/kernels.h"
#include "ui/timeline_keys.h"
#include "ui/timeline_path.h"

enum { LABEL_WIDTH = 15, WIDE_LABEL_WIDTH = 18, WIDE_SCREEN = 120 };
enum { RULER_LINES = 1, OVERVIEW_LINES = 1, DETAIL_LINES = 1 };

/* A unit in which instants are written. */
struct time_unit {
	const char *name;
	int decimals; /* the unit is ten to this power, in ns */
};

static const struct time_unit seconds = { .name = "s", .decimals = 9 };
static const struct time_unit milliseconds = { .name = "ms", .decimals = 6 };
static const struct time_unit microseconds = { .name = "us", .decimals = 3 };

/* The band names its slices after the parts of a step, and only those names are translated. */
static const char *slice_label(const struct slice *slice)
{
	bool names_a_part = slice->part < PART_COUNT && text_equal(slice->name, part_name(slice->part));
	return names_a_part ? _(slice->name) : slice->name;
}

static int label_width(const struct sheet *sheet)
{
	return sheet->area.width >= WIDE_SCREEN ? WIDE_LABEL_WIDTH : MIN(LABEL_WIDTH, sheet->area.width / 4);
}

static int track_width(const struct sheet *sheet)
{
	return MAX(sheet->area.width - label_width(sheet) - 1, 1);
}

/* The screen column at which the lanes' slices start. */
static int track_left(const struct sheet *sheet)
{
	return sheet->area.x + label_width(sheet);
}

/* The ns between ticks, which are 1, 2 or 5 times a power of ten. */
static int64_t tick_step(struct interval view, int width)
{
	enum { LEAST_TICK_CELLS = 14 };
	double least = fmax((double)(view.end - view.start) / width * LEAST_TICK_CELLS, 1);
	double power = pow(10, floor(log10(least)));

	if (least <= power)
		return llround(power);
	if (least <= 2 * power)
		return llround(2 * power);
	if (least <= 5 * power)
		return llround(5 * power);
	return llround(10 * power);
}

static struct time_unit tick_unit(struct interval view, int64_t step)
{
	enum { MICROSECOND = 1000, MILLISECOND = 1000 * MICROSECOND };

	if (step >= 100 * (int64_t)MILLISECOND)
		return seconds;
	if (step >= 100 * (int64_t)MICROSECOND || (step >= MICROSECOND && view.end >= MILLISECOND))
		return milliseconds;
	return microseconds;
}

/* Leaves out a tick whose label would overwrite another, or pass the pen's end. */
static void draw_ticks(struct pen pen, const struct sheet *sheet)
{
	enum { TICK_AND_UNIT_CELLS = 4 };
	struct interval view = sheet->viewport.view;
	int width = track_width(sheet);
	int64_t step = tick_step(view, width);
	struct time_unit unit = tick_unit(view, step);
	struct buffer number = { 0 };

	for (int64_t time = view.start / step * step; time < view.end; time += step) {
		buffer_clear(&number);
		add_fixed(&number, time, unit.decimals);

		int cell = cell_at_time(view, width, time);
		int x = track_left(sheet) + cell;
		if (cell < 0 || x < pen.x || x + (int)number.length + TICK_AND_UNIT_CELLS > pen.end)
			continue;

		pen.x = x;
		pen_format(&pen, STYLE_QUIET, "%s%s %s", pen.theme->glyphs->down, number.bytes, unit.name);
	}
	buffer_free(&number);
}

static void draw_mark(struct pen pen, const struct sheet *sheet)
{
	if (sheet->viewport.mark == NONE)
		return;

	int cell = cell_at_time(sheet->viewport.view, track_width(sheet), sheet->viewport.mark);
	if (cell < 0)
		return;

	pen.x = track_left(sheet) + cell;
	pen_repeat(&pen, STYLE_MATCH, "[", 1);
}

static void draw_ruler(struct pen pen, const struct sheet *sheet)
{
	struct buffer length = { 0 };
	add_duration(&length, sheet->viewport.view.end - sheet->viewport.view.start);
	pen_format(&pen, STYLE_ACCENT, " %s", length.bytes);
	buffer_free(&length);

	draw_ticks(pen, sheet);
	draw_mark(pen, sheet);
}

static enum style slice_style(const struct timeline_lane *lane, const struct slice *slice, const struct slice *cursor,
			      const char *search)
{
	if (slice == cursor)
		return STYLE_SELECTED;
	if (search && contains_smart_case(slice->name, search))
		return STYLE_MATCH;
	return STYLE_BADGE + slice_colour(lane, slice);
}

/* Adds as much of the name as fits, unless that is too little to tell it from others. */
static void add_slice_text(struct buffer *out, const struct timeline_lane *lane, const struct slice *slice, int room)
{
	enum { LEAST_LETTERS = 5 };
	static const char call_prefix[] = "hcom_";

	struct buffer name = { 0 };
	add_clean(&name, slice_label(slice), CLEAN_LINE);
	if (lane->kind == LANE_SUBTASKS && slice->peer != NO_ID)
		buffer_format(&name, " %" PRId32, slice->peer);

	const char *text = buffer_text(&name);
	bool fits = text_width(text) <= room;
	if (!fits && starts_with(text, call_prefix))
		text += strlen(call_prefix);

	/* The pen cuts a place in the source at its start. */
	size_t length = name_keeps_end(text) ? strlen(text) : text_prefix(text, room);
	if (fits || room >= LEAST_LETTERS)
		buffer_add_bytes(out, text, length);
	buffer_free(&name);
}

/* Draws a slice that is wide enough for a left edge. */
static void draw_slice(struct pen *pen, const struct timeline_lane *lane, const struct slice *slice, int width,
		       enum style style)
{
	const char *edge = pen->theme->glyphs->partial[1];
	struct buffer text = { 0 };
	add_slice_text(&text, lane, slice, width - 1);

	pen_repeat(pen, style, edge ? edge : "|", 1);
	pen_cell(pen, style, buffer_text(&text), width - 1, ALIGN_KEEP_END);
	buffer_free(&text);
}

/* Draws a counter's value as a height, against the lane's peak. */
static void draw_counter(struct pen *pen, const struct timeline_lane *lane, const struct slice *slice, int width,
			 enum style style)
{
	int height = 0;
	if (lane->peak > 0)
		height = (int)(MAX(slice->value, 0) / lane->peak * (EIGHTHS - 1));

	pen_repeat(pen, style, pen->theme->glyphs->heights[height], width);
}

/* Shades a cell of narrow slices by how much of it they cover. */
static void draw_shade(struct pen *pen, const struct timeline_lane *lane, const struct lane_cell *cell)
{
	const struct glyphs *glyphs = pen->theme->glyphs;
	int shade_count = COUNT_OF(glyphs->shades);
	int shade = MIN((int)(cell->busy * shade_count), shade_count - 1);

	pen_repeat(pen, STYLE_INK + slice_colour(lane, cell->slice), glyphs->shades[shade], 1);
}

/* How many of these cells are drawn as one: all that a wide slice fills, or else just the first. */
static int cells_of_first_slice(const struct lane_cell *cells, int count)
{
	if (!cells[0].whole)
		return 1;

	int width = 1;
	while (width < count && cells[width].whole && cells[width].slice == cells[0].slice)
		width++;
	return width;
}

static void draw_cells(struct pen pen, const struct timeline_lane *lane, const struct lane_cell *cells, int count,
		       const struct slice *cursor, const char *search)
{
	for (int x = 0; x < count;) {
		const struct slice *slice = cells[x].slice;
		int width = cells_of_first_slice(&cells[x], count - x);

		if (!slice)
			pen.x++;
		else if (lane->kind == LANE_COUNTER)
			draw_counter(&pen, lane, slice, width,
				     slice == cursor ? STYLE_SELECTED : STYLE_INK + COLOUR_AMOUNT);
		else if (cells[x].whole)
			draw_slice(&pen, lane, slice, width, slice_style(lane, slice, cursor, search));
		else if (lane->kind == LANE_BAND)
			pen_swatch(&pen, slice->part, part_colour(slice->part));
		else
			draw_shade(&pen, lane, &cells[x]);

		x += width;
	}
}

/* Marks the middle of the cursor's slice, if that is too narrow to be highlighted. */
static void draw_narrow_cursor(struct pen pen, const struct sheet *sheet, const struct lane_cell *cells,
			       const struct slice *cursor)
{
	int width = track_width(sheet);
	int64_t middle = cursor->start + (cursor->end - cursor->start) / 2;
	int cell = cell_at_time(sheet->viewport.view, width, middle);

	if (cell < 0 || cell >= width)
		return;
	if (cells[cell].whole && cells[cell].slice == cursor)
		return;

	pen.x += cell;
	pen_repeat(&pen, STYLE_SELECTED, pen.theme->glyphs->points[MARK_CURSOR], 1);
}

/* "core3.veccore0" becomes "core3.vec0", or without its AI core "vec0". */
static void draw_core_name(struct pen *pen, enum style style, const char *name, bool with_ai_core)
{
	const char *dot = strchr(name, '.');
	const char *start = dot && !with_ai_core ? dot + 1 : name;
	const char *repeat = dot ? strstr(dot, "core") : NULL;

	if (repeat)
		pen_format(pen, style, "%.*s%s ", (int)(repeat - start), start, repeat + strlen("core"));
	else
		pen_format(pen, style, "%s ", name);
}

static void draw_owner(struct pen *pen, const struct timeline *timeline, const struct timeline_owner *owner)
{
	if (owner->rank != NONE)
		pen_format(pen, STYLE_ACCENT, _("rank %" PRId64 " "), owner->rank);
	else if (timeline->owners.count > 1 && owner->core)
		draw_core_name(pen, STYLE_ACCENT, owner->core, false);
	else if (timeline->owners.count > 1)
		pen_format(pen, STYLE_ACCENT, _("dev %" PRId64 " "), MAX(owner->device, 0));
}

/* `above` is the first lane of the line above, or NULL for the top line. */
static void draw_line_label(struct pen pen, const struct sheet *sheet, size_t number, const struct timeline_lane *above)
{
	const struct timeline *timeline = timeline_of(sheet);
	struct timeline_line line = sheet->viewport.lines.items[number];
	const struct timeline_lane *lane = &timeline->lanes.items[line.first];
	const struct timeline_owner *owner = &timeline->owners.items[lane->owner];
	bool current = number == line_of_cursor(sheet);
	enum style style = current ? STYLE_HEADING : STYLE_QUIET;

	pen.end = track_left(sheet) - 1;
	if (number < sheet->viewport.pinned_lines)
		pen_repeat(&pen, STYLE_ACCENT, "*", 1);
	else
		pen_repeat(&pen, STYLE_QUIET, line_is_folded(sheet, line) ? pen.theme->glyphs->folded : " ", 1);

	if (owner->core && lane->label == owner->core) {
		draw_core_name(&pen, style, owner->core, true);
		return;
	}

	if (!above || above->owner != lane->owner)
		draw_owner(&pen, timeline, owner);
	if (lane->depth == 0 || !above || current)
		pen_text(&pen, style, lane->title ? lane->title : lane->label);
}

static void draw_track(struct pen pen, const struct sheet *sheet, size_t number, const char *search)
{
	const struct timeline *timeline = timeline_of(sheet);
	struct timeline_line line = sheet->viewport.lines.items[number];
	const struct timeline_lane *lanes = &timeline->lanes.items[line.first];
	const struct slice *cursor = number == line_of_cursor(sheet) ? slice_of_row(timeline, sheet->cursor) : NULL;

	int width = track_width(sheet);
	struct lane_cell *cells = allocate((size_t)width, sizeof(*cells));
	folded_lane_cells(lanes, line.count, cursor, sheet->viewport.view, width, cells);

	pen.x = track_left(sheet);
	draw_cells(pen, lanes, cells, width, cursor, search);
	if (cursor)
		draw_narrow_cursor(pen, sheet, cells, cursor);
	free(cells);
}

static void draw_details(struct pen pen, const struct sheet *sheet)
{
	const struct timeline_lane *lane = lane_of_row(timeline_of(sheet), sheet->cursor);
	const struct slice *slice = slice_of_row(timeline_of(sheet), sheet->cursor);
	struct time_unit unit = lane->kind == LANE_PIPE ? microseconds : milliseconds;

	struct buffer times = { 0 };
	add_duration(&times, slice->end - slice->start);
	buffer_add(&times, _(" at "));
	add_fixed(&times, slice->start, unit.decimals);
	buffer_format(&times, " %s ", unit.name);

	struct pen tail = pen_split_end(&pen, MIN(text_width(times.bytes), sheet->area.width / 2));
	pen_text(&tail, STYLE_PLAIN, times.bytes);
	buffer_free(&times);

	if (lane->kind == LANE_COUNTER)
		pen_format(&pen, STYLE_HEADING, " %s: %g", lane->label, slice->value);
	pen.x++;
	pen_name(&pen, STYLE_HEADING, slice_label(slice));

	if (lane->kind == LANE_SUBTASKS && slice->peer != NO_ID)
		pen_format(&pen, STYLE_PLAIN, _(", peer %" PRId32 " of the group"), slice->peer);
	else if (lane->kind == LANE_STREAM && slice->category != CATEGORY_OTHER)
		pen_format(&pen, STYLE_QUIET, "  %s", _(category_name(slice->category)));
	else if (lane->title)
		pen_format(&pen, STYLE_QUIET, "  %s", lane->label);
}

/* Shows the whole time as a thin line, which is thick where the view lies. */
static void draw_overview(struct pen pen, const struct sheet *sheet)
{
	const struct glyphs *glyphs = pen.theme->glyphs;
	struct interval whole = timeline_of(sheet)->extent;
	whole.end = MAX(whole.end, whole.start + 1);

	struct buffer length = { 0 };
	add_duration(&length, whole.end - whole.start);
	struct pen label = pen;
	label.end = track_left(sheet) - 1;
	pen_format(&label, STYLE_QUIET, _(" of %s"), length.bytes);
	buffer_free(&length);

	int width = track_width(sheet);
	int first = CLAMP(cell_at_time(whole, width, sheet->viewport.view.start), 0, width - 1);
	int last = CLAMP(cell_at_time(whole, width, sheet->viewport.view.end), first, width - 1);

	pen.x = track_left(sheet);
	pen_repeat(&pen, STYLE_FRAME, glyphs->across, first);
	pen_repeat(&pen, STYLE_FOCUS, glyphs->thick, last - first + 1);
	pen_repeat(&pen, STYLE_FRAME, glyphs->across, width - last - 1);
}

/* Pinned lines may take up to half the height. Any more scroll with the rest. */
static size_t fixed_lines(const struct sheet *sheet, int height)
{
	return MIN(sheet->viewport.pinned_lines, (size_t)height / 2);
}

/* Scrolls as little as will show the cursor's line, and leave no lines empty below the last. */
static void scroll_to_cursor(struct sheet *sheet, int height)
{
	int64_t line = (int64_t)line_of_cursor(sheet);
	int64_t fixed = (int64_t)fixed_lines(sheet, height);

	int64_t scroll = MIN((int64_t)sheet->scroll, (int64_t)sheet->viewport.lines.count - height);
	if (line >= fixed)
		scroll = CLAMP(scroll, line - height + 1, line - fixed);
	sheet->scroll = (size_t)MAX(scroll, 0);
}

/* The number of the line that is drawn at that place, from the top. It may be past the last. */
static size_t line_at_place(const struct sheet *sheet, int height, size_t place)
{
	return place < fixed_lines(sheet, height) ? place : sheet->scroll + place;
}

/* The critical path has a line below the ruler while it is marked. */
static int lines_above_lanes(const struct sheet *sheet)
{
	return sheet->path.marked ? RULER_LINES + 1 : RULER_LINES;
}

static int lanes_height(const struct sheet *sheet)
{
	return MAX(sheet->area.height - lines_above_lanes(sheet) - OVERVIEW_LINES - DETAIL_LINES, 1);
}

static void draw_path(struct pen pen, const struct sheet *sheet, const struct path_stretches *path)
{
	struct pen track = pen;
	track.x = track_left(sheet);
	track.end = MIN(track.x + track_width(sheet), pen.end);

	pen.end = track.x - 1;
	pen_format(&pen, STYLE_ACCENT, " %s", _("Critical path"));
	if (path)
		draw_path_track(track, sheet, path);
}

static void draw(struct sheet *sheet, const struct showing *showing)
{
	const struct timeline *timeline = timeline_of(sheet);
	int top = lines_above_lanes(sheet);
	int height = lanes_height(sheet);

	settle_viewport(sheet);
	scroll_to_cursor(sheet, height);
	draw_ruler(pen_at(showing->theme, sheet->area, 0), sheet);
	if (sheet->path.marked)
		draw_path(pen_at(showing->theme, sheet->area, RULER_LINES), sheet, showing->path);

	const struct timeline_lane *above = NULL;
	for (int place = 0; place < height; place++) {
		size_t line = line_at_place(sheet, height, (size_t)place);
		if (line >= sheet->viewport.lines.count)
			break;

		struct pen pen = pen_at(showing->theme, sheet->area, top + place);
		draw_line_label(pen, sheet, line, above);
		draw_track(pen, sheet, line, showing->search);
		above = &timeline->lanes.items[sheet->viewport.lines.items[line].first];
	}

	draw_overview(pen_at(showing->theme, sheet->area, top + height), sheet);
	draw_details(pen_at(showing->theme, sheet->area, top + height + OVERVIEW_LINES), sheet);
}

static void point_at(struct sheet *sheet, int x, int y)
{
	const struct timeline *timeline = timeline_of(sheet);
	int place = y - sheet->area.y - lines_above_lanes(sheet);
	if (place < 0 || place >= lanes_height(sheet))
		return;

	size_t line = line_at_place(sheet, lanes_height(sheet), (size_t)place);
	if (line >= sheet->viewport.lines.count)
		return;

	int64_t time = time_at_cell(sheet->viewport.view, track_width(sheet), x - track_left(sheet));
	sheet->cursor = line_row_near(timeline, sheet->viewport.lines.items[line], time);
}

const struct widget timeline_widget = {
	.header_lines = RULER_LINES + OVERVIEW_LINES + DETAIL_LINES,
	.draw = draw,
	.point_at = point_at,
};
