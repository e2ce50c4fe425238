/* The advice that msprof itself wrote. */
#include "records/device.h"
#include "view/request.h"

enum { RULE = PLACE_COLUMN_COUNT, SUGGESTION, OPERATORS };

static const struct column columns[] = {
	PLACE_COLUMNS,
	[RULE] = { .id = "rule",
		   .title = N_("Rule"),
		   .help = N_("The profiler's rule"),
		   .unit = UNIT_TEXT,
		   .key = true },
	[SUGGESTION] = { .id = "suggestion",
			 .title = N_("Suggestion"),
			 .help = N_("What it says, in its own words"),
			 .unit = UNIT_TEXT,
			 .key = true },
	[OPERATORS] = { .id = "operators",
			.title = N_("Operators"),
			.help = N_("What it says that of"),
			.unit = UNIT_TEXT },
};

static void add_rows(void *context, const struct capture *capture, const struct records *records)
{
	const struct request *request = context;

	EACH(advice, vendor_advice_in(records)) {
		union cell *row = add_placed_row(request, capture, advice->device);
		if (!row)
			continue;

		row[RULE].text = advice->rule;
		row[SUGGESTION].text = advice->suggestion;
		row[OPERATORS].text = advice->operators;
	}
}

static void build(const struct request *request)
{
	request_visit(request, add_rows);
}

const struct view prof_rule_view = {
	.name = "prof-rule",
	.title = N_("msprof's advice"),
	.help = N_("The advice that msprof itself wrote (prof_rule)"),
	.needs = RECORDS_VENDOR_ADVICE,
	.columns = columns,
	.column_count = COUNT_OF(columns),
	.lead = "rule suggestion operators rank device",
	.prints_as_cards = true,
	.build = build,
};
