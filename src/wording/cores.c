#include "wording/cores.h"

/* False, having failed the table, if there are no cores. */
static bool explain_cores(const struct cores *cores, struct selection *selection)
{
	if (!cores->list.count) {
		table_fail(selection->table, job_unwanted(selection->job) ? OUTCOME_CANCELLED : OUTCOME_NO_DATA,
			   _("Found neither instructions nor metrics of a single kernel. They come from msprof op, on "
			     "an NPU or with simulator."));
		return false;
	}

	if (cores->untimed && cores->untimed < cores->list.count)
		notes_add(&selection->table->notes, SEVERITY_WARNING, NULL,
			  _("%zu of %zu cores have no trace, and so no duration"), cores->untimed, cores->list.count);
	return true;
}

const struct cores *explained_cores(struct selection *selection)
{
	const struct cores *cores = cores_of(selection);
	if (explain_cores(cores, selection))
		return cores;

	analysis_release(cores);
	return NULL;
}
