/* Single calls: all of them in time order, or only the outliers. */
#include <math.h>

#include "analysis/operators/outliers.h"
#include "model/calls/calls.h"
#include "records/kernels.h"
#include "view/drill.h"
#include "view/model_columns.h"
#include "view/ratio_columns.h"
#include "view/row_change.h"

enum {
	RANK,
	NAME,
	TYPE,
	CORE,
	SHAPES,
	START,
	DURATION,
	STEP,
	STREAM,
	DEVICE,
	DTYPE,
	OUTPUT_SHAPES,
	CLASS,
	CAPTURE,
	RATIOS,
	NUMBER = RATIOS + PIPE_COUNT,
	CALL_COLUMN_COUNT,

	/* Only the list of all calls has these. */
	MODEL_KEYS = CALL_COLUMN_COUNT,
	CODE = MODEL_KEYS + MODEL_KEY_COUNT,

	/* Only outliers have these. */
	MEDIAN = CALL_COLUMN_COUNT,
	EXCESS,
};

#define CALL_COLUMNS \
	[RANK] = { .id = "rank", .title = N_("Rank"), .help = N_("Global rank"), .unit = UNIT_ID }, \
	[NAME] = { .id = "name", .title = N_("Name"), .help = N_("Kernel name"), .unit = UNIT_TEXT }, \
	[TYPE] = { .id = "type", \
		   .title = N_("Type"), \
		   .help = N_("Operator type, or its name where the profiler gave no type"), \
		   .unit = UNIT_TEXT }, \
	[CORE] = { .id = "core", .title = N_("Core"), .help = N_("The kind of core that ran it"), .unit = UNIT_TEXT }, \
	[SHAPES] = { .id = "shapes", .title = N_("Input shapes"), .help = N_("Input shapes"), .unit = UNIT_TEXT }, \
	[START] = { .id = "start_us", \
		    .title = N_("Start us"), \
		    .help = N_("Start, from that rank's first task"), \
		    .unit = UNIT_INSTANT }, \
	[DURATION] = { .id = "duration_us", \
		       .title = N_("Duration"), \
		       .help = N_("Device time"), \
		       .unit = UNIT_TIME, \
		       .largest_first = true }, \
	[STEP] = { .id = "step", .title = N_("Step"), .help = N_("Step number"), .unit = UNIT_ID }, \
	[STREAM] = { .id = "stream", .title = N_("Stream"), .help = N_("Device stream"), .unit = UNIT_ID }, \
	[DEVICE] = { .id = "device", \
		     .title = N_("Device"), \
		     .help = N_("Device number on its host"), \
		     .unit = UNIT_ID }, \
	[DTYPE] = { .id = "dtype", .title = N_("Data types"), .help = N_("Input data types"), .unit = UNIT_TEXT }, \
	[OUTPUT_SHAPES] = { .id = "output_shapes", \
			    .title = N_("Output shapes"), \
			    .help = N_("Output shapes"), \
			    .unit = UNIT_TEXT }, \
	[CLASS] = { .id = "class", \
		    .title = N_("Class"), \
		    .help = N_("compute, communication, or a carrier that repeats a communication call's time"), \
		    .unit = UNIT_TEXT, \
		    .term = true }, \
	[CAPTURE] = { .id = "capture", \
		      .title = N_("Capture"), \
		      .help = N_("The capture's path below the input"), \
		      .unit = UNIT_PATH, \
		      .key = true }, \
	PIPE_COLUMNS(RATIOS), \
	[NUMBER] = { .id = "call", \
		     .title = N_("Call"), \
		     .help = N_("Its number in the capture, from 0, for show call --item"), \
		     .unit = UNIT_ID, \
		     .key = true, \
		     .hidden = true }

static const struct column columns[] = {
	CALL_COLUMNS,
	MODEL_COLUMNS(MODEL_KEYS, .key = false),
	[CODE] = { CODE_FIELDS },
};

static const struct column outlier_columns[] = {
	CALL_COLUMNS,
	[MEDIAN] = { .id = "median_us",
		     .title = N_("Median"),
		     .help = N_("Of the calls with its type and shapes, within 1%"),
		     .unit = UNIT_TIME,
		     .largest_first = true },
	[EXCESS] = { .id = "excess_us",
		     .title = N_("Excess"),
		     .help = N_("Its duration less that median"),
		     .unit = UNIT_TIME,
		     .largest_first = true },
};

/* The table's rows, which are read from the records when asked for. */
struct listing {
	struct calls calls;
	int64_t *medians; /* for each outlier, the median ns of the calls like it */
};

/* The key that each column shows, for the columns that show one. */
static const enum call_key key_of_column[] = {
	[RANK] = KEY_RANK,     [NAME] = KEY_NAME,
	[TYPE] = KEY_TYPE,     [CORE] = KEY_CORE,
	[SHAPES] = KEY_SHAPES, [STEP] = KEY_STEP,
	[STREAM] = KEY_STREAM, [DEVICE] = KEY_DEVICE,
	[DTYPE] = KEY_DTYPE,   [OUTPUT_SHAPES] = KEY_OUTPUT_SHAPES,
	[CLASS] = KEY_CLASS,   [CAPTURE] = KEY_CAPTURE,
};

