/* Keys that act on the program as a whole: loading, parsing, suspending and quitting. */
#include <stdio.h>

#include "action/parse.h"
#include "ui/actions.h"

void quit(struct explorer *explorer, int amount)
{
	(void)amount;
	explorer->quitting = true;
}

/* Work that was cancelled before may still be winding down, and does not keep this key from quitting. */
void interrupt(struct explorer *explorer, int amount)
{
	bool was_searching = search_cancel(&explorer->searching);
	if (was_searching)
		explorer_say(explorer, STYLE_WARNING, _("Cancelled."));

	bool was_exporting = exports_cancel(explorer);

	bool was_loading = explorer_cancel_loading(explorer);
	if (was_loading)
		explorer_say(explorer, STYLE_WARNING, _("Cancelled. L loads it again; Ctrl-C again quits."));

	if (!was_searching && !was_exporting && !was_loading)
		quit(explorer, amount);
}

static bool has_more_to_load(const struct sheet *sheet)
{
	if (sheet->interrupted || (sheet->work && job_cancelled(&sheet->work->worker.job)))
		return true;

	return sheet->result.table && sheet->result.table->deferred_bytes;
}

static void load_sheet(struct sheet *sheet)
{
	if (!has_more_to_load(sheet))
		return;

	sheet->query.byte_budget = 0;
	sheet->interrupted = false;
	sheet_rebuild(sheet);
}

void load_all(struct explorer *explorer, int amount)
{
	(void)amount;
	load_sheet(explorer_sheet(explorer));

	for (enum pane pane = 0; pane < PANE_COUNT; pane++)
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
	struct dataset *dataset = explorer->context.dataset;
	struct scope scope = explorer_scope(explorer, PANE_COUNT);
	if (!dataset || !count_unparsed(dataset, &scope)) {
		explorer_say(explorer, STYLE_WARNING, _("No capture here needs parsing."));
		return;
	}

	watch_stop(&explorer->watch);
	terminal_leave();
	struct parsing parsing = parse_captures(dataset, &scope, false);
	parsing_redirect_input(&parsing, &explorer->input, explorer->options->pool);
	free(parsing.paths.items);

	fputs(_("Press Enter to return to npuscope. "), stdout);
	read_answer();
	terminal_return();

	explorer_reload(explorer);
}

void repaint(struct explorer *explorer, int amount)
{
	(void)explorer;
	(void)amount;
	screen_repaint();
}

void suspend(struct explorer *explorer, int amount)
{
	(void)explorer;
	(void)amount;
	terminal_suspend();
}
