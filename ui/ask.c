/* Questions that no row leads to: SQL, and the comparison of two marked rows. */
#include "ui/actions.h"
#include "view/drill.h"

static void remember_statement(struct history *history, const char *statement)
{
	bool repeats_last = history->count && history->items[history->count - 1] == statement;
	if (!repeats_last)
		VECTOR_PUSH(*history, statement);
}

static void on_statement(struct explorer *explorer, enum prompt_event event, const char *text)
{
	if (event != PROMPT_ACCEPTED || !*text)
		return;

	const char *statement = intern(explorer->options->pool, text);
	remember_statement(&explorer->statements, statement);

	/* The new answer replaces that of an earlier statement. */
	if (explorer_sheet(explorer)->query.statement)
		explorer_pop(explorer);

	struct query query = sql_query(statement, explorer_scope(explorer, PANE_COUNT));
	explorer_push(explorer, sheet_new(&query, statement));
}

void start_sql(struct explorer *explorer, int amount)
{
	(void)amount;
	prompt_open(&explorer->prompt, _("SQL (Up recalls):"), NULL, on_statement);
	explorer->prompt.history = &explorer->statements;
}

/* The rank, step or capture under the cursor, with its whole scope. It has no label if the row is none of those. */
static struct narrowing side_under_cursor(const struct explorer *explorer)
{
	const struct sheet *sheet = explorer_sheet(explorer);
	const struct view *view = sheet->query.view;
	struct query unscoped = { .view = view };
	struct drill drill = drill_start(&unscoped, sheet->result.table, sheet_row(sheet), explorer->options->pool);
	if (drill.row == NO_ROW || !view->narrow_row || !view->narrow_row(&drill))
		return (struct narrowing){ 0 };

	struct narrowing side = { .label = drill.label, .pane = PANE_COUNT, .scope = sheet->query.scope };
	scope_narrow(&side.scope, &drill.next.scope);
	return side;
}

static void open_comparison(struct explorer *explorer, const struct narrowing *base, const struct narrowing *side)
{
	struct query query = comparison_query(side->scope, base->scope);
	query.within = true;

	const char *label = intern_format(explorer->options->pool, _("from %s to %s"), base->label, side->label);
	explorer_push(explorer, sheet_new(&query, label));
}

void mark_to_compare(struct explorer *explorer, int amount)
{
	(void)amount;
	struct narrowing side = side_under_cursor(explorer);
	if (!side.label) {
		explorer_say(explorer, STYLE_WARNING,
			     _("That key works on a run, rank, step or capture, as in panes 1, 3 and 5."));
		return;
	}

	struct narrowing base = explorer->marked;
	if (!base.label) {
		explorer->marked = side;
		explorer_say(explorer, STYLE_GOOD, _("Marked %s as the base; x on another compares them."), side.label);
		return;
	}

	explorer->marked = (struct narrowing){ 0 };
	if (scope_equal(&base.scope, &side.scope))
		explorer_say(explorer, STYLE_PLAIN, _("The mark is off."));
	else
		open_comparison(explorer, &base, &side);
}
