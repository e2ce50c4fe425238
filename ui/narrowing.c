/* How a row of one pane narrows the others. */
#include "ui/explorer.h"
#include "ui/runs_screen.h"
#include "view/drill.h"

struct scope explorer_scope(const struct explorer *explorer, enum pane except)
{
	/* On the list of runs, keys are about the one under the cursor. */
	struct scope scope = explorer->options->scope;
	const struct sheet *runs = explorer->runs;
	if (runs_are_open(explorer) && sheet_row(runs) != NO_ROW) {
		scope.run =
			intern(explorer->options->pool, table_text_at(runs->result.table, sheet_row(runs), "scope"));
		return scope;
	}

	/* The run's files are always shown whole. */
	scope_narrow(&scope, &explorer->narrowings[NARROW_RUN].scope);
	if (except == PANE_FILES)
		return scope;

	for (size_t i = 0; i < NARROWING_COUNT; i++)
		if (i == NARROW_PHASE || explorer->narrowings[i].pane != except)
			scope_narrow(&scope, &explorer->narrowings[i].scope);
	return scope;
}

void explorer_narrow(struct explorer *explorer, size_t which, struct narrowing narrowing)
{
	explorer->narrowings[which] = narrowing;

	for (enum pane pane = 0; pane < PANE_COUNT; pane++) {
		struct sheet *sheet = explorer->panes[pane];
		struct scope scope = explorer_scope(explorer, pane);
		if (!scope_equal(&scope, &sheet->query.scope))
			sheet->wanted = true;
		sheet->query.scope = scope;
	}

	if (which == NARROW_RUN) {
		explorer->path_stretches->query.scope = explorer_scope(explorer, PANE_FILES);
		sheet_rebuild(explorer->path_stretches);
	}
}

struct narrowing narrowing_of(const struct explorer *explorer, enum pane pane, size_t row)
{
	const struct sheet *sheet = explorer->panes[pane];
	const struct view *view = sheet->query.view;
	if (row == NO_ROW || !view->narrow_row)
		return (struct narrowing){ 0 };

	struct query unscoped = { .view = view };
	struct drill drill = drill_start(&unscoped, sheet->result.table, row, explorer->options->pool);
	if (!view->narrow_row(&drill))
		return (struct narrowing){ 0 };

	return (struct narrowing){ .label = drill.label, .pane = pane, .scope = drill.next.scope };
}

bool explorer_is_narrowed_by(const struct explorer *explorer, const struct narrowing *narrowing)
{
	if (!narrowing->label)
		return false;

	for (size_t i = 0; i < NARROWING_COUNT; i++) {
		const struct narrowing *in_force = &explorer->narrowings[i];
		if (in_force->pane == narrowing->pane && scope_equal(&in_force->scope, &narrowing->scope))
			return true;
	}
	return false;
}
