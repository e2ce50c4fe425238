/* Draws a tree as indented lines that fold, with sizes, statuses or figures at the right. */
#include <string.h>

#include "base/number.h"
#include "base/text.h"
#include "output/cell_text.h"
#include "ui/widgets.h"

/* The least widths of a sheet that shows sizes, and of one that spells statuses out. */
enum { WIDTH_FOR_SIZES = 36, WIDTH_FOR_STATUS_WORDS = 72 };

static const struct status_sign {
	const char *status, *sign;
	enum style style;
} status_signs[] = {
	{ .status = "valid", .sign = N_("ok"), .style = STYLE_GOOD },
	{ .status = "incomplete", .sign = "!", .style = STYLE_WARNING },
	{ .status = "unparsed", .sign = N_("raw"), .style = STYLE_WARNING },
	{ .status = "invalid", .sign = N_("BAD"), .style = STYLE_BAD },
};

static int64_t depth_of(const struct table *table, size_t row)
{
	return table_cell(table, row, TREE_DEPTH).integer;
}

bool tree_has_children(const struct table *table, size_t row)
{
	if (table->shape != SHAPE_TREE || row + 1 >= table->row_count)
		return false;

	return depth_of(table, row + 1) > depth_of(table, row);
}

static void lay_out(struct sheet *sheet)
{
	const struct table *table = sheet->result.table;
	int64_t folded_depth = INT64_MAX;

	for (size_t i = 0; i < sheet->result.rows.count; i++) {
		uint32_t row = sheet->result.rows.items[i];
		if (depth_of(table, row) > folded_depth)
			continue;

		bool folded = tree_has_children(table, row) && sheet_is_folded(sheet, row);
		folded_depth = folded ? depth_of(table, row) : INT64_MAX;
		VECTOR_PUSH(sheet->lines, row);
	}
}

static void go_to_parent(struct sheet *sheet)
{
	const struct table *table = sheet->result.table;
	int64_t depth = depth_of(table, sheet_row(sheet));
	if (depth == 0)
		return;

	while (sheet->cursor && depth_of(table, sheet_row(sheet)) >= depth)
		sheet->cursor--;
}

/* Right unfolds, then goes to the first child. Left folds, then goes to the parent. */
static void fold_or_move(struct sheet *sheet, int direction)
{
	size_t row = sheet_row(sheet);
	bool right = direction > 0;
	bool branch = tree_has_children(sheet->result.table, row);
	bool can_fold = branch && !sheet->filter;

	if (can_fold && sheet_is_folded(sheet, row) == right)
		sheet_turn_fold(sheet, row);
	else if (right)
		sheet_move(sheet, branch ? 1 : 0);
	else
		go_to_parent(sheet);
}

/* Takes the cells for the row's size off the pen's end. */
static void draw_size(struct pen *pen, const struct sheet *sheet, const struct showing *showing, size_t line)
{
	enum { BYTES_WIDTH = 9 };
	int64_t bytes = table_cell(sheet->result.table, sheet_row_at(sheet, line), TREE_BYTES).integer;
	if (bytes == NONE || sheet->area.width < WIDTH_FOR_SIZES)
		return;

	struct buffer size = { 0 };
	add_size(&size, bytes);

	struct pen tail = pen_split_end(pen, BYTES_WIDTH);
	pen_cell(&tail, line_style(sheet, showing, line, STYLE_QUIET), size.bytes, BYTES_WIDTH, ALIGN_RIGHT);
	buffer_free(&size);
}

static const struct status_sign *find_status_sign(const char *status)
{
	for (size_t i = 0; i < COUNT_OF(status_signs); i++)
		if (text_equal(status_signs[i].status, status))
			return &status_signs[i];

	return NULL;
}

/* Takes the cells for the row's status off the pen's end. */
static void draw_status(struct pen *pen, const struct sheet *sheet, const struct showing *showing, size_t line)
{
	const char *status = table_cell(sheet->result.table, sheet_row_at(sheet, line), TREE_STATUS).text;
	const struct status_sign *sign = find_status_sign(status);
	if (!sign)
		return;

	const char *text = sheet->area.width >= WIDTH_FOR_STATUS_WORDS ? _(status) : _(sign->sign);
	struct pen tail = pen_split_end(pen, text_width(text) + 1);
	pen_format(&tail, line_style(sheet, showing, line, sign->style), " %s", text);
}

