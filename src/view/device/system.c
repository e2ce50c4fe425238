/* System counters: each in a row, and each of their samples. */
#include <math.h>

#include "base/text.h"
#include "records/device.h"
#include "view/drill.h"
#include "view/request.h"

enum { NAME = PLACE_COLUMN_COUNT, UNIT, COUNT, LEAST, MEAN, MOST };

#define COUNTER_COLUMNS \
	PLACE_COLUMNS, { "name", N_("Counter"), N_("What is sampled"), UNIT_TEXT, .key = true }, \
	{ \
		"unit", N_("Unit"), N_("The profiler's unit; its KB and MB are powers of 1,024"), UNIT_TEXT \
	}

static const struct column columns[] = {
	COUNTER_COLUMNS,
	[COUNT] = { "samples", N_("Samples"), N_("Number of samples"), UNIT_COUNT, .largest_first = true },
	[LEAST] = { "min", N_("Min"), N_("Smallest sample"), UNIT_REAL },
	[MEAN] = { "mean", N_("Mean"), N_("Mean of the samples"), UNIT_REAL, .largest_first = true },
	[MOST] = { "max", N_("Max"), N_("Largest sample"), UNIT_REAL, .largest_first = true },
};

static void add_counters(void *context, const struct capture *capture, const struct records *records)
{
	const struct request *request = context;
	struct table *table = request->table;
	struct dictionary keys = { 0 };
	size_t first = table->row_count;
	EACH(sample, samples_in(records)) {
		if (!scope_has_device(&request->query->scope, capture_rank(capture, sample->device), sample->device))
			continue;
		union cell key[] = { { .text = sample->name }, { .integer = sample->device } };
		size_t index = first + dictionary_add(&keys, key, sizeof(key));
		union cell *row = index < table->row_count ? table_row(table, index) :
							     add_placed_row(request, capture, sample->device);
		int64_t count = row[COUNT].integer = MAX(row[COUNT].integer, 0) + 1;
		row[NAME].text = sample->name;
		row[UNIT].text = sample->unit;
		row[LEAST].real = fmin(row[LEAST].real, sample->value);
		row[MOST].real = fmax(row[MOST].real, sample->value);
		row[MEAN].real =
			count == 1 ? sample->value : row[MEAN].real + (sample->value - row[MEAN].real) / (double)count;
	}
	dictionary_free(&keys);
}

static void build_counters(const struct request *request)
{
	if (request_visit(request, add_counters))
		table_sort(request->table, "name");
}

static bool open_counter(struct drill *drill)
{
	drill_to_rank(drill);
	drill->next.view = &samples_view;
	drill->label = table_cell(drill->table, drill->row, NAME).text;
	drill->next.subject = subject_named(drill->label);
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

enum { TIME = UNIT + 1, VALUE };

static const struct column sample_columns[] = {
	COUNTER_COLUMNS,
	[TIME] = { "time_us", N_("Time us"), N_("From the capture's first sample"), UNIT_INSTANT, .key = true },
	[VALUE] = { "value", N_("Value"), N_("The sample"), UNIT_REAL, .largest_first = true },
	{ "bar", "", N_("The value, against the largest"), UNIT_BAR, .parts = { "value" } },
};

static void add_samples(void *context, const struct capture *capture, const struct records *records)
{
	const struct request *request = context;
	const char *counter = request->query->subject.name;
	int64_t origin = INT64_MAX;
	EACH(sample, samples_in(records))
		origin = sample->time == NONE ? origin : MIN(origin, sample->time);
	EACH(sample, samples_in(records)) {
		bool wanted = !counter || text_equal(counter, sample->name);
		union cell *row = wanted ? add_placed_row(request, capture, sample->device) : NULL;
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
