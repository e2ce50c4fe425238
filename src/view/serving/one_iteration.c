/* The operators of one iteration beside those of a typical one. */
#include <inttypes.h>
#include <math.h>

#include "analysis/operators/excess.h"
#include "base/number.h"
#include "base/text.h"
#include "view/drill.h"
#include "view/serving/iterations.h"

enum { TYPE, EXCESS, TIME, TYPICAL_TIME, CALLS, TYPICAL_CALLS, BAR };

static const struct column columns[] = {
	[TYPE] = { .id = "type",
		   .title = N_("Type"),
		   .help = N_("Operator type, or (free) and (communication)"),
		   .unit = UNIT_TEXT,
		   .key = true },
	[EXCESS] = { .id = "excess_us",
		     .title = N_("Excess"),
		     .help = N_("Its time above that in the typical iteration"),
		     .unit = UNIT_TIME,
		     .largest_first = true },
	[TIME] = { .id = "total_us",
		   .title = N_("Here"),
		   .help = N_("In this iteration"),
		   .unit = UNIT_TIME,
		   .largest_first = true },
	[TYPICAL_TIME] = { .id = "typical_us",
			   .title = N_("Typical"),
			   .help = N_("In the median iteration of its rank and phase"),
			   .unit = UNIT_TIME,
			   .largest_first = true },
	[CALLS] = { .id = "calls",
		    .title = N_("Calls"),
		    .help = N_("In this iteration"),
		    .unit = UNIT_COUNT,
		    .largest_first = true },
	[TYPICAL_CALLS] = { .id = "typical_calls",
			    .title = N_("Typical calls"),
			    .help = N_("In the typical one"),
			    .unit = UNIT_COUNT,
			    .largest_first = true },
	[BAR] = { .id = "bar", .title = "", .help = N_("The excess"), .unit = UNIT_BAR, .parts = { "excess_us" } },
};

static void add_row(struct table *table, const struct operator_excess *pair)
{
	union cell *row = table_add_row(table);
	row[TYPE].text = pair->type;
	row[EXCESS].integer = rounded(excess_time(pair));
	row[TIME].integer = rounded(pair->examined.time);
	row[TYPICAL_TIME].integer = rounded(pair->typical.time);
	row[CALLS].integer = rounded(pair->examined.calls);
	row[TYPICAL_CALLS].integer = rounded(pair->typical.calls);
}

/* Adds a row for a part of the iteration in which no operator ran. */
static void add_part_row(struct table *table, enum part part, const struct step *examined, const struct step *typical)
{
	struct operator_excess pair = {
		.type = table_format(table, "(%s)", part_name(part)),
		.examined = { .calls = NAN, .time = (double)examined->parts[part] },
		.typical = { .calls = NAN, .time = (double)typical->parts[part] },
	};
	add_row(table, &pair);
}

static void add_rows(const struct request *request, const struct latency *latency,
		     const struct judged_iteration *judged)
{
	struct table *table = request->table;
	struct excess excess = iteration_excess(request->selection, latency, judged);
	if (excess.lacks_operators && judged->capture->digest)
		refuse_digest(table, judged->capture);

	EACH(pair, excess.list)
		add_row(table, pair);
	free(excess.list.items);

	const struct step *examined = &judged->iteration.split;
	const struct step *typical = &typical_iteration(latency, judged)->iteration.split;
	add_part_row(table, PART_COMMUNICATION, examined, typical);
	add_part_row(table, PART_FREE, examined, typical);

	table->caption = table_format(table, _("Iteration %" PRId64 " beside iteration %" PRId64 ", which is typical."),
				      examined->id, typical->id);
	table_sort(table, "-excess_us");
}

/* Without a subject, any iteration does. */
static bool iteration_fits(int64_t index, const struct subject *subject)
{
	if (subject->kind == SUBJECT_NONE)
		return true;
	return subject->kind == SUBJECT_ITERATION && subject->iteration == index;
}

/* Of the iterations that fit the subject, the one with the largest excess; NULL if none fits. */
static const struct judged_iteration *choose_iteration(const struct latency *latency, const struct subject *subject)
{
	const struct judged_iteration *chosen = NULL;
	EACH(judged, latency->iterations)
		if (iteration_fits(judged->iteration.split.id, subject) && (!chosen || judged->excess > chosen->excess))
			chosen = judged;

	return chosen;
}

static void build(const struct request *request)
{
	const struct latency *latency = request_latency(request);
	if (!latency)
		return;

	const struct subject *subject = &request->query->subject;
	const struct judged_iteration *chosen = choose_iteration(latency, subject);
	if (chosen)
		add_rows(request, latency, chosen);
	else
		table_fail(request->table, OUTCOME_NO_DATA, _("No iteration has the index %s."),
			   subject_text(subject, request->context->dataset->pool));

	analysis_release(latency);
}

static bool open_part(struct drill *drill)
{
	const char *type = table_text_at(drill->table, drill->row, "type");
	drill->next.scope.steps = subject_text(&drill->from->subject, drill->pool);

	if (text_equal(type, "(free)")) {
		drill->next.view = &gaps_view;
	} else if (text_equal(type, "(communication)")) {
		drill->next.view = &collective_calls_view;
	} else {
		drill->next.view = &kernels_view;
		drill_into(drill, "type");
	}
	return true;
}

const struct view iteration_view = {
	.name = "iteration",
	.title = N_("One iteration"),
	.help = N_("One iteration beside a typical one. The item is its index; by default, the slowest for its phase"),
	.needs = RECORDS_KERNELS,
	.columns = columns,
	.column_count = COUNT_OF(columns),
	.build = build,
	.open_row = open_part,
	.parse_subject = parse_iteration_subject,
};
