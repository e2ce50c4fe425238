#include "wording/operators.h"

#include "model/calls/step_count.h"

const struct pivot *pivot_or_refusal(struct selection *selection, struct pivot_request request)
{
	const struct pivot *pivot = pivot_of(selection, request);
	if (!pivot || !pivot->no_compute)
		return pivot;

	if (scope_is_narrow(selection->scope))
		table_fail(selection->table, OUTCOME_NO_DATA,
			   _("No compute kernel ran on the ranks, and in the steps, phase or time, asked for."));
	else
		table_fail(
			selection->table, OUTCOME_NO_DATA,
			_("No compute kernel was recorded. Check that the job ran on the NPU while it was profiled."));

	analysis_release(pivot);
	return NULL;
}

void note_pivot_limits(struct table *table, const struct pivot *pivot)
{
	if (pivot->unmarked)
		note_unmarked_steps(table);
	if (pivot->inferred)
		notes_add(&table->notes, SEVERITY_INFO, NULL,
			  _("no steps are marked, so inferred iterations count as steps"));
	if (pivot->names_only)
		notes_add(&table->notes, SEVERITY_INFO, NULL,
			  _("kernels come from the trace, which has their names but no types, shapes or pipe ratios"));
	if (pivot->totals_only)
		notes_add(&table->notes, SEVERITY_INFO, NULL,
			  _("op_statistic gives the whole capture's totals by type and core, with no steps, shapes, "
			    "pipe ratios or single calls"));
}
