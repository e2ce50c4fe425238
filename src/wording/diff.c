#include "wording/diff.h"

#include "base/number.h"

void note_omitted_section(struct table *table, const char *section, enum omission omission)
{
	static const char *const reasons[] = {
		[OMISSION_GPU_AND_NPU] =
			N_("a GPU and an NPU have different operators and calls, so see the categories"),
		[OMISSION_NO_SHAPES] = N_("a side has no shapes"),
		[OMISSION_BASE_LACKS] = N_("the base lacks its data"),
		[OMISSION_NEW_LACKS] = N_("the new side lacks its data"),
	};

	notes_add(&table->notes, SEVERITY_INFO, NULL, _("the section %s is left out: %s"), section,
		  _(reasons[omission]));
}

const char *change_kind_name(enum change_kind kind)
{
	static const char *const names[] = {
		[CHANGE_PLAIN] = NULL,
		[CHANGE_ADDED] = N_("added"),
		[CHANGE_REMOVED] = N_("removed"),
		[CHANGE_WITHIN_NOISE] = N_("noise"),
	};

	return names[kind];
}

const char *step_change_caption(struct table *table, const struct side_summary *base, const struct side_summary *new,
				double growth_pct)
{
	const char *before = duration_text(table, rounded(base->step_length));
	const char *after = duration_text(table, rounded(new->step_length));

	if (base->family == FAMILY_JOB)
		return table_format(table, _("The step went from %s to %s: %+.1f%%."), before, after, growth_pct);
	return table_format(table, _("The kernel went from %s to %s: %+.1f%%."), before, after, growth_pct);
}

void note_side_without_steps(struct table *table, const char *side_name)
{
	notes_add(&table->notes, SEVERITY_WARNING, NULL,
		  _("%s has no steps, so all of it is set against one step of the other"), side_name);
}
