#include "wording/profiles.h"

static void refuse_for_no_profile(const struct selection *selection, const struct chosen_profile *chosen)
{
	struct table *table = selection->table;

	if (table->deferred_bytes)
		refuse_unread(table);
	else if (chosen->others)
		table_fail(table, OUTCOME_NO_DATA,
			   _("No profile has samples of that run and event; the view profiles lists them."));
	else
		refuse_for_lack(selection, RECORDS_FRAMES);
}

static void say_which_profile(struct selection *selection, const struct profile *profile)
{
	struct table *table = selection->table;
	const char *event = profile->event ? profile->event : "";
	const char *joint = profile->event ? _(" in ") : "";

	table->caption = table_format(table, _("Of %s%s%s; the view profiles lists the others."), event, joint,
				      run_path(selection, profile->path));
	notes_add(&table->notes, SEVERITY_INFO, profile->path,
		  _("is the profile shown; --filter run=FILE or event=NAME chooses another"));
}

struct chosen_profile explained_profile(struct selection *selection, const struct conditions *filters)
{
	struct chosen_profile chosen = choose_profile(selection, filters);
	if (!chosen.records)
		refuse_for_no_profile(selection, &chosen);
	else if (chosen.others)
		say_which_profile(selection, chosen.profile);

	return chosen;
}

bool require_stacks(struct selection *selection, const struct chosen_profile *chosen)
{
	if (!chosen->records)
		return false;

	if (!chosen->profile->stacks)
		table_fail(selection->table, OUTCOME_NO_DATA,
			   _("%s gives no stacks. They come from perf script after perf record -g, and not from perf "
			     "report; or from VTune's top-down report."),
			   run_path(selection, chosen->profile->path));
	return chosen->profile->stacks;
}
