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
	return table->flame ? &flame_widget : table->has_figures ? &outline_widget : widgets[table->shape];
}

int sheet_page_height(const struct sheet *sheet)
{
	return MAX(sheet->area.height - (sheet->result.table ? widget_for(sheet->result.table)->header_lines : 0), 1);
}

enum style line_style(const struct sheet *sheet, const struct showing *showing, size_t line, enum style usual)
{
	return showing->focused && line == sheet->cursor ? STYLE_CURSOR : usual;
}

struct pen start_line(const struct sheet *sheet, const struct showing *showing, size_t line, const char *mark)
{
	int offset = widget_for(sheet->result.table)->header_lines + (int)(line - sheet->scroll);
	struct pen pen = pen_at(showing->theme, sheet->area, offset);
	bool chosen = showing->is_chosen && showing->is_chosen(showing->context, sheet_row_at(sheet, line));
	pen.end--;
	pen_repeat(&pen, line_style(sheet, showing, line, chosen ? STYLE_ACCENT : STYLE_BAD),
		   chosen ? "*" :
		   mark	  ? mark :
			    " ",
		   1);
	return pen;
}

static void draw_scroll_bar(const struct sheet *sheet, const struct theme *theme)
{
	size_t count = sheet_line_count(sheet), height = (size_t)sheet_page_height(sheet);
	if (count <= height || widget_for(sheet->result.table)->point_at)
		return;
	size_t length = MAX(height * height / count, 1), first = sheet->scroll * (height - length) / (count - height);
	for (size_t i = first; i < first + length; i++) {
		struct pen line = pen_at(theme, sheet->area, sheet->area.height - (int)(height - i));
		struct pen pen = pen_split_end(&line, 1);
		pen_repeat(&pen, STYLE_QUIET, theme->glyphs->thumb, 1);
	}
}

static void draw_problem(const struct sheet *sheet, struct box box, const struct theme *theme)
{
	const struct table *table = sheet->result.table;
	struct buffer text = { 0 };
	buffer_add(&text, result_problem(&sheet->result));
	if (table->outcome == OUTCOME_CANCELLED || table->deferred_bytes)
		buffer_add(&text, _(" Press L to load it."));
	int used =
		draw_paragraph(theme, box, table->outcome == OUTCOME_INVALID ? STYLE_BAD : STYLE_WARNING, text.bytes);
	EACH(note, table->notes.list) {
		if (used >= box.height || sheet->result.refusal)
			break;
		buffer_clear(&text);
		buffer_format(&text, "%s%s%s", note->path ? path_name(note->path) : "", note->path ? ": " : "",
			      note->message);
		used += draw_paragraph(theme, (struct box){ box.x, box.y + used, box.width, box.height - used },
				       STYLE_QUIET, text.bytes);
	}
	buffer_free(&text);
}

void draw_sheet(struct sheet *sheet, struct box area, const struct showing *showing)
{
	area = draw_margins(sheet, area, showing);
	struct box text = { area.x + 1, area.y, area.width - 2, area.height };
	sheet->area = area;
	if (!sheet->result.table || (sheet->work && !sheet_ready(sheet) && !sheet->result.refusal)) {
		draw_paragraph(showing->theme, text, STYLE_QUIET, _("Loading..."));
	} else if (showing->brief && (result_outcome(&sheet->result) == OUTCOME_INVALID ||
				      result_outcome(&sheet->result) == OUTCOME_UNPARSED)) {
		draw_paragraph(showing->theme, text, STYLE_QUIET,
			       _("No capture is usable. Validity (2) says what to do."));
	} else if (!sheet_ready(sheet)) {
		draw_problem(sheet, text, showing->theme);
	} else if (!sheet->result.rows.count) {
		draw_paragraph(showing->theme, text, STYLE_QUIET,
			       sheet->filter		       ? _("No row passes the filter. Esc clears it.") :
			       sheet->result.table->when_empty ? sheet->result.table->when_empty :
								 _("Nothing here."));
	} else {
		widget_for(sheet->result.table)->draw(sheet, showing);
		draw_scroll_bar(sheet, showing->theme);
	}
}
