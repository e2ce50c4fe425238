/* One gap, with its causes and the host's stack. */
#include "analysis/host/gap_totals.h"
#include "base/number.h"
#include "view/drill.h"
#include "view/request.h"
#include "view/stack_fields.h"
#include "wording/gaps.h"

static void add_causes(struct table *table, const struct device_gaps *device, const struct gap *gap)
{
	struct sums causes = gap_time_by_cause(device, gap);
	struct keyed *order = sums_in_order(&causes);
	struct buffer text = { 0 };

	for (size_t i = 0; i < causes.totals.count; i++) {
		const char *cause = sums_text(&causes, order[i].index);
		int64_t time = rounded(causes.totals.items[order[i].index]);
		buffer_separate(&text, ", ");
		buffer_format(&text, "%s %s", _(cause), duration_text(table, time));
	}
	table_add_field(table, N_("Causes"), buffer_text(&text), TONE_PLAIN);

	buffer_free(&text);
	free(order);
	sums_free(&causes);
}

static void describe(struct table *table, const struct device_gaps *device, const struct gap *gap)
{
	table_add_field(table, N_("Idle"), duration_text(table, gap->duration), TONE_PLAIN);
	table_add_field(table, N_("After"), gap->before, TONE_PLAIN);
	table_add_field(table, N_("Before"), gap->next, TONE_PLAIN);
	add_causes(table, device, gap);
	table_add_field(table, N_("Host"), gap->host, TONE_PLAIN);
	table_add_field(table, N_("Your code"), gap->code, TONE_GOOD);

	struct buffer shares = { 0 };
	add_thread_shares(&shares, &gap->thread);
	if (shares.length)
		table_add_field(table, N_("Its thread"), buffer_text(&shares), TONE_PLAIN);
	buffer_free(&shares);

	add_stack_fields(table, N_("Meanwhile"), device->host, gap->span);
	if (gap->launcher != gap->span)
		add_stack_fields(table, N_("Next launch"), device->host, gap->launcher);
}

/* Without a moment, any gap does. */
static bool gap_fits(const struct gap *gap, const struct subject *subject)
{
	if (subject->kind != SUBJECT_MOMENT)
		return !gap->leading;

	int64_t start = gap_start(gap);
	return start <= subject->time && subject->time < start + gap->duration;
}

static void describe_longest(struct table *table, const struct gaps *gaps, const struct subject *subject)
{
	const struct device_gaps *its_device = NULL;
	const struct gap *longest = NULL;

	EACH(device, gaps->devices) {
		EACH(gap, device->gaps) {
			if (gap_fits(gap, subject) && (!longest || gap->duration > longest->duration)) {
				its_device = device;
				longest = gap;
			}
		}
	}

	if (longest)
		describe(table, its_device, longest);
}

static void build_gap(const struct request *request)
{
	const struct subject *subject = &request->query->subject;
	if (subject->kind == SUBJECT_UNRECOGNISED) {
		table_fail(request->table, OUTCOME_USAGE, _("The item is a time in microseconds, not \"%s\"."),
			   subject->spelling);
		return;
	}

	struct gaps gaps = { 0 };
	bool found = find_gaps_with_notes(&gaps, request->selection, true);
	if (found) {
		request->table->when_empty = _("The device does not idle then.");
		describe_longest(request->table, &gaps, subject);
	}

	gaps_free(&gaps);
}

/* The rows are the gap's fields, so its moment comes from the query. */
static void aim_timeline_at_gap(struct drill *drill)
{
	drill->next.subject = drill->from->subject;
}

const struct view gap_view = {
	.name = "gap",
	.title = N_("One gap"),
	.help = N_("One gap's causes and call stack: the longest, or the one at the time that --item gives"),
	.shape = SHAPE_FIELDS,
	.needs = RECORDS_KERNELS,
	.columns = field_columns,
	.column_count = FIELD_COLUMN_COUNT,
	.build = build_gap,
	.parse_subject = parse_moment_subject,
	.aim_timeline = aim_timeline_at_gap,
};
