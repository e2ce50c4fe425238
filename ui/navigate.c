/* Moving between rows, panes and levels. */
#include "output/cell_text.h"
#include "ui/actions.h"
#include "ui/runs_screen.h"
#include "ui/verdict_pane.h"
#include "ui/widgets.h"
#include "view/drill.h"
#include "view/topics.h"

/* NULL while the cursor is on no row. */
static const struct widget *widget_in_use(const struct sheet *sheet)
{
	return sheet_row(sheet) == NO_ROW ? NULL : widget_for(sheet->result.table);
}

static void move_vertically(struct sheet *sheet, int lines)
{
	const struct widget *widget = widget_in_use(sheet);

	if (widget && widget->vertically)
		widget->vertically(sheet, lines);
	else
		sheet_move(sheet, lines);
}

void move_lines(struct explorer *explorer, int amount)
{
	struct sheet *sheet = explorer_sheet(explorer);
	if (sheet != explorer->panes[PANE_VERDICT]) {
		move_vertically(sheet, amount);
		return;
	}

	int64_t last = (int64_t)findings_in_sight(explorer->panes[PANE_FINDINGS]);
	explorer->finding = (size_t)CLAMP((int64_t)explorer->finding + amount, 0, last);
}

void move_to_marked(struct explorer *explorer, int amount)
{
	struct sheet *sheet = explorer_sheet(explorer);
	int64_t count = (int64_t)sheet_line_count(sheet);

	for (int64_t line = (int64_t)sheet->cursor + amount; line >= 0 && line < count; line += amount) {
		if (row_alerts(sheet->result.table, sheet_row_at(sheet, (size_t)line))) {
			sheet->cursor = (size_t)line;
			return;
		}
	}

	explorer_say(explorer, STYLE_WARNING, _("No further row is marked with !."));
}

void move_half_pages(struct explorer *explorer, int amount)
{
	struct sheet *sheet = explorer_sheet(explorer);
	int lines = amount * MAX(sheet_page_height(sheet), 2) / 2;

	sheet->scroll = (size_t)MAX((int64_t)sheet->scroll + lines, 0);
	move_vertically(sheet, lines);
}

void move_sideways(struct explorer *explorer, int amount)
{
	struct sheet *sheet = explorer_sheet(explorer);
	const struct widget *widget = widget_in_use(sheet);
	if (!widget || !widget->sideways || sheet == explorer->panes[PANE_VERDICT])
		return;

	widget->sideways(sheet, amount);

	if (sheet->result.table->shape == SHAPE_ROWS && sheet->column != NO_COLUMN) {
		const struct column *column = &sheet->result.table->columns.items[sheet->column];
		explorer_say(explorer, STYLE_PLAIN, "%s: %s", column->id, _(column->help));
	}
}

/* The amount is the pane. */
void focus_pane(struct explorer *explorer, int amount)
{
	explorer_pop_all(explorer);
	if (on_runs_screen(explorer))
		open_run_in_panes(explorer);

	explorer->wishes.focus = (enum pane)amount;
	if (amount == PANE_RANKS || amount == PANE_STEPS)
		explorer->wishes.steps_first = amount == PANE_STEPS;
}

void focus_next(struct explorer *explorer, int amount)
{
	/* The findings and the path come last, and are drawn in the verdict's pane. */
	enum { FOCUSABLE_PANES = PANE_FINDINGS };

	if (explorer->levels.count) {
		explorer_turn_chapter(explorer, amount, false);
		return;
	}

	int next = ((int)explorer->wishes.focus + amount + FOCUSABLE_PANES) % FOCUSABLE_PANES;
	focus_pane(explorer, next);
	explorer->wishes.steps_first = next == PANE_STEPS;
}

void zoom(struct explorer *explorer, int amount)
{
	(void)amount;
	if (explorer->levels.count)
		explorer->preview.turned_off = !explorer->preview.turned_off;
	else
		explorer->wishes.zoomed = !explorer->wishes.zoomed;
}

void show_details(struct explorer *explorer, int amount)
{
	(void)amount;
	const struct sheet *sheet = explorer_sheet(explorer);
	if (sheet_row(sheet) == NO_ROW || sheet->fixed)
		return;

	struct table *fields = row_as_fields(sheet->result.table, sheet_row(sheet), true);
	explorer_push(explorer, sheet_of_table(fields, _("details")));
}

/* In a pane, the first Enter on a rank, step or directory narrows the other panes to it. */
static bool narrow_to_row(struct explorer *explorer, size_t row)
{
	if (explorer->levels.count)
		return false;

	struct narrowing narrowing = narrowing_of(explorer, explorer->wishes.focus, row);
	if (!narrowing.label || explorer_is_narrowed_by(explorer, &narrowing))
		return false;

	explorer_narrow(explorer, narrowing.scope.steps ? NARROW_WHEN : NARROW_WHO, narrowing);
	return true;
}