static enum call_key key_shown_in(size_t column)
{
	if (column == CODE)
		return KEY_CODE;

	return column < MODEL_KEYS ? key_of_column[column] : model_keys[column - MODEL_KEYS];
}

static union cell cell_of(const void *context, size_t row, size_t column)
{
	const struct listing *listing = context;
	const struct calls *calls = &listing->calls;
	struct call call = calls->list.items[row];
	const struct kernel *kernel = call_kernel(calls, call);

	switch (column) {
	case START:
		return (union cell){ .integer = call_start(calls, call) };
	case DURATION:
		return (union cell){ .integer = kernel->duration };
	case NUMBER:
		return (union cell){ .integer = call.index };
	default:
		break;
	}

	if (column >= RATIOS && column < RATIOS + PIPE_COUNT) {
		uint16_t ratio = kernel->ratios[column - RATIOS];
		return (union cell){ .real = ratio == NO_RATIO ? NAN : (double)ratio / RATIO_SCALE };
	}

	struct call_source source = call_source_of(calls, call);
	return call_key_value(&source, kernel, key_shown_in(column));
}

static union cell outlier_cell_of(const void *context, size_t row, size_t column)
{
	const struct listing *listing = context;
	if (column == MEDIAN)
		return (union cell){ .integer = listing->medians[row] };
	if (column == EXCESS)
		return (union cell){ .integer = cell_of(context, row, DURATION).integer - listing->medians[row] };

	return cell_of(context, row, column);
}

static void release(void *context)
{
	struct listing *listing = context;
	calls_free(&listing->calls);
	free(listing->medians);
	free(listing);
}

/* Collects the calls that pass the filters, which the table then owns. NULL if that failed the table. */
static struct listing *start_listing(const struct request *request, unsigned needs)
{
	struct listing *listing = allocate(1, sizeof(*listing));
	listing->calls.needs = needs;
	request->table->source = (struct row_source){ .cell = cell_of, .release = release, .context = listing };

	if (!calls_collect(&listing->calls, request->selection, &request->query->filters))
		return NULL;
	return listing;
}

/* A first answer does not wait for a trace, unless its filters do. */
static bool defers_host(const struct request *request)
{
	if (!request->query->accepts_provisional || conditions_need(&request->query->filters))
		return false;

	EACH(capture, request->selection->captures)
		if (dataset_cost(request->selection->dataset, *capture, RECORDS_SPANS))
			return true;

	return false;
}

static void build_kernels(const struct request *request)
{
	unsigned needs = NEEDS_ATTRIBUTIONS;
	if (defers_host(request)) {
		needs |= NEEDS_NO_HOST;
		request->table->provisional = true;
	}

	struct listing *listing = start_listing(request, needs);
	if (!listing)
		return;

	calls_sort_by_start(&listing->calls);
	request->table->order = "start_us";
	request->table->row_count = listing->calls.list.count;
}

static void build_outliers(const struct request *request)
{
	struct listing *listing = start_listing(request, 0);
	if (!listing)
		return;

	request->table->source.cell = outlier_cell_of;
	listing->medians = calls_keep_outliers(&listing->calls);
	request->table->order = "-excess_us";
	request->table->when_empty = _("No call took far longer than others of its type and shapes.");
	request->table->row_count = listing->calls.list.count;
}

/* A row stands for all calls of its type and shapes. */
static void filter_to_row_calls(struct drill *drill)
{
	drill_into(drill, "type");
	drill_into(drill, "shapes");
}

static bool open_row(struct drill *drill)
{
	drill->next.scope.name = table_cell(drill->table, drill->row, CAPTURE).text;
	drill_to_call(drill, table_cell(drill->table, drill->row, NUMBER).integer);
	return true;
}

const struct view kernels_view = {
	.name = "kernels",
	.title = NC_("view", "Calls"),
	.help = N_("Every kernel and communication call, in time order"),
	.needs = RECORDS_KERNELS,
	.columns = columns,
	.column_count = COUNT_OF(columns),
	.lead = "name rank step start_us duration_us type shapes pass part layer core " PIPE_RATIOS,
	.filters_calls = true,
	.build = build_kernels,
	.open_row = open_row,
	.filter_to_row_calls = filter_to_row_calls,
	.change_of_row = change_of_calls,
	.prints_as_trace = true,
	.suggests = { .histogram = true },
};

const struct view outliers_view = {
	.name = "outliers",
	.title = N_("Outliers"),
	.help = N_("Calls that took far longer than others of their type and shapes"),
	.needs = RECORDS_KERNELS,
	.columns = outlier_columns,
	.column_count = COUNT_OF(outlier_columns),
	.lead = "type rank step start_us duration_us median_us excess_us shapes",
	.filters_calls = true,
	.build = build_outliers,
	.open_row = open_row,
	.filter_to_row_calls = filter_to_row_calls,
	.suggests = { .histogram = true },
};
