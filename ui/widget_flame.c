/* A call tree as a flame graph, hanging from its roots: a line for each depth, and a frame as wide as its share. */
#include <math.h>

#include "base/text.h"
#include "ui/widgets.h"

static int64_t depth_of(const struct table *table, size_t row)
{
	return table_cell(table, row, TREE_DEPTH).integer;
}

/* The row's percentage of all samples, which is the tree's first figure. */
static double share_of(const struct table *table, size_t row)
{
	return fmax(table_cell(table, row, TREE_COLUMN_COUNT).real, 0);
}

static const char *name_of(const struct table *table, size_t row)
{
	return table_cell(table, row, TREE_NAME).text;
}

/* NO_ROW for a root. */
static size_t parent_of(const struct table *table, size_t row)
{
	for (size_t above = row; above > 0; above--)
		if (depth_of(table, above - 1) < depth_of(table, row))
			return above - 1;

	return NO_ROW;
}

/* The first and last columns of the sheet are margins. */
static int graph_width(const struct sheet *sheet)
{
	return sheet->area.width - 2;
}

static void zoom_to(struct sheet *sheet, size_t row)
{
	sheet->zoomed = row + 1;
}

/* The zoomed frame's row, or else the first. */
static size_t zoom_start(const struct sheet *sheet)
{
	return sheet->zoomed ? sheet->zoomed - 1 : 0;
}

/* The row after the last that lies under the zoomed frame. */
static size_t zoom_end(const struct sheet *sheet)
{
	const struct table *table = sheet->result.table;
	if (!sheet->zoomed)
		return table->row_count;

	size_t start = zoom_start(sheet);
	size_t end = start + 1;
	while (end < table->row_count && depth_of(table, end) > depth_of(table, start))
		end++;
	return end;
}

static double zoomed_share(const struct sheet *sheet)
{
	return sheet->zoomed ? share_of(sheet->result.table, zoom_start(sheet)) : 100;
}

static void lay_out(struct sheet *sheet)
{
	sheet->zoomed = 0;
	for (uint32_t row = 0; row < sheet->result.table->row_count; row++)
		VECTOR_PUSH(sheet->lines, row);
}

/* Zooms out to a cursor that has left the graph, and in on one that is too narrow to see. */
static void zoom_to_cursor(struct sheet *sheet)
{
	const struct table *table = sheet->result.table;
	if (sheet->cursor < zoom_start(sheet) || sheet->cursor >= zoom_end(sheet))
		sheet->zoomed = 0;

	/* With this share across the graph, the cursor's frame is one cell wide. */
	double widest_share = share_of(table, sheet->cursor) * MAX(graph_width(sheet), 1);
	if (widest_share >= zoomed_share(sheet))
		return;

	size_t row = sheet->cursor;
	size_t parent = parent_of(table, row);
	while (parent != NO_ROW && share_of(table, parent) <= widest_share) {
		row = parent;
		parent = parent_of(table, row);
	}
	zoom_to(sheet, row);
}

static void scroll_to_cursor(struct sheet *sheet)
{
	const struct table *table = sheet->result.table;
	int64_t top_depth = sheet->zoomed ? depth_of(table, zoom_start(sheet)) : 0;
	int64_t level = depth_of(table, sheet->cursor) - top_depth;

	int64_t scroll = CLAMP((int64_t)sheet->scroll, level - sheet_page_height(sheet) + 1, level);
	sheet->scroll = (size_t)MAX(scroll, 0);
}

/* Where a row's frame lies, in cells from the top left of the graph. */
struct placed_frame {
	size_t row;
	int line; /* negative if it has scrolled out of view */
	int left, right;
};

typedef VECTOR(struct placed_frame) frame_vector;

/* The frames that are at least a cell wide. The caller frees the items. */
static frame_vector place_frames(const struct sheet *sheet)
{
	/* These limits keep the arithmetic in range, whatever the shares are. */
	static const double least_share = 1e-12;
	static const double farthest_cell = 1e6;

	const struct table *table = sheet->result.table;
	size_t start = zoom_start(sheet);
	size_t end = zoom_end(sheet);
	double cells_per_share = graph_width(sheet) / fmax(zoomed_share(sheet), least_share);
	double *next_left = allocate(end - start + 2, sizeof(*next_left)); /* by level */
	frame_vector frames = { 0 };

	for (size_t row = start; row < end; row++) {
		size_t level = (size_t)(depth_of(table, row) - depth_of(table, start));
		double left = next_left[level];
		double right = left + share_of(table, row) * cells_per_share;

		/* Its callees start where it starts, and the next frame of its level where it ends. */
		next_left[level + 1] = left;
		next_left[level] = right;

		struct placed_frame frame = {
			.row = row,
			.line = (int)level - (int)sheet->scroll,
			.left = (int)lround(fmin(left, farthest_cell)),
			.right = (int)lround(fmin(right, graph_width(sheet))),
		};
		if (frame.right > frame.left)
			VECTOR_PUSH(frames, frame);
	}

	free(next_left);
	return frames;
}

