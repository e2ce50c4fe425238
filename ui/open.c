/* Keys that open an analysis or a list, wherever the cursor is. */
#include "base/path.h"
#include "base/text.h"
#include "ui/actions.h"
#include "view/cpu/functions.h"
#include "view/drill.h"
#include "view/topics.h"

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
							   .accepts_provisional = true },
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
	follow_drill(explorer, &drill);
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
	explorer_pop_all(explorer);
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
