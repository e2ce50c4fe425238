#include "base/number.h"
#include "records/host.h"
#include "view/drill.h"
#include "view/request.h"

enum { NAME = PLACE_COLUMN_COUNT, COUNT, TOTAL, MEAN, LONGEST, ON_DEVICE };

static const struct column columns[] = {
	PLACE_COLUMNS,
	[NAME] = { "range", N_("Range"), N_("The message that it was marked with"), UNIT_TEXT, .key = true },
	[COUNT] = { "calls", N_("Times"), N_("How often it was entered"), UNIT_COUNT, .largest_first = true },
	[TOTAL] = { "total_us", N_("Total"), N_("Host time inside it"), UNIT_TIME, .largest_first = true },
	[MEAN] = { "mean_us", N_("Mean"), N_("Mean host time"), UNIT_TIME, .largest_first = true },
	[LONGEST] = { "max_us", N_("Max"), N_("Longest host time"), UNIT_TIME, .largest_first = true },
	[ON_DEVICE] = { "device_us", N_("On device"), N_("Its total length on the device, where msprof_tx has it"),
			UNIT_TIME, .largest_first = true },
};

static void add_rows(void *context, const struct capture *capture, const struct records *records)
{
	const struct request *request = context;
	struct table *table = request->table;
	struct dictionary names = { 0 };
	size_t first = table->row_count;
	EACH(range, ranges_in(records)) {
		size_t index = first + dictionary_add(&names, &range->name, sizeof(range->name));
		if (index == table->row_count && !add_placed_row(request, capture, capture->settings.device))
			break;
		union cell *row = table_row(table, index);
		row[NAME].text = range->name;
		row[COUNT].integer = MAX(row[COUNT].integer, 0) + 1;
		row[TOTAL].integer = MAX(row[TOTAL].integer, 0) + (range->end - range->start);
		row[MEAN].integer = scale_rounded(row[TOTAL].integer, 1, row[COUNT].integer);
		row[LONGEST].integer = MAX(row[LONGEST].integer, range->end - range->start);
		if (range->device_start != NONE)
			row[ON_DEVICE].integer =
				MAX(row[ON_DEVICE].integer, 0) + (range->device_end - range->device_start);
	}
	dictionary_free(&names);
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
