/* Keys that act on the program as a whole: loading, parsing, suspending and quitting. */
#include <stdio.h>

#include "action/parse.h"
#include "ui/actions.h"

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