static enum style frame_style(const struct sheet *sheet, size_t row, const char *search)
{
	const char *name = name_of(sheet->result.table, row);
	if (row == sheet->cursor)
		return STYLE_SELECTED;
	if (search && contains_smart_case(name, search))
		return STYLE_MATCH;

	return STYLE_BADGE + name_colour(name);
}

static void draw_frame(const struct sheet *sheet, const struct showing *showing, const struct placed_frame *frame)
{
	struct box columns = sheet->area;
	columns.x += 1 + frame->left;
	columns.width = frame->right - frame->left;

	struct pen pen = pen_at(showing->theme, columns, frame->line + 1);
	enum style style = frame_style(sheet, frame->row, showing->search);

	pen_repeat(&pen, style, "|", 1);
	if (columns.width > 2)
		pen_name(&pen, style, name_of(sheet->result.table, frame->row));
	pen_fill(&pen, style);
}

/* Counts each sample once, however many of its frames match. */
static double matching_share(const struct table *table, const char *search)
{
	double share = 0;
	int64_t matched_depth = INT64_MAX;

	for (size_t row = 0; row < table->row_count; row++) {
		if (depth_of(table, row) > matched_depth)
			continue;

		matched_depth = INT64_MAX;
		if (contains_smart_case(name_of(table, row), search)) {
			matched_depth = depth_of(table, row);
			share += share_of(table, row);
		}
	}
	return share;
}

static void draw_header(const struct sheet *sheet, const struct showing *showing)
{
	const struct table *table = sheet->result.table;
	struct pen pen = pen_at(showing->theme, sheet->area, 0);

	pen_format(&pen, STYLE_ACCENT, _(" %.2f%%, self %.2f%%  "), share_of(table, sheet->cursor),
		   table_real_at(table, sheet->cursor, "self_pct"));
	if (showing->search)
		pen_format(&pen, STYLE_WARNING, _("%.2f%% match  "), matching_share(table, showing->search));
	pen_text(&pen, STYLE_HEADING, name_of(table, sheet->cursor));
}

static void draw(struct sheet *sheet, const struct showing *showing)
{
	zoom_to_cursor(sheet);
	scroll_to_cursor(sheet);
	draw_header(sheet, showing);

	frame_vector frames = place_frames(sheet);
	EACH(frame, frames)
		if (frame->line >= 0)
			draw_frame(sheet, showing, frame);
	free(frames.items);
}

/* Goes to the nearest frame of the same depth. */
static void go_sideways(struct sheet *sheet, int direction)
{
	const struct table *table = sheet->result.table;
	int64_t depth = depth_of(table, sheet->cursor);
	int64_t count = (int64_t)table->row_count;

	for (int64_t row = (int64_t)sheet->cursor + direction; row >= 0 && row < count; row += direction) {
		if (depth_of(table, (size_t)row) == depth) {
			sheet->cursor = (size_t)row;
			return;
		}
	}
}

/* Down goes to the widest callee, which is the next row. Up goes to the caller. */
static void go_vertically(struct sheet *sheet, int64_t lines)
{
	const struct table *table = sheet->result.table;

	for (; lines > 0 && tree_has_children(table, sheet->cursor); lines--)
		sheet->cursor++;
	for (; lines < 0 && depth_of(table, sheet->cursor); lines++)
		sheet->cursor = parent_of(table, sheet->cursor);
}

/* The row whose frame covers that cell of the graph, or NO_ROW. */
static size_t row_at(const struct sheet *sheet, int x, int line)
{
	frame_vector frames = place_frames(sheet);
	size_t row = NO_ROW;

	EACH(frame, frames) {
		if (frame->line == line && x >= frame->left && x < frame->right) {
			row = frame->row;
			break;
		}
	}

	free(frames.items);
	return row;
}

/* A click selects a frame, and a second click zooms in on it. */
static void point_at(struct sheet *sheet, int x, int y)
{
	size_t row = row_at(sheet, x - sheet->area.x - 1, y - sheet->area.y - 1);
	if (row == NO_ROW)
		return;

	if (row == sheet->cursor)
		zoom_to(sheet, row);
	sheet->cursor = row;
}

const struct widget flame_widget = {
	.header_lines = 1,
	.lay_out = lay_out,
	.draw = draw,
	.sideways = go_sideways,
	.point_at = point_at,
	.vertically = go_vertically,
};
