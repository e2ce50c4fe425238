/* The mouse, with --mouse. A click selects a row, and a second one opens it. */
#include "ui/actions.h"
#include "ui/widgets.h"

enum { WHEEL_LINES = 3 };

static void focus_pane_under(struct explorer *explorer, struct input input)
{
	if (explorer->levels.count)
		return;

	for (int pane = 0; pane < PANE_FINDINGS; pane++)
		if (box_holds(explorer->places.of[pane], input.x, input.y))
			focus_pane(explorer, pane);
}

/* The finding in the verdict's pane that the pointer is on, from 1; or 0. */
static size_t finding_under(const struct explorer *explorer, struct input input)
{
	struct box area = explorer->panes[PANE_FINDINGS]->area;
	if (explorer_sheet(explorer) != explorer->panes[PANE_VERDICT] || !box_holds(area, input.x, input.y))
		return 0;

	return (size_t)(input.y - area.y) + 1;
}

static void click_header(struct explorer *explorer, struct sheet *sheet, int x)
{
	size_t column = rows_column_at(sheet, x);
	if (column == NO_COLUMN)
		return;

	sheet->column = column;
	sort_by_column(explorer, 0);
}

/* A click that moves the focus to a pane opens nothing. */
static void click_sheet(struct explorer *explorer, struct input input, bool had_focus)
{
	struct sheet *sheet = explorer_sheet(explorer);
	if (sheet_row(sheet) == NO_ROW || !box_holds(sheet->area, input.x, input.y))
		return;

	const struct widget *widget = widget_for(sheet->result.table);
	if (widget->point_at) {
		widget->point_at(sheet, input.x, input.y);
		return;
	}

	int header_lines = sheet == explorer->panes[PANE_VERDICT] ? 0 : widget->header_lines;
	int offset = input.y - sheet->area.y - header_lines;
	if (offset < 0) {
		click_header(explorer, sheet, input.x);
		return;
	}

	size_t line = sheet->scroll + (size_t)offset;
	if (line == sheet->cursor && had_focus)
		open_row(explorer, 0);
	else if (line < sheet_line_count(sheet))
		sheet->cursor = line;
}

void use_mouse(struct explorer *explorer, struct input input)
{
	if (box_holds(explorer->preview.place.preview, input.x, input.y)) {
		if (input.key == CLICK)
			open_row(explorer, 0);
		return;
	}

	const struct sheet *focused_before = explorer_sheet(explorer);
	focus_pane_under(explorer, input);

	if (input.key != CLICK) {
		move_lines(explorer, input.key == WHEEL_UP ? -WHEEL_LINES : WHEEL_LINES);
		return;
	}

	size_t finding = finding_under(explorer, input);
	bool was_selected = finding == explorer->finding;
	explorer->finding = finding;

	if (!finding)
		click_sheet(explorer, input, explorer_sheet(explorer) == focused_before);
	else if (was_selected)
		open_row(explorer, 0);
}
