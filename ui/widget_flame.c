/* A call tree as a flame graph, hanging from its roots: a line for each depth, and a frame as wide as its share. */
#include <math.h>

#include "base/text.h"
#include "ui/widgets.h"

static int64_t depth_of(const struct table *table, size_t row)
{
	return table_cell(table, row, TREE_DEPTH).integer;
}

static double share_of(const struct table *table, size_t row)
{
	return fmax(table_cell(table, row, TREE_COLUMN_COUNT).real, 0);
}

static const char *name_of(const struct table *table, size_t row)
{
	return table_cell(table, row, TREE_NAME).text;
}

/* Or NO_ROW. */
static size_t parent_of(const struct table *table, size_t row)
{
	size_t above = row;
	while (above != NO_ROW && depth_of(table, above) >= depth_of(table, row))
		above--;
	return above;
}

/* The row after the last that lies under the zoomed frame. */
static size_t zoom_end(const struct sheet *sheet)
{
	const struct table *table = sheet->result.table;
	size_t end = sheet->zoomed ? sheet->zoomed : table->row_count;
	while (end < table->row_count && depth_of(table, end) > depth_of(table, sheet->zoomed - 1))
		end++;
	return end;
}

static double zoomed_share(const struct sheet *sheet)
{
	return sheet->zoomed ? share_of(sheet->result.table, sheet->zoomed - 1) : 100;
}

static void lay_out(struct sheet *sheet)
{
	sheet->zoomed = 0;
	for (uint32_t row = 0; row < sheet->result.table->row_count; row++)
		VECTOR_PUSH(sheet->lines, row);
}

/* Zooms out to a cursor that has left the graph, and in on one that is too narrow to see. */
static void follow_cursor(struct sheet *sheet, int width)
{
	const struct table *table = sheet->result.table;
	if (sheet->cursor + 1 < sheet->zoomed || sheet->cursor >= zoom_end(sheet))
		sheet->zoomed = 0;
	double widest = share_of(table, sheet->cursor) * width;
	for (size_t row = sheet->cursor; widest < zoomed_share(sheet);) {
		size_t parent = parent_of(table, row);
		if (parent == NO_ROW || share_of(table, parent) > widest) {
			sheet->zoomed = row + 1;
			return;
		}
		row = parent;
	}
}

/* Returns true to stop. `line` counts from the top of the graph. */
typedef bool frame_visitor(void *context, size_t row, int line, int left, int right);

static void visit_frames(const struct sheet *sheet, frame_visitor *visit, void *context)
{
	const struct table *table = sheet->result.table;
	size_t first = sheet->zoomed ? sheet->zoomed - 1 : 0, end = zoom_end(sheet);
	double *next = allocate(end - first + 2, sizeof(*next)),
	       scale = (sheet->area.width - 2) / fmax(zoomed_share(sheet), 1e-12);
	for (size_t row = first; row < end; row++) {
		size_t level = (size_t)(depth_of(table, row) - depth_of(table, first));
		double left = next[level + 1] = next[level];
		next[level] += share_of(table, row) * scale;
		int from = (int)lround(fmin(left, 1e6)), to = (int)lround(fmin(next[level], sheet->area.width - 2));
		if (to > from && visit(context, row, (int)level - (int)sheet->scroll, from, to))
			break;
	}
	free(next);
}

struct drawing {
	const struct sheet *sheet;
	const struct showing *showing;
};

static bool draw_frame(void *context, size_t row, int line, int left, int right)
{
	const struct drawing *drawing = context;
	const struct sheet *sheet = drawing->sheet;
	const char *name = name_of(sheet->result.table, row), *search = drawing->showing->search;
	if (line < 0)
		return false;
	size_t hue = 0;
	for (const char *at = name; *at; at++)
		hue = hue * 31 + (unsigned char)*at;
	enum style style = row == sheet->cursor			       ? STYLE_SELECTED :
			   search && contains_smart_case(name, search) ? STYLE_MATCH :
									 STYLE_BADGE + hue % BAR_PARTS;
	struct pen pen = pen_at(
		drawing->showing->theme,
		(struct box){ sheet->area.x + 1 + left, sheet->area.y, right - left, sheet->area.height }, line + 1);
	pen_repeat(&pen, style, "|", 1);
	if (right - left > 2)
		pen_text(&pen, style, name);
	pen_fill(&pen, style);
	return false;
}

/* Each sample once, however many of its frames match. */
static double matching_share(const struct table *table, const char *search)
{
	double share = 0;
	int64_t matched_at = INT64_MAX;
	for (size_t row = 0; row < table->row_count; row++) {
		if (depth_of(table, row) > matched_at)
			continue;
		bool matches = contains_smart_case(name_of(table, row), search);
		matched_at = matches ? depth_of(table, row) : INT64_MAX;
		share += matches ? share_of(table, row) : 0;
	}
	return share;
}

static void draw(struct sheet *sheet, const struct showing *showing)
{
	const struct table *table = sheet->result.table;
	follow_cursor(sheet, MAX(sheet->area.width - 2, 1));
	int64_t level = depth_of(table, sheet->cursor) - (sheet->zoomed ? depth_of(table, sheet->zoomed - 1) : 0);
	sheet->scroll = (size_t)MAX(CLAMP((int64_t)sheet->scroll, level - sheet_page_height(sheet) + 1, level), 0);
	struct pen pen = pen_at(showing->theme, sheet->area, 0);
	pen_format(&pen, STYLE_ACCENT, _(" %.2f%%, self %.2f%%  "), share_of(table, sheet->cursor),
		   table_real_at(table, sheet->cursor, "self_pct"));
	if (showing->search)
		pen_format(&pen, STYLE_WARNING, _("%.2f%% match  "), matching_share(table, showing->search));
	pen_text(&pen, STYLE_HEADING, name_of(table, sheet->cursor));
	visit_frames(sheet, draw_frame, &(struct drawing){ sheet, showing });
}

static void go_sideways(struct sheet *sheet, int direction)
{
	const struct table *table = sheet->result.table;
	for (size_t row = sheet->cursor + (size_t)direction; row < table->row_count; row += (size_t)direction)
		if (depth_of(table, row) == depth_of(table, sheet->cursor)) {
			sheet->cursor = row;
			return;
		}
}

/* Down is to the widest callee. */
static void go_vertically(struct sheet *sheet, int64_t lines)
{
	const struct table *table = sheet->result.table;
	for (; lines > 0 && tree_has_children(table, sheet->cursor); lines--)
		sheet->cursor++;
	for (; lines < 0 && depth_of(table, sheet->cursor); lines++)
		sheet->cursor = parent_of(table, sheet->cursor);
}

struct pointing {
	int x, line;
	size_t row;
};

static bool is_pointed_at(void *context, size_t row, int line, int left, int right)
{
	struct pointing *pointing = context;
	pointing->row = line == pointing->line && pointing->x >= left && pointing->x < right ? row : NO_ROW;
	return pointing->row != NO_ROW;
}

static void point_at(struct sheet *sheet, int x, int y)
{
	struct pointing pointing = { x - sheet->area.x - 1, y - sheet->area.y - 1, NO_ROW };
	visit_frames(sheet, is_pointed_at, &pointing);
	sheet->zoomed = pointing.row == sheet->cursor ? pointing.row + 1 : sheet->zoomed;
	sheet->cursor = pointing.row == NO_ROW ? sheet->cursor : pointing.row;
}

const struct widget flame_widget = { 1, lay_out, draw, go_sideways, point_at, go_vertically };
