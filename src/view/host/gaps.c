/* Every idle stretch, and one of them with its stack. */
#include "analysis/host/gaps.h"

#include "base/number.h"
#include "base/sums.h"
#include "view/drill.h"
#include "view/host/gap_columns.h"
#include "view/request.h"
#include "view/stack_fields.h"

enum { START = PLACE_COLUMN_COUNT, DURATION, CAUSE, HOST, CODE, NEXT, BEFORE, STEP };

static const struct column columns[] = {
	PLACE_COLUMNS,
	[START] = { "start_us", N_("Start us"), N_("From that rank's first task"), UNIT_INSTANT, .key = true },
	[DURATION] = { "duration_us", N_("Idle"), N_("Its length"), UNIT_TIME, .largest_first = true },
	[CAUSE] = CAUSE_COLUMN(),
	[HOST] = HOST_COLUMN(),
	[CODE] = CODE_COLUMN(),
	[NEXT] = NEXT_COLUMN(),
	[BEFORE] = { "before", N_("Previous kernel"), N_("The kernel or communication call before it"), UNIT_TEXT },
	[STEP] = { "step", N_("Step"), N_("Step number"), UNIT_ID },
};

static void build(const struct request *request)
{
	struct gaps gaps = { 0 };
	int64_t unlisted = 0;
	gaps_find(&gaps, request->selection);
	EACH(device_gaps, gaps.devices)
		EACH(gap, device_gaps->gaps) {
			if (gap->start == NONE) {
				unlisted += gap->count;
				continue;
			}
			union cell *row = add_placed_row(request, device_gaps->capture, device_gaps->total.device);
			row[START].integer = gap->start;
			row[DURATION].integer = gap->duration;
			row[CAUSE].text = idle_cause_name(gap->cause);
			row[HOST].text = gap->host;
			row[CODE].text = gap->code;
			row[NEXT].text = gap->next;
			row[BEFORE].text = gap->before;
			row[STEP].integer = gap->step;
		}
	if (unlisted)
		notes_add(&request->table->notes, SEVERITY_WARNING, NULL,
			  _("a digest lists only the longest gaps; the other %" PRId64 " are in gap-causes"), unlisted);
	request->table->caption = unlisted ? _("Only the longest: a digest has the others as totals.") : NULL;
	request->table->when_empty = _("The device never idles.");
	table_sort(request->table, "-duration_us");
	gaps_free(&gaps);
}

static bool open_row(struct drill *drill)
{
	int64_t start = table_integer_at(drill->table, drill->row, "start_us");
	drill_to_rank(drill);
	drill->next.view = &gap_view;
	drill->next.subject = (struct subject){ .kind = SUBJECT_MOMENT, .time = start };
	drill->label = intern_format(drill->pool, _("gap at %s us"), subject_text(&drill->next.subject, drill->pool));
	return true;
}

const struct view gaps_view = {
	.name = "gaps",
	.title = N_("Gaps"),
	.help = N_("Every stretch with no computing and no communication, longest first, with the host function that "
		   "covers it"),
	.needs = RECORDS_KERNELS,
	.columns = columns,
	.column_count = COUNT_OF(columns),
	.lead = "rank duration_us cause host code next step start_us",
	.build = build,
	.open_row = open_row,
};

static void add_causes(struct table *table, const struct device_gaps *device_gaps, const struct gap *gap)
{
	struct sums causes = { 0 };
	EACH(slice, device_gaps->slices)
		if (slice->gap == (size_t)(gap - device_gaps->gaps.items))
			*sum_for(&causes, idle_cause_name(slice->cause)) += (double)slice->time;
	struct keyed *order = sums_in_order(&causes);
	struct buffer text = { 0 };
	for (size_t i = 0; i < causes.totals.count; i++) {
		buffer_separate(&text, ", ");
		buffer_format(&text, "%s %s", _(sums_text(&causes, order[i].index)),
			      duration_text(table, rounded(causes.totals.items[order[i].index])));
	}
	table_add_field(table, N_("Causes"), buffer_text(&text), TONE_PLAIN);
	buffer_free(&text);
	free(order);
	sums_free(&causes);
}

static void describe(struct table *table, const struct device_gaps *device_gaps, const struct gap *gap)
{
	table_add_field(table, N_("Idle"), duration_text(table, gap->duration), TONE_PLAIN);
	table_add_field(table, N_("After"), gap->before, TONE_PLAIN);
	table_add_field(table, N_("Before"), gap->next, TONE_PLAIN);
	add_causes(table, device_gaps, gap);
	table_add_field(table, N_("Host"), gap->host, TONE_PLAIN);
	table_add_field(table, N_("Your code"), gap->code, TONE_GOOD);
	add_stack_fields(table, N_("Meanwhile"), device_gaps->host, gap->span);
	if (gap->launcher != gap->span)
		add_stack_fields(table, N_("Next launch"), device_gaps->host, gap->launcher);
}

/* Without a moment, any gap does. */
static bool gap_fits(const struct gap *gap, const struct subject *subject)
{
	if (subject->kind != SUBJECT_MOMENT)
		return true;
	return gap->start <= subject->time && subject->time < gap->start + gap->duration;
}

static void build_gap(const struct request *request)
{
	const struct subject *subject = &request->query->subject;
	const struct device_gaps *owner = NULL;
	const struct gap *chosen = NULL;
	struct gaps gaps = { .with_stacks = true };
	if (subject->kind == SUBJECT_UNRECOGNISED)
		table_fail(request->table, OUTCOME_USAGE, _("The item is a time in microseconds, not \"%s\"."),
			   subject->spelling);
	else if (gaps_find(&gaps, request->selection))
		request->table->when_empty = _("The device does not idle then.");
	EACH(device_gaps, gaps.devices)
		EACH(gap, device_gaps->gaps)
			if (gap_fits(gap, subject) && (!chosen || gap->duration > chosen->duration)) {
				owner = device_gaps;
				chosen = gap;
			}
	if (chosen)
		describe(request->table, owner, chosen);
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
