#include "wording/verdict.h"

const char *verdict_title(enum part part)
{
	static const char *const titles[PART_COUNT + 1] = {
		[PART_COMPUTING] = N_("COMPUTE-BOUND"),
		[PART_COMMUNICATION] = N_("COMMUNICATION-BOUND"),
		[PART_FREE] = N_("HOST-BOUND"),
		[PART_COUNT] = N_("NO CLEAR LIMIT"),
	};

	return titles[part];
}

static double percent(int64_t hundredths)
{
	return (double)hundredths / 100;
}

const char *verdict_summary(struct table *table, const struct verdict *verdict)
{
	static const char *const subjects[PART_COUNT] = {
		[PART_COMPUTING] = N_("computing"),
		[PART_COMMUNICATION] = N_("exposed communication"),
		[PART_FREE] = N_("free time"),
	};

	enum part part = verdict->part == PART_COUNT ? PART_COMPUTING : verdict->part;
	const char *subject = _(subjects[part]);
	double share = percent(verdict->shares[part]);
	const char *length = duration_text(table, verdict->step_length);

	if (verdict->last_step == NONE)
		return table_format(table, _("%s is %.2f%% of the %s captured"), subject, share, length);
	return table_format(table, _("%s is %.2f%% of the %s step"), subject, share, length);
}

/* Adds a text such as "free 19.57 <= 20". */
static void add_comparison(struct buffer *out, const struct verdict *verdict, enum part part)
{
	const char *relation = verdict_rule_matches(verdict, part) ? ">" : "<=";
	buffer_format(out, "%s %.2f %s %g", _(part_name(part)), percent(verdict->shares[part]), relation,
		      percent(verdict->limits.of[part]));
}

const char *verdict_rules_tried(struct table *table, const struct verdict *verdict)
{
	struct buffer text = { 0 };

	for (size_t i = 0; i < PART_COUNT; i++) {
		enum part part = verdict_rule_order[i];
		buffer_separate(&text, _(", "));
		add_comparison(&text, verdict, part);
		if (part == verdict->part)
			break;
	}

	return table_take_text(table, &text);
}

const char *verdict_later_matches(struct table *table, const struct verdict *verdict)
{
	struct buffer text = { 0 };

	for (size_t i = 0; i < PART_COUNT; i++) {
		enum part part = verdict_rule_order[i];
		if (part == verdict->part || !verdict_rule_matches(verdict, part))
			continue;

		buffer_separate(&text, "; ");
		add_comparison(&text, verdict, part);
		if (part != PART_COMPUTING && verdict->shares[part] > verdict->shares[verdict->part])
			buffer_add(&text, _(", the larger loss"));
	}

	return table_take_text(table, &text);
}

void note_repeated_ranks(struct table *table, const struct verdict *verdict)
{
	if (verdict->repeats_ranks)
		notes_add(&table->notes, SEVERITY_WARNING, NULL,
			  _("some ranks have several captures, and the verdict averages them all; choose a run with "
			    "--capture"));
}
