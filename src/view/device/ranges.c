/* The ranges that the user marked, added up by name. */
#include "analysis/device_totals.h"
#include "base/number.h"
#include "view/drill.h"
#include "view/request.h"

enum { NAME = PLACE_COLUMN_COUNT, COUNT, TOTAL, MEAN, LONGEST, ON_DEVICE };

static const struct column columns[] = {
	PLACE_COLUMNS,
	[NAME] = { .id = "range",
		   .title = N_("Range"),
		   .help = N_("The message that it was marked with"),
		   .unit = UNIT_TEXT,
		   .key = true },
	[COUNT] = { .id = "calls",
		    .title = N_("Times"),
		    .help = N_("How often it was entered"),
		    .unit = UNIT_COUNT,
		    .largest_first = true },
	[TOTAL] = { .id = "total_us",
		    .title = N_("Total"),
		    .help = N_("Host time inside it"),
		    .unit = UNIT_TIME,
		    .largest_first = true },
	[MEAN] = { .id = "mean_us",
		   .title = N_("Mean"),
		   .help = N_("Mean host time"),
		   .unit = UNIT_TIME,
		   .largest_first = true },
	[LONGEST] = { .id = "max_us",
		      .title = N_("Max"),
		      .help = N_("Longest host time"),
		      .unit = UNIT_TIME,
		      .largest_first = true },
	[ON_DEVICE] = { .id = "device_us",
			.title = N_("On device"),
			.help = N_("Its total length on the device, where msprof_tx has it"),
			.unit = UNIT_TIME,
			.largest_first = true },
};

static void add_rows(void *context, const struct capture *capture, const struct records *records)
{
	const struct request *request = context;
	struct range_totals totals = total_ranges(records);

	EACH(total, totals.list) {
		union cell *row = add_placed_row(request, capture, capture->settings.device);
		if (!row)
			break;

		row[NAME].text = total->name;
		row[COUNT].integer = total->count;
		row[TOTAL].integer = total->host_time;
		row[MEAN].integer = scale_rounded(total->host_time, 1, total->count);
		row[LONGEST].integer = total->longest;
		row[ON_DEVICE].integer = total->device_time;
	}

	free(totals.list.items);
}

static void build(const struct request *request)
{
	if (request_visit(request, add_rows))
		table_sort(request->table, "-total_us");
}

static bool open_row(struct drill *drill)
{
	drill_to_rank(drill);
	drill_into(drill, "range");
	drill->next.view = &operators_view;
	return true;
}

const struct view ranges_view = {
	.name = "ranges",
	.title = N_("User ranges"),
	.help = N_("The ranges marked with mstx or msproftx, by name; range is also a key of operators"),
	.needs = RECORDS_RANGES,
	.columns = columns,
	.column_count = COUNT_OF(columns),
	.lead = "range rank calls total_us mean_us max_us device_us device",
	.build = build,
	.open_row = open_row,
};