/* Draws as many of a row's last figures as fit, in cells taken off the pen's end. NO_ROW gives their titles. */
static void draw_figures(struct pen *pen, const struct table *table, size_t row, enum style style)
{
	enum { FIGURE_WIDTH = 10, LEAST_NAME_WIDTH = 24 };
	int fitting = MAX((pen->end - pen->x - LEAST_NAME_WIDTH) / FIGURE_WIDTH, 0);
	size_t count = 0;
	size_t first = table->columns.count;
	while (first > TREE_COLUMN_COUNT && count < (size_t)fitting)
		count += !table->columns.items[--first].hidden;

	struct pen tail = pen_split_end(pen, (int)count * FIGURE_WIDTH);
	struct buffer text = { 0 };

	for (size_t column = first; column < table->columns.count; column++) {
		if (table->columns.items[column].hidden)
			continue;

		buffer_clear(&text);
		if (row == NO_ROW)
			buffer_add(&text, _(table->columns.items[column].title));
		else
			add_cell_text(&text, table, row, column);

		pen_cell(&tail, style, buffer_text(&text), FIGURE_WIDTH, ALIGN_RIGHT);
	}
	buffer_free(&text);
}

/* Long capture names differ in the middle and end alike, so the common ending goes first. */
static void draw_name(struct pen *pen, enum style style, const char *name)
{
	const char *ending = strstr(name, "_ascend_");
	if (ending && text_width(name) > pen->end - pen->x)
		pen_format(pen, style, "%.*s%s", (int)(ending - name), name, pen->theme->glyphs->ellipsis);
	else
		pen_name(pen, style, name);
}

static void draw_header(const struct sheet *sheet, const struct showing *showing)
{
	const struct table *table = sheet->result.table;
	struct box inside_margins = sheet->area;
	inside_margins.x++;
	inside_margins.width -= 2;

	struct pen pen = pen_at(showing->theme, inside_margins, 0);
	draw_figures(&pen, table, NO_ROW, STYLE_HEADER);
	pen_text(&pen, STYLE_HEADER, _(table->columns.items[TREE_NAME].title));
}

/* `shift` is the number of levels that get no indentation. */
static void draw_line(struct sheet *sheet, const struct showing *showing, size_t line, int64_t shift)
{
	const struct table *table = sheet->result.table;
	const struct glyphs *glyphs = showing->theme->glyphs;
	size_t row = sheet_row_at(sheet, line);
	enum style quiet = line_style(sheet, showing, line, STYLE_QUIET);
	struct pen pen = start_line(sheet, showing, line, NULL);

	if (table->has_figures)
		draw_figures(&pen, table, row, line_style(sheet, showing, line, STYLE_PLAIN));
	draw_size(&pen, sheet, showing, line);
	draw_status(&pen, sheet, showing, line);

	pen_repeat(&pen, quiet, " ", (int)(depth_of(table, row) - shift));
	if (tree_has_children(table, row))
		pen_repeat(&pen, quiet, sheet_is_folded(sheet, row) ? glyphs->folded : glyphs->unfolded, 1);
	pen_repeat(&pen, quiet, " ", 1);

	const char *name = table_cell(table, row, TREE_NAME).text;
	bool found = showing->search && contains_smart_case(name, showing->search);
	draw_name(&pen, line_style(sheet, showing, line, found ? STYLE_MATCH : STYLE_PLAIN), name);
	pen_fill(&pen, quiet);
}

static void draw(struct sheet *sheet, const struct showing *showing)
{
	const struct table *table = sheet->result.table;
	int height = sheet_page_height(sheet);
	sheet_scroll_to_cursor(sheet, height);

	if (table->has_figures)
		draw_header(sheet, showing);

	/* Deep trees slide left, so that the cursor's row keeps its name in view. */
	int most_indent = sheet->area.width / 5;
	int64_t shift = MAX(depth_of(table, sheet_row(sheet)) - most_indent, 0);

	size_t end = MIN(sheet->lines.count, sheet->scroll + (size_t)height);
	for (size_t line = sheet->scroll; line < end; line++)
		draw_line(sheet, showing, line, shift);
}

const struct widget tree_widget = {
	.lay_out = lay_out,
	.draw = draw,
	.sideways = fold_or_move,
};

/* A tree with figures has a line for their titles. */
const struct widget outline_widget = {
	.header_lines = 1,
	.lay_out = lay_out,
	.draw = draw,
	.sideways = fold_or_move,
};
