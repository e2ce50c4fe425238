/* Questions that no row leads to: SQL, and the comparison of two marked rows. */
#include "ui/actions.h"
#include "view/drill.h"

static void on_statement(struct explorer *explorer, enum prompt_event event, const char *text)
{
	if (event != PROMPT_ACCEPTED || !*text)
		return;
	const char *statement = intern(explorer->options->pool, text);
	struct history *history = &explorer->statements;
	if (!history->count || history->items[history->count - 1] != statement)
		VECTOR_PUSH(*history, statement);
	if (explorer_sheet(explorer)->query.view == &sql_view)
		explorer_pop(explorer);
	explorer_push(explorer,
		      sheet_new(&(struct query){ &sql_view, explorer_scope(explorer, PANE_COUNT), .item = statement },
				statement));
}

void start_sql(struct explorer *explorer, int amount)
{
	(void)amount;
	prompt_open(&explorer->prompt, _("SQL (Up recalls):"), NULL, on_statement);
	explorer->prompt.history = &explorer->statements;
}

void mark_to_compare(struct explorer *explorer, int amount)
{
	(void)amount;
	const struct sheet *sheet = explorer_sheet(explorer);
	const struct view *view = sheet->query.view;
	struct drill drill =
		drill_start(&(struct query){ view }, sheet->result.table, sheet_row(sheet), explorer->options->pool);
	if (drill.row == NO_ROW || !view->narrow_row || !view->narrow_row(&drill) || !drill.label) {
		explorer_say(explorer, STYLE_WARNING,
			     _("That key works on a rank, step or capture, as in panes 1, 3 and 5."));
		return;
	}
	struct narrowing base = explorer->marked, own = { drill.label, PANE_COUNT, sheet->query.scope };
	scope_narrow(&own.scope, &drill.next.scope);
	explorer->marked = base.label ? (struct narrowing){ 0 } : own;
	if (!base.label)
		explorer_say(explorer, STYLE_GOOD, _("Marked %s as the base; x on another compares them."), own.label);
	else if (scope_equal(&base.scope, &own.scope))
		explorer_say(explorer, STYLE_PLAIN, _("The mark is off."));
	else
		explorer_push(
			explorer,
			sheet_new(&(struct query){ &diff_view, own.scope, .base = base.scope, .within = true },
				  intern_format(explorer->options->pool, _("from %s to %s"), base.label, own.label)));
}
