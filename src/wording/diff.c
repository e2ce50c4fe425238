#include "wording/diff.h"

#include <math.h>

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
		[CHANGE_RENAMED] = N_("renamed"),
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
	if (base->family == FAMILY_HOST)
		return table_format(table, _("The program went from %s to %s: %+.1f%%."), before, after, growth_pct);
	return table_format(table, _("The slowest core went from %s to %s: %+.1f%%."), before, after, growth_pct);
}

const char *task_change_caption(struct table *table, const struct side_summary *base, const struct side_summary *new)
{
	double growth_pct = 100 * (new->task_duration / base->task_duration - 1);
	bool adds_nothing = base->task_duration == base->step_length && new->task_duration == new->step_length;
	if (!isfinite(growth_pct) || adds_nothing)
		return NULL;

	return table_format(table, _("The Task Duration, by which runs are ranked, went from %s to %s: %+.1f%%."),
			    duration_text(table, rounded(base->task_duration)),
			    duration_text(table, rounded(new->task_duration)), growth_pct);
}

void note_side_without_steps(struct table *table, const char *side_name)
{
	notes_add(&table->notes, SEVERITY_WARNING, NULL,
		  _("%s has no steps, so all of it is set against one step of the other"), side_name);
}

static void add_difference(struct buffer *out, const char *what, const char *before, const char *after)
{
	buffer_separate(out, _("; "));
	buffer_format(out, _("%s %s, then %s"), what, before, after);
}

static void add_numeric_difference(struct buffer *out, struct table *table, const char *what, double before,
				   double after)
{
	add_difference(out, what, table_format(table, "%.0f", before), table_format(table, "%.0f", after));
}

static const char *chip_words(struct table *table, const struct side_summary *side)
{
	if (side->is_gpu)
		return "GPU";
	if (!chip_has_peak(&side->chip))
		return "NPU";

	return table_format(table, "%" PRId64 "x%" PRId64 " MHz", side->chip.cube_cores, side->chip.mhz);
}

static const char *flag_word(int64_t flag)
{
	return flag ? "True" : "False";
}

static const char *place_word(const struct side_summary *side)
{
	return side->is_simulated ? _("simulated") : _("on board");
}

static void add_setting_differences(struct buffer *out, struct table *table, const struct likeness *likeness,
				    const struct side_summary *base, const struct side_summary *new)
{
	if (likeness->level_differs)
		add_difference(out, _("profiler level"), base->settings->level, new->settings->level);

	for (enum setting_flag flag = 0; flag < SETTING_FLAG_COUNT; flag++)
		if (likeness->flag_differs[flag])
			add_difference(out, setting_flag_names[flag], flag_word(base->settings->flags[flag]),
				       flag_word(new->settings->flags[flag]));

	if (likeness->chip_differs)
		add_difference(out, _("chip"), chip_words(table, base), chip_words(table, new));
	if (likeness->only_one_is_simulated)
		add_difference(out, _("the run was"), place_word(base), place_word(new));
}

static void add_work_differences(struct buffer *out, struct table *table, const struct likeness *likeness,
				 const struct side_summary *base, const struct side_summary *new)
{
	if (likeness->operator_differs)
		add_difference(out, _("operator"), base->operator_name, new->operator_name);
	if (likeness->ranks_differ)
		add_numeric_difference(out, table, _("ranks"), (double)base->rank_count, (double)new->rank_count);
	if (likeness->steps_differ)
		add_numeric_difference(out, table, _("steps"), steps_of_rank(base), steps_of_rank(new));
	if (likeness->calls_differ)
		add_numeric_difference(out, table, _("kernels a step"), likeness->base_calls, likeness->new_calls);

	if (likeness->mix_differs) {
		buffer_separate(out, _("; "));
		buffer_format(out, _("%.0f%% of the kernel mix is shared"), likeness->shared_pct);
	}
}

const char *explain_likeness(struct table *table, const struct likeness *likeness, const struct side_summary *base,
			     const struct side_summary *new)
{
	struct buffer differences = { 0 };
	add_setting_differences(&differences, table, likeness, base, new);
	add_work_differences(&differences, table, likeness, base, new);

	const char *list = table_take_text(table, &differences);
	if (!list)
		return base->family == FAMILY_HOST ? NULL : _("The runs are comparable, as far as they say.");

	enum severity severity = likeness->unrelated || likeness->level_differs ? SEVERITY_WARNING : SEVERITY_INFO;
	notes_add(&table->notes, severity, NULL, _("the runs differ: %s"), list);

	if (likeness->unrelated)
		return table_format(table, _("These look like different jobs: %s."), list);
	return table_format(table, _("The runs differ: %s."), list);
}
