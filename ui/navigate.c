/* Moving between rows, panes and levels. */
#include "output/cell_text.h"
#include "ui/actions.h"
#include "ui/verdict_pane.h"
#include "ui/widgets.h"
#include "view/cpu/functions.h"
#include "view/drill.h"
#include "view/topics.h"

static void move_in(struct sheet *sheet, int lines)
{
	const struct widget *widget = sheet_row(sheet) == NO_ROW ? NULL : widget_for(sheet->result.table);
	(widget && widget->vertically ? widget->vertically : sheet_move)(sheet, lines);
}

void move_lines(struct explorer *explorer, int amount)
{
	if (explorer_sheet(explorer) == explorer->panes[PANE_VERDICT])
		explorer->finding = (size_t)CLAMP((int64_t)explorer->finding + amount, 0,
						  (int64_t)findings_in_sight(explorer->panes[PANE_FINDINGS]));
	else
		move_in(explorer_sheet(explorer), amount);
}

void move_to_marked(struct explorer *explorer, int amount)
{
	struct sheet *sheet = explorer_sheet(explorer);
	for (size_t line = sheet->cursor + (size_t)amount; sheet_row_at(sheet, line) != NO_ROW; line += (size_t)amount)
		if (row_alerts(sheet->result.table, sheet_row_at(sheet, line))) {
			sheet->cursor = line;
			return;
		}
	explorer_say(explorer, STYLE_WARNING, _("No further row is marked with !."));
}

void move_half_pages(struct explorer *explorer, int amount)
{
	struct sheet *sheet = explorer_sheet(explorer);
	int lines = amount * MAX(sheet_page_height(sheet), 2) / 2;
	sheet->scroll = (size_t)MAX((int64_t)sheet->scroll + lines, 0);
	move_in(sheet, lines);
}

void move_sideways(struct explorer *explorer, int amount)
{
	struct sheet *sheet = explorer_sheet(explorer);
	if (sheet_row(sheet) == NO_ROW || !widget_for(sheet->result.table)->sideways ||
	    sheet == explorer->panes[PANE_VERDICT])
		return;
	widget_for(sheet->result.table)->sideways(sheet, amount);
	if (sheet->result.table->shape == SHAPE_ROWS && sheet->column != NO_COLUMN) {
		const struct column *column = &sheet->result.table->columns.items[sheet->column];
		explorer_say(explorer, STYLE_PLAIN, "%s: %s", column->id, _(column->help));
	}
}

void focus_pane(struct explorer *explorer, int amount)
{
	explorer_pop_all(explorer);
	explorer->wishes.focus = (enum pane)amount;
	if (amount == PANE_RANKS || amount == PANE_STEPS)
		explorer->wishes.steps_first = amount == PANE_STEPS;
}

void focus_next(struct explorer *explorer, int amount)
{
	if (explorer_turn_chapter(explorer, amount, false) || explorer->levels.count)
		return;
	focus_pane(explorer, ((int)explorer->wishes.focus + amount + PANE_FINDINGS) % PANE_FINDINGS);
	explorer->wishes.steps_first = explorer->wishes.focus == PANE_STEPS;
}

void zoom(struct explorer *explorer, int amount)
{
	(void)amount;
	explorer->wishes.zoomed ^= !explorer->levels.count;
}

void show_details(struct explorer *explorer, int amount)
{
	(void)amount;
	const struct sheet *sheet = explorer_sheet(explorer);
	if (sheet_row(sheet) != NO_ROW && !sheet->fixed)
		explorer_push(explorer,
			      sheet_of_table(row_as_fields(sheet->result.table, sheet_row(sheet), true), _("details")));
}

/* In a pane, the first Enter on a rank, step or directory narrows the other panes to it. */
static bool narrow_to_row(struct explorer *explorer, size_t row)
{
	struct narrowing narrowing =
		explorer->levels.count ? (struct narrowing){ 0 } : narrowing_of(explorer, explorer->wishes.focus, row);
	if (!narrowing.label || explorer_is_narrowed_by(explorer, &narrowing))
		return false;
	explorer_narrow(explorer, narrowing.scope.steps ? NARROW_WHEN : NARROW_WHO, narrowing);
	return true;
}

void follow_drill(struct explorer *explorer, const struct drill *drill)
{
	if (drill->opens_topic) {
		explorer_open_chapter(explorer, drill->next.topic, drill->next.topic->chapters, drill->next.scope,
				      true);
		return;
	}
	struct sheet *sheet = sheet_new(&drill->next, drill->label);
	sheet->banner = drill->banner;
	explorer_push(explorer, sheet);
}

/* The sheet whose row the cursor is on, which in the verdict's pane may be a finding. */
static struct sheet *sheet_under_cursor(const struct explorer *explorer)
{
	struct sheet *sheet = explorer_sheet(explorer), *findings = explorer->panes[PANE_FINDINGS];
	if (sheet != explorer->panes[PANE_VERDICT] || !explorer->finding)
		return sheet;
	findings->cursor = explorer->finding - 1;
	return findings;
}

void open_row(struct explorer *explorer, int amount)
{
	struct sheet *sheet = sheet_under_cursor(explorer);
	const struct table *table = sheet->result.table;
	const struct view *view = sheet->query.view;
	size_t row = sheet_row(sheet);
	if (sheet == explorer->panes[PANE_VERDICT] && table && table->outcome == OUTCOME_NO_DATA)
		open_topic(explorer,
			   (int)(topic_of_family(explorer->context.dataset ? explorer->context.dataset->survey.family :
									     FAMILY_JOB) -
				 topics));
	if (!table || row == NO_ROW)
		return;
	bool narrowed = view->narrow_row && narrow_to_row(explorer, row), branch = tree_has_children(table, row);
	struct drill drill = drill_start(&sheet->answered, table, row, explorer->options->pool);
	if (narrowed && (branch || table->shape != SHAPE_TREE))
		return;
	if (table->flame)
		sheet->zoomed = row + 1;
	else if (branch)
		sheet_turn_fold(sheet, row);
	else if (view->open_row && view->open_row(&drill))
		follow_drill(explorer, &drill);
	else if (!narrowed && table->shape != SHAPE_FIELDS)
		show_details(explorer, amount);
}

void go_back(struct explorer *explorer, int amount)
{
	(void)amount;
	struct sheet *sheet = explorer_sheet(explorer);
	const struct narrowing *when = &explorer->narrowings[NARROW_WHEN];
	explorer->search = NULL;
	if (sheet->filter) {
		sheet->filter = NULL;
		sheet->wanted = true;
	} else if (sheet->zoomed) {
		sheet->cursor = sheet->zoomed - 1;
		sheet->zoomed = 0;
		/* A frame too narrow to see would be zoomed in on again. */
		while (table_real_at(sheet->result.table, sheet->cursor, "total_pct") * (sheet->area.width - 2) < 100 &&
		       sheet->cursor)
			sheet->cursor--;
	} else if (explorer->levels.count) {
		explorer_pop(explorer);
	} else if (explorer->wishes.zoomed) {
		explorer->wishes.zoomed = false;
	} else {
		explorer_narrow(explorer,
				when->label			       ? NARROW_WHEN :
				explorer->narrowings[NARROW_WHO].label ? NARROW_WHO :
									 NARROW_PHASE,
				(struct narrowing){ 0 });
	}
}

void close_level(struct explorer *explorer, int amount)
{
	(void)amount;
	if (explorer->levels.count)
		explorer_pop(explorer);
	else
		explorer->quitting = true;
}
