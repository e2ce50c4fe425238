/* The operators in which one rank differs from its peers. */
#include <inttypes.h>
#include <math.h>

#include "analysis/operators/excess.h"
#include "base/number.h"
#include "view/communication/communication.h"
#include "view/drill.h"
#include "view/topics.h"

enum { TYPE, EXCESS, TIMES, CALLS = TIMES + 2, RANKS = CALLS + 2, EXCESS_BAR = RANKS + 2 };

static const struct column excess_columns[] = {
	[TYPE] = { "type", N_("Type"), N_("Operator type"), UNIT_TEXT, .key = true },
	[EXCESS] = { "excess_us", N_("Excess"), N_("Its time per step above the typical rank's"), UNIT_TIME,
		     .largest_first = true },
	[TIMES] = { "per_step_us", N_("Per step"), N_("On this rank"), UNIT_TIME, .largest_first = true },
	{ "typical_us", N_("Typical"), N_("Per step on the typical rank"), UNIT_TIME, .largest_first = true },
	[CALLS] = { "calls", N_("Calls"),
		    N_("Per step on this rank; more means more work, and as many means slower or larger calls"),
		    UNIT_REAL, .largest_first = true },
	{ "typical_calls", N_("Typical calls"), N_("Per step on the typical rank"), UNIT_REAL, .largest_first = true },
	[RANKS] = { "rank", N_("Rank"), N_("This rank"), UNIT_ID, .hidden = true },
	{ "typical_rank", N_("Typical rank"), N_("The rank of its pipeline stage with the median computing time"),
	  UNIT_ID, .hidden = true },
	[EXCESS_BAR] = { "bar", "", N_("The excess"), UNIT_BAR, .parts = { "excess_us" } },
};

static void add_side(union cell *row, size_t side, struct operator_load load, int64_t rank)
{
	row[TIMES + side].integer = rounded(load.time);
	row[CALLS + side].real = round(100 * load.calls) / 100;
	row[RANKS + side].integer = rank;
}

static void build_excess(const struct request *request)
{
	struct table *table = request->table;
	const struct subject *subject = &request->query->subject;
	struct excess excess = { .examined = subject->kind == SUBJECT_RANK ? subject->rank : NONE };

	if (subject->kind == SUBJECT_UNRECOGNISED)
		table_fail(table, OUTCOME_USAGE, _("The item is a rank's number, not \"%s\"."), subject->spelling);
	else if (excess_find(&excess, request->selection))
		table->caption = table_format(table, _("Rank %" PRId64 " beside rank %" PRId64 ", which is typical."),
					      excess.examined, excess.typical);
	else if (table->outcome == OUTCOME_DONE)
		table_fail(table, OUTCOME_NO_DATA,
			   _("That needs the kernels of the rank and of another in its pipeline stage."));

	EACH(pair, excess.list) {
		union cell *row = table_add_row(table);
		row[TYPE].text = pair->type;
		row[EXCESS].integer = rounded(excess_time(pair));
		add_side(row, 0, pair->examined, excess.examined);
		add_side(row, 1, pair->typical, excess.typical);
	}
	table->order = "-excess_us";
	free(excess.list.items);
}

static bool open_excess(struct drill *drill)
{
	drill_into(drill, "type");
	drill->next.view = &operators_view;
	drill->next.group_by = "shapes,rank";
	drill->next.scope.ranks =
		intern_format(drill->pool, "%" PRId64 ",%" PRId64, table_integer_at(drill->table, drill->row, "rank"),
			      table_integer_at(drill->table, drill->row, "typical_rank"));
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
