#include "ui/widgets.h"

#include "base/path.h"
#include "ui/margins.h"

const struct widget *widget_for(const struct table *table)
{
	static const struct widget *const widgets[] = {
		[SHAPE_ROWS] = &rows_widget,
		[SHAPE_TREE] = &tree_widget,
		[SHAPE_FIELDS] = &fields_widget,
		[SHAPE_SPANS] = &timeline_widget,
	};

	if (table->flame)
		return &flame_widget;
	if (table->has_figures)
		return &outline_widget;
	return widgets[table->shape];
}

struct box inside_margins(struct box area)
{
	area.x += 1;
	area.width -= 2;
	return area;
}

void take_top(struct box *area, int lines)
{
	area->y += lines;
	area->height -= lines;
}

int sheet_page_height(const struct sheet *sheet)
{
	int height = sheet->area.height;
	if (sheet->result.table)
		height -= widget_for(sheet->result.table)->header_lines;
	return MAX(height, 1);
}

enum style line_style(const struct sheet *sheet, const struct showing *showing, size_t line, enum style usual)
{
	return showing->focused && line == sheet->cursor ? STYLE_CURSOR : usual;
}

struct pen start_line(const struct sheet *sheet, const struct showing *showing, size_t line, const char *mark)
{
	int offset = widget_for(sheet->result.table)->header_lines + (int)(line - sheet->scroll);
	struct pen pen = pen_at(showing->theme, sheet->area, offset);
	pen.end--;

	enum style style = STYLE_BAD;
	if (showing->is_chosen && showing->is_chosen(showing->context, sheet_row_at(sheet, line))) {
		style = STYLE_ACCENT;
		mark = "*";
	}
	pen_repeat(&pen, line_style(sheet, showing, line, style), mark ? mark : " ", 1);
	return pen;
}

static void draw_scroll_bar(const struct sheet *sheet, const struct theme *theme)
{
	size_t count = sheet_line_count(sheet);
	size_t height = (size_t)sheet_page_height(sheet);
	if (count <= height || widget_for(sheet->result.table)->point_at)
		return;

	size_t length = MAX(height * height / count, 1);
	size_t first = sheet->scroll * (height - length) / (count - height);
	for (size_t i = first; i < first + length; i++) {
		struct pen line = pen_at(theme, sheet->area, sheet->area.height - (int)(height - i));
		struct pen pen = pen_split_end(&line, 1);
		pen_repeat(&pen, STYLE_QUIET, theme->glyphs->thumb, 1);
	}
}

static bool is_left_unread(const struct table *table)
{
	return table->outcome == OUTCOME_CANCELLED || table->deferred_bytes;
}

static void draw_problem(const struct sheet *sheet, struct box box, const struct theme *theme)
{
	const struct table *table = sheet->result.table;
	struct buffer text = { 0 };
	buffer_add(&text, result_problem(&sheet->result));
	if (is_left_unread(table))
		buffer_add(&text, _(" Press L to load it."));

	enum style style = table->outcome == OUTCOME_INVALID ? STYLE_BAD : STYLE_WARNING;
	int lines = draw_paragraph(theme, box, style, text.bytes);
	take_top(&box, lines);

	EACH(note, table->notes.list) {
		if (box.height <= 0 || sheet->result.refusal)
			break;

		buffer_clear(&text);
		if (note->path)
			buffer_format(&text, "%s: ", path_name(note->path));
		buffer_add(&text, note->message);
		lines = draw_paragraph(theme, box, STYLE_QUIET, text.bytes);
		take_top(&box, lines);
	}
	buffer_free(&text);
}

/* A sheet that is being refreshed goes on showing its rows, or its refusal. */
static bool shows_loading(const struct sheet *sheet)
{
	if (!sheet->result.table)
		return true;
	return sheet->work && !sheet_ready(sheet) && !sheet->result.refusal;
}

static bool lacks_usable_capture(const struct sheet *sheet)
{
	enum outcome outcome = result_outcome(&sheet->result);
	return outcome == OUTCOME_INVALID || outcome == OUTCOME_UNPARSED;
}

static const char *text_when_empty(const struct sheet *sheet)
{
	if (sheet->filter)
		return _("No row passes the filter. Esc clears it.");
	if (sheet->result.table->when_empty)
		return sheet->result.table->when_empty;
	return _("Nothing here.");
}

void draw_sheet(struct sheet *sheet, struct box area, const struct showing *showing)
{
	const struct theme *theme = showing->theme;
	sheet->area = draw_margins(sheet, area, showing);
	struct box text = inside_margins(sheet->area);

	if (shows_loading(sheet)) {
		draw_paragraph(theme, text, STYLE_QUIET, _("Loading..."));
	} else if (showing->brief && lacks_usable_capture(sheet)) {
		draw_paragraph(theme, text, STYLE_QUIET, _("No capture is usable. Validity (2) says what to do."));
	} else if (showing->is_preview && !sheet_ready(sheet) && is_left_unread(sheet->result.table)) {
		draw_paragraph(theme, text, STYLE_QUIET, _("Enter reads it."));
	} else if (!sheet_ready(sheet)) {
		draw_problem(sheet, text, theme);
	} else if (!sheet->result.rows.count) {
		draw_paragraph(theme, text, STYLE_QUIET, text_when_empty(sheet));
	} else {
		widget_for(sheet->result.table)->draw(sheet, showing);
		draw_scroll_bar(sheet, theme);
	}
}
