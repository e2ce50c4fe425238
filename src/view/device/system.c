/* System counters: each in a row, and each of their samples. */
#include "analysis/device_totals.h"
#include "base/text.h"
#include "records/device.h"
#include "view/drill.h"
#include "view/request.h"

/* Both views start with these columns. */
enum { NAME = PLACE_COLUMN_COUNT, UNIT, COUNTER_COLUMN_COUNT };

/* clang-format off */
#define COUNTER_COLUMNS \
	PLACE_COLUMNS, \
	[NAME] = { .id = "name", .title = N_("Counter"), .help = N_("What is sampled"), \
		   .unit = UNIT_TEXT, .key = true }, \
	[UNIT] = { .id = "unit", .title = N_("Unit"), \
		   .help = N_("The profiler's unit; its KB and MB are powers of 1,024"), .unit = UNIT_TEXT }
/* clang-format on */

enum { COUNT = COUNTER_COLUMN_COUNT, LEAST, MEAN, MOST };

static const struct column columns[] = {
	COUNTER_COLUMNS,
	[COUNT] = { .id = "samples",
		    .title = N_("Samples"),
		    .help = N_("Number of samples"),
		    .unit = UNIT_COUNT,
		    .largest_first = true },
	[LEAST] = { .id = "min", .title = N_("Min"), .help = N_("Smallest sample"), .unit = UNIT_REAL },
	[MEAN] = { .id = "mean",
		   .title = N_("Mean"),
		   .help = N_("Mean of the samples"),
		   .unit = UNIT_REAL,
		   .largest_first = true },
	[MOST] = { .id = "max",
		   .title = N_("Max"),
		   .help = N_("Largest sample"),
		   .unit = UNIT_REAL,
		   .largest_first = true },
};

static void add_counters(void *context, const struct capture *capture, const struct records *records)
{
	const struct request *request = context;
	struct counter_totals totals = total_counters(records);

	EACH(total, totals.list) {
		union cell *row = add_placed_row(request, capture, total->device);
		if (!row)
			continue;

		row[NAME].text = total->name;
		row[UNIT].text = total->unit;
		row[COUNT].integer = total->count;
		row[LEAST].real = total->least;
		row[MEAN].real = total->mean;
		row[MOST].real = total->most;
	}

	free(totals.list.items);
}

static void build_counters(const struct request *request)
{
	if (request_visit(request, add_counters))
		table_sort(request->table, "name");
}

static bool open_counter(struct drill *drill)
{
	const char *counter = table_cell(drill->table, drill->row, NAME).text;

	drill_to_rank(drill);
	drill->next.view = &samples_view;
	drill->next.subject = subject_named(counter);
	drill->label = counter;
	return true;
}

const struct view system_view = {
	.name = "system",
	.title = N_("System counters"),
	.help = N_("Core frequency, HBM bandwidth, NPU memory and other sampled counters"),
	.needs = RECORDS_SAMPLES,
	.columns = columns,
	.column_count = COUNT_OF(columns),
	.lead = "name rank device min mean max unit samples",
	.build = build_counters,
	.open_row = open_counter,
};

enum { TIME = COUNTER_COLUMN_COUNT, VALUE, BAR };

static const struct column sample_columns[] = {
	COUNTER_COLUMNS,
	[TIME] = { .id = "time_us",
		   .title = N_("Time us"),
		   .help = N_("From the capture's first sample"),
		   .unit = UNIT_INSTANT,
		   .key = true },
	[VALUE] = { .id = "value",
		    .title = N_("Value"),
		    .help = N_("The sample"),
		    .unit = UNIT_REAL,
		    .largest_first = true },
	[BAR] = { .id = "bar",
		  .title = "",
		  .help = N_("The value, against the largest"),
		  .unit = UNIT_BAR,
		  .parts = { "value" } },
};

/* INT64_MAX if no sample has a time. */
static int64_t first_sample_time(const struct records *records)
{
	int64_t first = INT64_MAX;
	EACH(sample, samples_in(records))
		if (sample->time != NONE)
			first = MIN(first, sample->time);

	return first;
}

static void add_samples(void *context, const struct capture *capture, const struct records *records)
{
	const struct request *request = context;
	const char *counter = request->query->subject.name;
	int64_t origin = first_sample_time(records);

	EACH(sample, samples_in(records)) {
		if (counter && !text_equal(counter, sample->name))
			continue;

		union cell *row = add_placed_row(request, capture, sample->device);
		if (!row)
			continue;

		row[NAME].text = sample->name;
		row[UNIT].text = sample->unit;
		row[TIME].integer = time_between(origin, sample->time);
		row[VALUE].real = sample->value;
	}
}

static void build_samples(const struct request *request)
{
	if (request_visit(request, add_samples))
		table_sort(request->table, "time_us");
}

const struct view samples_view = {
	.name = "samples",
	.title = N_("Counter samples"),
	.help = N_("Each sample of the system counters, or of the one that --item names, in time order"),
	.needs = RECORDS_SAMPLES,
	.columns = sample_columns,
	.column_count = COUNT_OF(sample_columns),
	.lead = "name time_us value unit bar rank device",
	.build = build_samples,
	.parse_subject = parse_name_subject,
};
