#include <math.h>

#include "analysis/steps/splits.h"
#include "base/number.h"
#include "base/text.h"
#include "output/lane_cells.h"
#include "ui/timeline_keys.h"

enum { LABEL_WIDTH = 15, DETAIL_LINES = 1 };

/* The band names its slices after the parts of a step. */
static const char *slice_label(const struct slice *slice)
{
	return slice->part < PART_COUNT && text_equal(slice->name, part_name(slice->part)) ? _(slice->name) :
											     slice->name;
}

static int label_width(const struct sheet *sheet)
{
	return MIN(LABEL_WIDTH, sheet->area.width / 4);
}

static int track_width(const struct sheet *sheet)
{
	return MAX(sheet->area.width - label_width(sheet) - 1, 1);
}

/* Ticks are 1, 2 or 5 times a power of ten apart. */
static void draw_ruler(struct pen pen, const struct sheet *sheet)
{
	enum { TICK_CELLS = 14 };
	struct interval view = sheet->viewport.view;
	int width = track_width(sheet), left = pen.x + label_width(sheet);
	double least = fmax((double)(view.end - view.start) / width * TICK_CELLS, 1),
	       power = pow(10, floor(log10(least)));
	int64_t step = llround(power * (least <= power ? 1 : least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10));
	int decimals = step >= 100000000 ? 9 : step >= 100000 || (step >= 1000 && view.end >= 1000000) ? 6 : 3;
	struct buffer text = { 0 };
	add_duration(&text, view.end - view.start);
	pen_format(&pen, STYLE_ACCENT, " %s", text.bytes);
	for (int64_t time = view.start / step * step; time < view.end; time += step) {
		int cell = cell_at_time(view, width, time);
		buffer_clear(&text);
		add_fixed(&text, time, decimals);
		if (cell < 0 || left + cell < pen.x || left + cell + (int)text.length + 4 > pen.end)
			continue;
		pen.x = left + cell;
		pen_format(&pen, STYLE_QUIET, "%s%s %s", pen.theme->glyphs->down, text.bytes,
			   decimals == 9 ? "s" :
			   decimals == 6 ? "ms" :
					   "us");
	}
	int mark = sheet->viewport.mark == NONE ? -1 : cell_at_time(view, width, sheet->viewport.mark);
	pen.x = left + mark;
	pen_repeat(&pen, STYLE_MATCH, "[", mark >= 0);
	buffer_free(&text);
}

static void draw_slice(struct pen *pen, const struct slice *slice, int width, enum style style)
{
	const struct glyphs *glyphs = pen->theme->glyphs;
	struct buffer name = { 0 };
	add_clean(&name, slice_label(slice), CLEAN_LINE);
	int end = pen->x + width;
	pen_repeat(pen, style, glyphs->partial[1] ? glyphs->partial[1] : "|", 1);
	pen_format(pen, style, "%.*s", (int)text_prefix(buffer_text(&name), width - 1), buffer_text(&name));
	pen_repeat(pen, style, " ", end - pen->x);
	buffer_free(&name);
}

static void draw_cells(struct pen pen, const struct timeline_lane *lane, const struct lane_cell *cells, int width,
		       const struct slice *cursor, const char *search)
{
	const struct glyphs *glyphs = pen.theme->glyphs;
	for (int x = 0, run; x < width; x += run) {
		const struct slice *slice = cells[x].slice;
		for (run = 1;
		     cells[x].whole && x + run < width && cells[x + run].whole && cells[x + run].slice == slice; run++)
			continue;
		bool found = slice && search && contains_smart_case(slice->name, search);
		enum style own = !slice || slice->part == PART_COUNT ? STYLE_FOCUS : STYLE_PART + slice->part;
		if (!slice)
			pen.x++;
		else if (lane->kind == LANE_COUNTER)
			pen_repeat(&pen, slice == cursor ? STYLE_SELECTED : STYLE_FOCUS,
				   glyphs->heights[lane->peak > 0 ?
							   (int)(MAX(slice->value, 0) / lane->peak * (EIGHTHS - 1)) :
							   0],
				   run);
		else if (cells[x].whole)
			draw_slice(&pen, slice, run,
				   slice == cursor ? STYLE_SELECTED :
				   found	   ? STYLE_MATCH :
						     STYLE_BADGE + slice->part);
		else if (lane->kind == LANE_BAND)
			pen_swatch(&pen, slice->part);
		else
			pen_repeat(&pen, own, glyphs->shades[MIN((int)(cells[x].busy * 4), 3)], 1);
	}
}

