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

void refuse_unknown_core(struct table *table, const char *name)
{
	table_fail(table, OUTCOME_NO_DATA, _("There is no core %s; npuscope show cores lists them."), name);
}

const char *working_cores_text(struct table *table, const struct core *mean)
{
	const char *kind = mean->kind ? _(mean->kind) : "AI";
	if (mean->working == 1)
		return table_format(table, _("the one working %s core"), kind);

	return table_format(table, _("the %zu working %s cores"), mean->working, kind);
}

void note_longest_launch(struct table *table, const struct cores *cores)
{
	const char *longest = slowest_core(cores)->launch;
	EACH(mean, cores->means) {
		if (mean->launch == longest)
			continue;

		notes_add(&table->notes, SEVERITY_INFO, NULL,
			  _("this is of the longest launch, %s; --run picks another"), longest);
		return;
	}
}
