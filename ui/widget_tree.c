#include <string.h>

#include "base/number.h"
#include "base/text.h"
#include "output/cell_text.h"
#include "ui/widgets.h"

static int64_t depth_of(const struct table *table, size_t row)
{
	return table_cell(table, row, TREE_DEPTH).integer;
}

bool tree_has_children(const struct table *table, size_t row)
{
	return table->shape == SHAPE_TREE && row + 1 < table->row_count &&
	       depth_of(table, row + 1) > depth_of(table, row);
}

static void lay_out(struct sheet *sheet)
{
	const struct table *table = sheet->result.table;
	int64_t folded_at = INT64_MAX;
	for (size_t i = 0; i < sheet->result.rows.count; i++) {
		uint32_t row = sheet->result.rows.items[i];
		if (depth_of(table, row) > folded_at)
			continue;
		folded_at =
			tree_has_children(table, row) && sheet_is_folded(sheet, row) ? depth_of(table, row) : INT64_MAX;
		VECTOR_PUSH(sheet->lines, row);
	}
}

/* Right unfolds, then goes to the first child. Left folds, then goes to the parent. */
static void fold_or_move(struct sheet *sheet, int direction)
{
	const struct table *table = sheet->result.table;
	size_t row = sheet_row(sheet);
	bool branch = tree_has_children(table, row);
	if (branch && !sheet->filter && sheet_is_folded(sheet, row) == (direction > 0))
		sheet_turn_fold(sheet, row);
	else if (direction > 0)
		sheet_move(sheet, branch);
	else
		while (sheet->cursor && depth_of(table, row) &&
		       depth_of(table, sheet_row(sheet)) >= depth_of(table, row))
			sheet->cursor--;
}

static void draw_tag(struct pen *pen, const struct sheet *sheet, const struct showing *showing, size_t line)
{
	enum { BYTES_WIDTH = 9, ROOMY = 36 };
	static const struct {
		const char *status, *sign;
		enum style style;
	} signs[] = {
		{ "valid", N_("ok"), STYLE_GOOD },
		{ "incomplete", "!", STYLE_WARNING },
		{ "unparsed", N_("raw"), STYLE_WARNING },
		{ "invalid", N_("BAD"), STYLE_BAD },
	};
	const struct table *table = sheet->result.table;
	size_t row = sheet_row_at(sheet, line);
	const char *status = table_cell(table, row, TREE_STATUS).text;
	int64_t bytes = table_cell(table, row, TREE_BYTES).integer;
	bool roomy = sheet->area.width >= ROOMY;
	if (roomy && bytes != NONE) {
		struct buffer size = { 0 };
		struct pen tail = pen_split_end(pen, BYTES_WIDTH);
		add_size(&size, bytes);
		pen_cell(&tail, line_style(sheet, showing, line, STYLE_QUIET), size.bytes, BYTES_WIDTH, ALIGN_RIGHT);
		buffer_free(&size);
	}
	for (size_t i = 0; i < COUNT_OF(signs); i++)
		if (text_equal(signs[i].status, status)) {
			const char *sign = sheet->area.width >= 2 * ROOMY ? _(status) : _(signs[i].sign);
			struct pen tail = pen_split_end(pen, text_width(sign) + 1);
			pen_format(&tail, line_style(sheet, showing, line, signs[i].style), " %s", sign);
		}
}

/* At the pen's end: a row's figures, or for NO_ROW their titles. */
static void draw_figures(struct pen *pen, const struct table *table, size_t row, enum style style)
{
	enum { FIGURE_WIDTH = 10, LEAST_NAME = 24 };
	size_t count = MIN(table->columns.count - TREE_COLUMN_COUNT,
			   (size_t)MAX((pen->end - pen->x - LEAST_NAME) / FIGURE_WIDTH, 0));
	struct pen tail = pen_split_end(pen, (int)count * FIGURE_WIDTH);
	struct buffer text = { 0 };
	for (size_t column = table->columns.count - count; column < table->columns.count; column++) {
		buffer_clear(&text);
		if (row != NO_ROW)
			add_cell_text(&text, table, row, column);
		pen_cell(&tail, style, row == NO_ROW ? _(table->columns.items[column].title) : buffer_text(&text),
			 FIGURE_WIDTH, ALIGN_RIGHT);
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
		pen_text(pen, style, name);
}

static void draw(struct sheet *sheet, const struct showing *showing)
{
	const struct table *table = sheet->result.table;
	const struct glyphs *glyphs = showing->theme->glyphs;
	int height = sheet_page_height(sheet);
	sheet_scroll_to_cursor(sheet, height);
	/* Deep trees slide left, so that the cursor's row keeps its name in view. */
	int64_t shift = MAX(depth_of(table, sheet_row(sheet)) - sheet->area.width / 5, 0);
	if (table->has_figures) {
		struct pen header = pen_at(
			showing->theme,
			(struct box){ sheet->area.x + 1, sheet->area.y, sheet->area.width - 2, sheet->area.height }, 0);
		draw_figures(&header, table, NO_ROW, STYLE_HEADER);
		pen_text(&header, STYLE_HEADER, _(table->columns.items[TREE_NAME].title));
	}
	for (size_t line = sheet->scroll; line < MIN(sheet->lines.count, sheet->scroll + (size_t)height); line++) {
		size_t row = sheet_row_at(sheet, line);
		const char *name = table_cell(table, row, TREE_NAME).text;
		bool branch = tree_has_children(table, row),
		     found = showing->search && contains_smart_case(name, showing->search);
		enum style quiet = line_style(sheet, showing, line, STYLE_QUIET);
		struct pen pen = start_line(sheet, showing, line, NULL);
		if (table->has_figures)
			draw_figures(&pen, table, row, line_style(sheet, showing, line, STYLE_PLAIN));
		draw_tag(&pen, sheet, showing, line);
		pen_repeat(&pen, quiet, " ", (int)(depth_of(table, row) - shift));
		pen_repeat(&pen, quiet,
			   !branch		       ? " " :
			   sheet_is_folded(sheet, row) ? glyphs->folded :
							 glyphs->unfolded,
			   1);
		pen_repeat(&pen, quiet, " ", branch);
		draw_name(&pen, line_style(sheet, showing, line, found ? STYLE_MATCH : STYLE_PLAIN), name);
		pen_fill(&pen, quiet);
	}
}

const struct widget tree_widget = { .lay_out = lay_out, .draw = draw, .sideways = fold_or_move };
const struct widget outline_widget = { .header_lines = 1, .lay_out = lay_out, .draw = draw, .sideways = fold_or_move };
