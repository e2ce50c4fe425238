/* The mouse, with --mouse. */
#include "ui/actions.h"
#include "ui/widgets.h"
#include "view/cpu/functions.h"
#include "view/topics.h"

/* A click selects a row, and a second one opens it. */
void use_mouse(struct explorer *explorer, struct input input)
{
	enum { WHEEL_LINES = 3 };
	const struct sheet *before = explorer_sheet(explorer);
	for (int pane = 0; !explorer->levels.count && pane < PANE_COUNT; pane++)
		if (box_holds(explorer->places.of[pane], input.x, input.y))
			focus_pane(explorer, pane);
	struct sheet *sheet = explorer_sheet(explorer);
	if (input.key != CLICK)
		move_lines(explorer, input.key == WHEEL_UP ? -WHEEL_LINES : WHEEL_LINES);
	const struct sheet *findings = explorer->panes[PANE_FINDINGS];
	size_t finding = sheet == explorer->panes[PANE_VERDICT] && box_holds(findings->area, input.x, input.y) ?
				 (size_t)(input.y - findings->area.y + 1) :
				 0;
	if (input.key == CLICK && finding && finding == explorer->finding)
		open_row(explorer, 0);
	if (input.key == CLICK)
		explorer->finding = finding;
	if (input.key != CLICK || finding || sheet_row(sheet) == NO_ROW || !box_holds(sheet->area, input.x, input.y))
		return;
	if (widget_for(sheet->result.table)->point_at) {
		widget_for(sheet->result.table)->point_at(sheet, input.x, input.y);
		return;
	}
	int offset = input.y - sheet->area.y -
		     (sheet == explorer->panes[PANE_VERDICT] ? 0 : widget_for(sheet->result.table)->header_lines);
	size_t line = sheet->scroll + (size_t)offset, column = rows_column_at(sheet, input.x);
	if (offset < 0 && column != NO_COLUMN) {
		sheet->column = column;
		sort_by_column(explorer, 0);
	} else if (offset >= 0 && line == sheet->cursor && sheet == before) {
		open_row(explorer, 0);
	} else if (offset >= 0 && line < sheet_line_count(sheet)) {
		sheet->cursor = line;
	}
}