static void draw_lane(struct pen pen, const struct sheet *sheet, const struct timeline_lane *lane,
		      const struct showing *showing, bool at_top)
{
	const struct timeline *timeline = timeline_of(sheet);
	const struct timeline_owner *owner = &timeline->owners.items[lane->owner];
	bool current = lane == lane_of_row(timeline, sheet->cursor),
	     heads = lane == timeline->lanes.items || lane[-1].owner != lane->owner;
	const struct slice *cursor = current ? slice_of_row(timeline, sheet->cursor) : NULL;
	int width = track_width(sheet), left = pen.x + label_width(sheet);
	struct pen label = { pen.theme, pen.x + 1, pen.y, left - 1 };
	if ((heads || at_top) && (owner->rank != NONE || timeline->owners.count > 1))
		pen_format(&label, STYLE_ACCENT, owner->rank == NONE ? _("dev %" PRId64 " ") : _("rank %" PRId64 " "),
			   owner->rank == NONE ? MAX(owner->device, 0) : owner->rank);
	pen_text(&label, current ? STYLE_HEADING : STYLE_QUIET, !lane->depth || at_top || current ? lane->label : "");
	struct lane_cell *cells = allocate((size_t)width, sizeof(*cells));
	lane_cells(lane, sheet->viewport.view, width, cells);
	pen.x = left;
	draw_cells(pen, lane, cells, width, cursor, showing->search);
	int cell =
		cursor ? cell_at_time(sheet->viewport.view, width, cursor->start + (cursor->end - cursor->start) / 2) :
			 -1;
	pen.x = left + cell;
	if (cell >= 0 && cell < width && !(cells[cell].whole && cells[cell].slice == cursor))
		pen_repeat(&pen, STYLE_SELECTED, pen.theme->glyphs->points[3], 1);
	free(cells);
}

static void draw_details(struct pen pen, const struct sheet *sheet)
{
	const struct slice *slice = slice_of_row(timeline_of(sheet), sheet->cursor);
	struct buffer text = { 0 };
	add_duration(&text, slice->end - slice->start);
	buffer_add(&text, _(" at "));
	bool brief = lane_of_row(timeline_of(sheet), sheet->cursor)->kind == LANE_PIPE;
	add_fixed(&text, slice->start, brief ? 3 : 6);
	buffer_add(&text, brief ? " us " : " ms ");
	struct pen tail = pen_split_end(&pen, MIN(text_width(text.bytes), sheet->area.width / 2));
	pen_text(&tail, STYLE_PLAIN, text.bytes);
	if (lane_of_row(timeline_of(sheet), sheet->cursor)->kind == LANE_COUNTER)
		pen_format(&pen, STYLE_HEADING, " %s: %g", lane_of_row(timeline_of(sheet), sheet->cursor)->label,
			   slice->value);
	pen_format(&pen, STYLE_HEADING, " %s", slice_label(slice));
	buffer_free(&text);
}

static void draw(struct sheet *sheet, const struct showing *showing)
{
	const struct timeline *timeline = timeline_of(sheet);
	settle_viewport(sheet);
	int64_t height = MAX(sheet->area.height - 1 - DETAIL_LINES, 1),
		lane = lane_of_row(timeline, sheet->cursor) - timeline->lanes.items;
	sheet->scroll = (size_t)MAX(
		CLAMP(MIN((int64_t)sheet->scroll, (int64_t)timeline->lanes.count - height), lane - height + 1, lane),
		0);
	draw_ruler(pen_at(showing->theme, sheet->area, 0), sheet);
	for (size_t i = 0; i < (size_t)height && sheet->scroll + i < timeline->lanes.count; i++)
		draw_lane(pen_at(showing->theme, sheet->area, (int)i + 1), sheet,
			  &timeline->lanes.items[sheet->scroll + i], showing, !i);
	draw_details(pen_at(showing->theme, sheet->area, (int)height + 1), sheet);
}

static void point_at(struct sheet *sheet, int x, int y)
{
	const struct timeline *timeline = timeline_of(sheet);
	size_t lane = sheet->scroll + (size_t)(y - sheet->area.y - 1);
	if (y > sheet->area.y && lane < timeline->lanes.count)
		sheet->cursor = lane_row_near(
			&timeline->lanes.items[lane],
			time_at_cell(sheet->viewport.view, track_width(sheet), x - sheet->area.x - label_width(sheet)));
}

const struct widget timeline_widget = { .header_lines = 1 + DETAIL_LINES, .draw = draw, .point_at = point_at };
