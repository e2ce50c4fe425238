/* Moving between rows, panes and levels. */
#include <stdio.h>

#include "action/parse.h"
#include "base/path.h"
#include "base/text.h"
#include "output/cell_text.h"
#include "ui/actions.h"
#include "ui/verdict_pane.h"
#include "ui/widgets.h"
#include "view/functions.h"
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

static void return_to_panes(struct explorer *explorer)
{
	while (explorer->levels.count)
		explorer_pop(explorer);
	explorer->search = NULL;
}

void focus_pane(struct explorer *explorer, int amount)
{
	return_to_panes(explorer);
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

static void follow(struct explorer *explorer, const struct drill *drill)
{
	if (drill->from->view == &verdict_view && drill->next.topic) {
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
		follow(explorer, &drill);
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

void quit(struct explorer *explorer, int amount)
{
	(void)amount;
	explorer->quitting = true;
}

void interrupt(struct explorer *explorer, int amount)
{
	if (explorer_cancel(explorer))
		explorer_say(explorer, STYLE_WARNING, _("Cancelled. L loads it again; Ctrl-C again quits."));
	else
		quit(explorer, amount);
}

void open_topic(struct explorer *explorer, int amount)
{
	focus_pane(explorer, PANE_VERDICT);
	explorer_open_chapter(explorer, &topics[amount], topics[amount].chapters, explorer_scope(explorer, PANE_COUNT),
			      true);
}

/* From all to decode to prefill. */
void turn_phase(struct explorer *explorer, int amount)
{
	(void)amount;
	const char *now = explorer->narrowings[NARROW_PHASE].label;
	const char *next = phase_name(!now					? PHASE_DECODE :
				      text_equal(now, phase_name(PHASE_DECODE)) ? PHASE_PREFILL :
										  PHASE_UNKNOWN);
	explorer_narrow(explorer, NARROW_PHASE, (struct narrowing){ next, PANE_COUNT, { .phase = next } });
	EACH(level, explorer->levels)
		if (!(*level)->fixed && (*level)->query.view != &timeline_view) {
			(*level)->query.scope.phase = next ? next : explorer->options->scope.phase;
			(*level)->wanted = true;
		}
}

void open_findings(struct explorer *explorer, int amount)
{
	(void)amount;
	const struct query *query = &explorer->panes[PANE_FINDINGS]->query;
	focus_pane(explorer, PANE_VERDICT);
	explorer_push(explorer, sheet_new(&(struct query){ query->view, query->scope, .byte_budget = query->byte_budget,
							   .hurried = true },
					  NULL));
}

/* 0 is the histogram, and 1 the outliers. */
void open_spread(struct explorer *explorer, int amount)
{
	const struct sheet *sheet = explorer_sheet(explorer);
	if (amount && (sheet->query.view == &iterations_view || sheet->query.view == &phases_view)) {
		struct query query = { &iterations_view,
				       sheet->query.scope,
				       { { { "slow", RELATION_EQUAL, "true" } }, 1 },
				       .sort = "-excess_us" };
		explorer_push(explorer, sheet_new(&query, _("Slow iterations")));
		return;
	}
	if (sheet_row(sheet) == NO_ROW || !sheet->query.view->pick_calls) {
		explorer_say(explorer, STYLE_WARNING,
			     _("That key works on a row of operators or calls, as in pane 4."));
		return;
	}
	struct drill drill =
		drill_start(&sheet->answered, sheet->result.table, sheet_row(sheet), explorer->options->pool);
	sheet->query.view->pick_calls(&drill);
	drill.next.view = amount ? &outliers_view : &durations_view;
	if (drill.label)
		drill.label = intern_format(drill.pool, _("%s of %s"), _(drill.next.view->title), drill.label);
	follow(explorer, &drill);
}

void open_flame(struct explorer *explorer, int amount)
{
	(void)amount;
	const struct query *from = &explorer_sheet(explorer)->query;
	struct drill drill = { .next = { &flame_view, from->scope }, from };
	drill.next.item = from->view == &python_tree_view				      ? "python" :
			  from->view == &call_tree_view || from->view == &host_operators_view ? "operators" :
												NULL;
	drill_keep_profile(&drill);
	explorer_push(explorer, sheet_new(&drill.next, NULL));
}

static void open_view(struct explorer *explorer, const struct menu *menu)
{
	struct query query = { view_named(menu->items.items[menu->cursor].label), explorer_scope(explorer, PANE_COUNT),
			       .base = explorer_scope(explorer, PANE_COUNT) };
	return_to_panes(explorer);
	explorer_push(explorer, sheet_new(&query, NULL));
}

void list_views(struct explorer *explorer, int amount)
{
	(void)amount;
	explorer->menu =
		(struct menu){ _("Views"), _("Enter opens the view; / finds one by name; Esc closes the list."),
			       .accept = open_view };
	const struct dataset *dataset = explorer->context.dataset;
	for (int idle = 0; idle < 2; idle++)
		for (size_t i = 0; i < view_count; i++)
			if (views[i] != &csv_view && idle == (dataset && !view_may_answer(views[i], &dataset->survey)))
				VECTOR_PUSH(
					explorer->menu.items,
					(struct menu_item){ views[i]->name,
							    idle ? intern_format(explorer->options->pool,
										 _("(no data) %s"), _(views[i]->help)) :
								   _(views[i]->help) });
}

void show_notes(struct explorer *explorer, int amount)
{
	static const enum tone tones[] = { TONE_PLAIN, TONE_WARNING, TONE_BAD };
	(void)amount;
	const struct dataset *dataset = explorer->context.dataset;
	struct notes notes = explorer_notes(explorer);
	struct table *table = table_new_fields();
	for (int severity = SEVERITY_ERROR; severity >= 0; severity--)
		EACH(note, notes.list)
			if ((int)note->severity == severity)
				table_add_field(table, severity_name(note->severity),
						note->path ?
							table_format(table, "%s: %s",
								     path_below(note->path,
										dataset ? dataset->survey.root : NULL),
								     note->message) :
							note->message,
						tones[severity]);
	if (!notes.list.count)
		table_add_field(table, NULL, _("There are no notes on what has been read."), TONE_GOOD);
	notes_free(&notes);
	explorer_push(explorer, sheet_of_table(table, _("Notes")));
}

static void load_sheet(struct sheet *sheet)
{
	const struct table *table = sheet->result.table;
	if (table && (table->deferred_bytes || table->outcome == OUTCOME_CANCELLED)) {
		sheet->query.byte_budget = 0;
		sheet->wanted = sheet->outdated = true;
	}
}

void load_all(struct explorer *explorer, int amount)
{
	(void)amount;
	load_sheet(explorer_sheet(explorer));
	for (size_t pane = 0; pane < PANE_COUNT; pane++)
		load_sheet(explorer->panes[pane]);
}

void reload(struct explorer *explorer, int amount)
{
	(void)amount;
	explorer_reload(explorer);
}

void parse(struct explorer *explorer, int amount)
{
	(void)amount;
	struct scope scope = explorer_scope(explorer, PANE_COUNT);
	if (!explorer->context.dataset || !count_unparsed(explorer->context.dataset, &scope)) {
		explorer_say(explorer, STYLE_WARNING, _("No capture here needs parsing."));
		return;
	}
	terminal_leave();
	parse_captures(explorer->context.dataset, &scope, false);
	fputs(_("Press Enter to return to npuscope. "), stdout);
	read_answer();
	terminal_return();
	explorer_reload(explorer);
}

void repaint(struct explorer *explorer, int amount)
{
	(void)explorer, (void)amount;
	screen_repaint();
}

void suspend(struct explorer *explorer, int amount)
{
	(void)explorer, (void)amount;
	terminal_suspend();
}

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
