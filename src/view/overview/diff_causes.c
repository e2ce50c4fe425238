#include "view/overview/diff_causes.h"

#include <math.h>

#include "base/number.h"
#include "base/text.h"
#include "view/overview/diff.h"

/* The places of the keys of the section critical-path among a measure's parts. */
enum { PATH_CAUSE, PATH_TYPE, PATH_HOST, PATH_CODE };

/* A change that explains less than this share of the step's is not named as its cause. */
#define LEAST_EXPLAINING_SHARE 0.25

/* A change this much larger than the step's has pushed other work off the critical path, or let it on. */
#define LEAST_DISPLACING_SHARE 1.2

/* Below this share of the step, nothing has changed. */
#define LEAST_TELLING_SHARE 0.005

/* The sums over the section step. */
struct step_change {
	double base, delta;
	bool is_noise;
};

static struct step_change step_change_of(const struct table *table)
{
	struct step_change step = { .is_noise = true };
	for (size_t row = 0; row < table->row_count; row++) {
		const struct change *change = &comparison_of(table)->changes.items[row];
		if (!text_equal(diff_section_at(table, row), "step"))
			continue;

		step.base += change->base.time;
		step.delta += change->delta;
		step.is_noise &= change->kind == CHANGE_WITHIN_NOISE || !change->magnitude;
	}

	return step;
}

/* The section's largest change in the step's direction, if it explains enough of that; or NULL. */
static const struct change *leading_change(const struct table *table, const char *section, double step_delta)
{
	for (size_t row = 0; row < table->row_count; row++) {
		const struct change *change = &comparison_of(table)->changes.items[row];
		if (text_equal(diff_section_at(table, row), section) &&
		    change->delta / step_delta >= LEAST_EXPLAINING_SHARE)
			return change;
	}

	return NULL;
}

static const char *path_subject(struct table *table, const struct change *change)
{
	const char *const *parts = change->kind == CHANGE_REMOVED ? change->base.parts : change->new.parts;

	const char *subject = table_format(table, _("time of the kind %s"), _(parts[PATH_CAUSE]));
	if (*parts[PATH_HOST] && text_equal(parts[PATH_CAUSE], "host"))
		subject = table_format(table, _("the host time of %s"), parts[PATH_HOST]);
	else if (*parts[PATH_TYPE])
		subject = parts[PATH_TYPE];
	else if (text_equal(parts[PATH_CAUSE], "late-rank"))
		subject = _("waiting for a rank that was not captured");
	else if (text_equal(parts[PATH_CAUSE], "host"))
		subject = _("the host's time");

	return *parts[PATH_CODE] ? table_format(table, _("%s, at %s"), subject, parts[PATH_CODE]) : subject;
}

static const char *signed_duration(struct table *table, double ns)
{
	return table_format(table, "%s%s", ns < 0 ? "-" : "+", duration_text(table, rounded(fabs(ns))));
}

/* Without a path, the part of the step that changed most says which section to look in. NULL if none explains it. */
static const char *cause_by_sums(struct table *table, double step_delta)
{
	static const struct {
		const char *part, *section, *format;
	} places[] = {
		{ .part = "computing", .section = "operator", .format = N_("the operator %s (%s)") },
		{ .part = "communication", .section = "collective", .format = N_("the collective %s (%s)") },
		{ .part = "free", .section = "gap-cause", .format = N_("free time with the cause %s (%s)") },
		{ .part = "duration", .section = "pipe", .format = N_("the pipe %s (%s)") },
		{ .part = "elapsed", .section = "function", .format = N_("the function %s (%s)") },
	};

	const struct change *part = leading_change(table, "step", step_delta);
	for (size_t i = 0; part && i < COUNT_OF(places); i++) {
		if (!text_equal(part->key, places[i].part))
			continue;

		const struct change *change = leading_change(table, places[i].section, step_delta);
		if (change)
			return table_format(table, _(places[i].format), change->key,
					    signed_duration(table, change->delta));
		if (list_has("computing communication free", part->key))
			return table_format(table, "%s (%s)", _(part->key), signed_duration(table, part->delta));
	}

	return NULL;
}

static const char *cause_of(struct table *table, double step_delta)
{
	const struct change *on_path = leading_change(table, "critical-path", step_delta);
	if (!on_path)
		return cause_by_sums(table, step_delta);

	const char *subject = path_subject(table, on_path);
	const char *amount = signed_duration(table, on_path->delta);
	if (on_path->delta / step_delta < LEAST_DISPLACING_SHARE)
		return table_format(table, _("%s (%s on the critical path)"), subject, amount);

	const char *others = signed_duration(table, step_delta - on_path->delta);
	return table_format(table, _("%s (%s on the critical path, and %s for the rest of it)"), subject, amount,
			    others);
}

static void add_attribution(struct buffer *out, struct table *table)
{
	struct step_change step = step_change_of(table);
	if (!(fabs(step.delta) > LEAST_TELLING_SHARE * step.base))
		return;

	const char *amount = duration_text(table, rounded(fabs(step.delta)));
	const char *cause = cause_of(table, step.delta);
	if (step.is_noise) {
		start_sentence(out);
		buffer_add(out, _("That is within the noise from step to step."));
	} else if (cause) {
		start_sentence(out);
		buffer_format(out, step.delta > 0 ? _("%s longer: %s.") : _("%s shorter: %s."), amount, cause);
	}
}

static void add_findings(struct buffer *out, const struct table *table, enum change_kind kind, const char *format)
{
	struct buffer ids = { 0 };
	for (size_t row = 0; row < table->row_count; row++) {
		const struct change *change = &comparison_of(table)->changes.items[row];
		if (change->kind == kind && text_equal(diff_section_at(table, row), "finding")) {
			buffer_separate(&ids, ", ");
			buffer_add(&ids, change->key);
		}
	}

	if (ids.length) {
		start_sentence(out);
		buffer_format(out, format, ids.bytes);
	}
	buffer_free(&ids);
}

void add_diff_causes(struct buffer *out, struct table *table)
{
	if (comparison_of(table)->unrelated)
		return;

	add_attribution(out, table);
	add_findings(out, table, CHANGE_ADDED, _("New findings: %s."));
	add_findings(out, table, CHANGE_REMOVED, _("Gone: %s."));
}