void follow_drill(struct explorer *explorer, const struct drill *drill)
{
	if (drill->opens_topic) {
		const struct topic *topic = drill->next.topic;
		explorer_open_chapter(explorer, topic, topic->chapters, drill->next.scope, true);
		return;
	}

	struct sheet *sheet = sheet_new(&drill->next, drill->label);
	sheet->banner = drill->banner;
	explorer_push(explorer, sheet);
}

struct sheet *sheet_under_cursor(const struct explorer *explorer)
{
	struct sheet *sheet = explorer_sheet(explorer);
	if (sheet != explorer->panes[PANE_VERDICT] || !explorer->finding)
		return sheet;

	struct sheet *findings = explorer->panes[PANE_FINDINGS];
	findings->cursor = explorer->finding - 1;
	return findings;
}

/* An input that gives no verdict still has an analysis for its family. */
static void open_family_topic(struct explorer *explorer)
{
	const struct dataset *dataset = explorer->context.dataset;
	const struct topic *topic = topic_of_family(dataset ? dataset->survey.family : FAMILY_JOB);

	open_topic(explorer, (int)(topic - topics));
}

/* False if the row leads nowhere. */
static bool drill_into_row(struct explorer *explorer, const struct sheet *sheet, size_t row)
{
	const struct view *view = sheet->query.view;
	if (!view->open_row)
		return false;

	struct drill drill = drill_start(&sheet->answered, sheet->result.table, row, explorer->options->pool);
	if (!view->open_row(&drill))
		return false;

	follow_drill(explorer, &drill);
	if (!drill.opens_topic && !drill.banner)
		sheet_set_origin(explorer_sheet(explorer), sheet->result.table, row);
	return true;
}

void open_row(struct explorer *explorer, int amount)
{
	if (on_runs_screen(explorer)) {
		focus_pane(explorer, PANE_VERDICT);
		return;
	}

	struct sheet *sheet = sheet_under_cursor(explorer);
	const struct table *table = sheet->result.table;
	if (sheet == explorer->panes[PANE_VERDICT] && table && table->outcome == OUTCOME_NO_DATA) {
		open_family_topic(explorer);
		return;
	}

	size_t row = sheet_row(sheet);
	if (!table || row == NO_ROW)
		return;

	/* Only the leaf of a tree both narrows and opens. */
	bool narrowed = sheet->query.view->narrow_row && narrow_to_row(explorer, row);
	bool is_branch = tree_has_children(table, row);
	if (narrowed && (is_branch || table->shape != SHAPE_TREE))
		return;

	if (table->flame) {
		sheet->zoomed = row + 1;
		return;
	}
	if (is_branch) {
		sheet_turn_fold(sheet, row);
		return;
	}

	bool opened = drill_into_row(explorer, sheet, row);
	if (!opened && !narrowed && table->shape != SHAPE_FIELDS)
		show_details(explorer, amount);
}

static bool frame_is_too_narrow(const struct sheet *sheet, size_t row)
{
	int width_inside_margins = sheet->area.width - 2;
	return table_real_at(sheet->result.table, row, "total_pct") * width_inside_margins < 100;
}

static void zoom_out_of_frame(struct sheet *sheet)
{
	sheet->cursor = sheet->zoomed - 1;
	sheet->zoomed = 0;

	/* A frame too narrow to see would be zoomed in on again. */
	while (sheet->cursor && frame_is_too_narrow(sheet, sheet->cursor))
		sheet->cursor--;
}

static size_t narrowing_to_lift(const struct explorer *explorer)
{
	if (explorer->narrowings[NARROW_WHEN].label)
		return NARROW_WHEN;
	if (explorer->narrowings[NARROW_WHO].label)
		return NARROW_WHO;
	if (explorer->narrowings[NARROW_PHASE].label || !explorer->narrowings[NARROW_RUN].label)
		return NARROW_PHASE;

	return NARROW_RUN;
}

void go_back(struct explorer *explorer, int amount)
{
	(void)amount;
	if (exports_cancel(explorer))
		return;

	struct sheet *sheet = explorer_sheet(explorer);
	explorer->search = NULL;

	if (sheet->filter) {
		sheet->filter = NULL;
		sheet->wanted = true;
	} else if (sheet->zoomed) {
		zoom_out_of_frame(sheet);
	} else if (explorer->levels.count) {
		explorer_pop(explorer);
	} else if (explorer->wishes.zoomed) {
		explorer->wishes.zoomed = false;
	} else if (narrowing_to_lift(explorer) == NARROW_RUN) {
		open_runs(explorer, 0);
	} else {
		explorer_narrow(explorer, narrowing_to_lift(explorer), (struct narrowing){ 0 });
	}
}

void close_level(struct explorer *explorer, int amount)
{
	(void)amount;
	if (explorer->levels.count && !on_runs_screen(explorer))
		explorer_pop(explorer);
	else
		explorer->quitting = true;
}
