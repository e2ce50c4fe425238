#include "ui/runs_screen.h"

#include "ui/actions.h"
#include "view/drill.h"

bool runs_are_open(const struct explorer *explorer)
{
	return explorer->levels.count && explorer->levels.items[0] == explorer->runs;
}

bool on_runs_screen(const struct explorer *explorer)
{
	return runs_are_open(explorer) && explorer->levels.count == 1;
}

void open_runs(struct explorer *explorer, int amount)
{
	(void)amount;
	explorer_pop_all(explorer);
	if (runs_are_open(explorer))
		return;

	explorer->runs->keeps_row = true;
	explorer_push(explorer, explorer->runs);
}

void settle_runs(struct explorer *explorer, const char *earlier_run)
{
	const struct survey *survey = &explorer->context.dataset->survey;
	const struct explore_options *options = explorer->options;
	bool is_narrowed = explorer->narrowings[NARROW_RUN].label || options->scope.run || options->scope.capture;
	if (survey->run_count < 2 || is_narrowed || runs_are_open(explorer))
		return;

	if (earlier_run) {
		struct narrowing narrowing = { .label = earlier_run,
					       .pane = PANE_COUNT,
					       .scope = { .run = earlier_run } };
		explorer_narrow(explorer, NARROW_RUN, narrowing);
	} else if (!explorer->levels.count) {
		open_runs(explorer, 0);
	}
}

void open_run_in_panes(struct explorer *explorer)
{
	const struct sheet *runs = explorer->runs;
	struct narrowing narrowing = { 0 };

	if (sheet_row(runs) != NO_ROW) {
		struct query unscoped = { .view = runs->query.view };
		struct drill drill =
			drill_start(&unscoped, runs->result.table, sheet_row(runs), explorer->options->pool);
		runs->query.view->narrow_row(&drill);
		narrowing = (struct narrowing){ .label = drill.label, .pane = PANE_COUNT, .scope = drill.next.scope };
	}

	/* The panes must not show another run's figures under this one's name. */
	if (!scope_equal(&narrowing.scope, &explorer->narrowings[NARROW_RUN].scope)) {
		explorer->narrowings[NARROW_WHO] = (struct narrowing){ 0 };
		explorer->narrowings[NARROW_WHEN] = (struct narrowing){ 0 };
		explorer->finding = 0;
		for (enum pane pane = 0; pane < PANE_COUNT; pane++)
			sheet_drop_result(explorer->panes[pane]);
	}

	explorer->levels.count = 0;
	explorer_narrow(explorer, NARROW_RUN, narrowing);
}

void choose_baseline(struct explorer *explorer, int amount)
{
	(void)amount;
	struct sheet *sheet = explorer_sheet(explorer);
	if (!sheet->query.view->lists_runs || sheet_row(sheet) == NO_ROW) {
		explorer_say(explorer, STYLE_WARNING, _("That key works on a run; r lists them."));
		return;
	}

	const char *name = table_text_at(sheet->result.table, sheet_row(sheet), "run");
	sheet->query.subject = subject_named(intern(explorer->options->pool, name));
	sheet->wanted = true;
}
