/* The operators in which one rank differs from its peers. */
#include <inttypes.h>
#include <math.h>

#include "analysis/operators/excess.h"
#include "base/number.h"
#include "view/drill.h"
#include "view/topics.h"

enum { TYPE, EXCESS, TIME, TYPICAL_TIME, CALLS, TYPICAL_CALLS, RANK, TYPICAL_RANK, BAR };

static const struct column excess_columns[] = {
	[TYPE] = { .id = "type", .title = N_("Type"), .help = N_("Operator type"), .unit = UNIT_TEXT, .key = true },
	[EXCESS] = { .id = "excess_us",
		     .title = N_("Excess"),
		     .help = N_("Its time per step above the typical rank's"),
		     .unit = UNIT_TIME,
		     .largest_first = true },
	[TIME] = { .id = "per_step_us",
		   .title = N_("Per step"),
		   .help = N_("On this rank"),
		   .unit = UNIT_TIME,
		   .largest_first = true },
	[TYPICAL_TIME] = { .id = "typical_us",
			   .title = N_("Typical"),
			   .help = N_("Per step on the typical rank"),
			   .unit = UNIT_TIME,
			   .largest_first = true },
	[CALLS] = { .id = "calls",
		    .title = N_("Calls"),
		    .help = N_("Per step on this rank; more means more work, and as many means slower or larger calls"),
		    .unit = UNIT_REAL,
		    .largest_first = true },
	[TYPICAL_CALLS] = { .id = "typical_calls",
			    .title = N_("Typical calls"),
			    .help = N_("Per step on the typical rank"),
			    .unit = UNIT_REAL,
			    .largest_first = true },
	[RANK] = { .id = "rank", .title = N_("Rank"), .help = N_("This rank"), .unit = UNIT_ID, .hidden = true },
	[TYPICAL_RANK] = { .id = "typical_rank",
			   .title = N_("Typical rank"),
			   .help = N_("The rank of its pipeline stage with the median computing time"),
			   .unit = UNIT_ID,
			   .hidden = true },
	[BAR] = { .id = "bar", .title = "", .help = N_("The excess"), .unit = UNIT_BAR, .parts = { "excess_us" } },
};

static double to_hundredths(double value)
{
	return round(100 * value) / 100;
}

static void add_excess_row(struct table *table, const struct excess *excess, const struct operator_excess *type)
{
	union cell *row = table_add_row(table);
	row[TYPE].text = type->type;
	row[EXCESS].integer = rounded(excess_time(type));

	row[TIME].integer = rounded(type->examined.time);
	row[CALLS].real = to_hundredths(type->examined.calls);
	row[RANK].integer = excess->examined;

	row[TYPICAL_TIME].integer = rounded(type->typical.time);
	row[TYPICAL_CALLS].real = to_hundredths(type->typical.calls);
	row[TYPICAL_RANK].integer = excess->typical;
}

static void build_excess(const struct request *request)
{
	struct table *table = request->table;
	const struct subject *subject = &request->query->subject;
	table->order = "-excess_us";
	if (subject->kind == SUBJECT_UNRECOGNISED) {
		table_fail(table, OUTCOME_USAGE, _("The item is a rank's number, not \"%s\"."), subject->spelling);
		return;
	}

	struct excess excess = { .examined = subject->kind == SUBJECT_RANK ? subject->rank : NONE };
	bool found = excess_find(&excess, request->selection);
	if (found)
		table->caption = table_format(table, _("Rank %" PRId64 " beside rank %" PRId64 ", which is typical."),
					      excess.examined, excess.typical);
	else if (table->outcome == OUTCOME_DONE)
		table_fail(table, OUTCOME_NO_DATA,
			   _("That needs the kernels of the rank and of another in its pipeline stage."));

	EACH(type, excess.list)
		add_excess_row(table, &excess, type);
	free(excess.list.items);
}

static bool open_excess(struct drill *drill)
{
	int64_t rank = table_integer_at(drill->table, drill->row, "rank");
	int64_t typical_rank = table_integer_at(drill->table, drill->row, "typical_rank");

	drill_into(drill, "type");
	drill->next.view = &operators_view;
	drill->next.group_by = "shapes,rank";
	drill->next.scope.ranks = intern_format(drill->pool, "%" PRId64 ",%" PRId64, rank, typical_rank);
	return true;
}

const struct view excess_view = {
	.name = "excess",
	.title = N_("Beside a typical rank"),
	.help = N_("One rank's operators beside a typical rank's. The item is the rank; by default, the one that "
		   "computes most"),
	.needs = RECORDS_KERNELS,
	.columns = excess_columns,
	.column_count = COUNT_OF(excess_columns),
	.build = build_excess,
	.open_row = open_excess,
	.parse_subject = parse_rank_subject,
};
