#include <math.h>

#include "analysis/operators/outliers.h"
#include "model/calls/calls.h"
#include "view/drill.h"
#include "view/ratio_columns.h"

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
	MEDIAN,
	EXCESS
};

static const struct column columns[] = {
	[RANK] = { "rank", N_("Rank"), N_("Global rank"), UNIT_ID },
	[NAME] = { "name", N_("Name"), N_("Kernel name"), UNIT_TEXT },
	[TYPE] = { "type", N_("Type"), N_("Operator type, or its name where the profiler gave no type"), UNIT_TEXT },
	[CORE] = { "core", N_("Core"), N_("The kind of core that ran it"), UNIT_TEXT },
	[SHAPES] = { "shapes", N_("Input shapes"), N_("Input shapes"), UNIT_TEXT },
	[START] = { "start_us", N_("Start us"), N_("Start, from that rank's first task"), UNIT_INSTANT },
	[DURATION] = { "duration_us", N_("Duration"), N_("Device time"), UNIT_TIME, .largest_first = true },
	[STEP] = { "step", N_("Step"), N_("Step number"), UNIT_ID },
	[STREAM] = { "stream", N_("Stream"), N_("Device stream"), UNIT_ID },
	[DEVICE] = { "device", N_("Device"), N_("Device number on its host"), UNIT_ID },
	[DTYPE] = { "dtype", N_("Data types"), N_("Input data types"), UNIT_TEXT },
	[OUTPUT_SHAPES] = { "output_shapes", N_("Output shapes"), N_("Output shapes"), UNIT_TEXT },
	[CLASS] = { "class", N_("Class"),
		    N_("compute, communication, or a carrier that repeats a communication call's time"), UNIT_TEXT,
		    .term = true },
	[CAPTURE] = { "capture", N_("Capture"), N_("The capture's path below the input"), UNIT_PATH, .key = true },
	[RATIOS] = PIPE_COLUMNS,
	[NUMBER] = { "call", N_("Call"), N_("Its number in the capture, from 0, for show call --item"), UNIT_ID,
		     .key = true, .hidden = true },
	[MEDIAN] = { "median_us", N_("Median"), N_("Of the calls with its type and shapes, within 1%"), UNIT_TIME,
		     .largest_first = true },
	[EXCESS] = { "excess_us", N_("Excess"), N_("Its duration less that median"), UNIT_TIME, .largest_first = true },
};

struct listing {
	struct calls calls;
	int64_t *medians; /* of outliers */
};

static union cell cell_of(const void *context, size_t row, size_t column)
{
	static const enum call_key keys[] = {
		[RANK] = KEY_RANK,     [NAME] = KEY_NAME,
		[TYPE] = KEY_TYPE,     [CORE] = KEY_CORE,
		[SHAPES] = KEY_SHAPES, [STEP] = KEY_STEP,
		[STREAM] = KEY_STREAM, [DEVICE] = KEY_DEVICE,
		[DTYPE] = KEY_DTYPE,   [OUTPUT_SHAPES] = KEY_OUTPUT_SHAPES,
		[CLASS] = KEY_CLASS,   [CAPTURE] = KEY_CAPTURE,
	};
	const struct listing *listing = context;
	const struct calls *calls = &listing->calls;
	struct call call = calls->list.items[row];
	const struct kernel *kernel = call_kernel(calls, call);
	if (column >= MEDIAN)
		return (union cell){ .integer = column == MEDIAN ? listing->medians[row] :
								   kernel->duration - listing->medians[row] };
	if (column == START)
		return (union cell){ .integer = call_start(calls, call) };
	if (column == DURATION || column == NUMBER)
		return (union cell){ .integer = column == NUMBER ? call.index : kernel->duration };
	if (column >= RATIOS) {
		uint16_t ratio = kernel->ratios[column - RATIOS];
		return (union cell){ .real = ratio == NO_RATIO ? NAN : (double)ratio / RATIO_SCALE };
	}
	struct call_source source = call_source_of(calls, call);
	return call_key_value(&source, kernel, keys[column]);
}

static void release(void *context)
{
	struct listing *listing = context;
	calls_free(&listing->calls);
	free(listing->medians);
	free(listing);
}

/* Collects the calls that pass the filters, which the table then owns. NULL if that failed the table. */
static struct listing *start_listing(const struct request *request)
{
	struct listing *listing = allocate(1, sizeof(*listing));
	request->table->source = (struct row_source){ .cell = cell_of, .release = release, .context = listing };

	if (!calls_collect(&listing->calls, request->selection, &request->query->filters))
		return NULL;
	return listing;
}

static void build_kernels(const struct request *request)
{
	struct listing *listing = start_listing(request);
	if (!listing)
		return;

	calls_sort_by_start(&listing->calls);
	request->table->order = "start_us";
	request->table->row_count = listing->calls.list.count;
}

static void build_outliers(const struct request *request)
{
	struct listing *listing = start_listing(request);
	if (!listing)
		return;

	listing->medians = calls_keep_outliers(&listing->calls);
	request->table->order = "-excess_us";
	request->table->when_empty = _("No call took far longer than others of its type and shapes.");
	request->table->row_count = listing->calls.list.count;
}

/* Those like the row's. */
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
	.column_count = MEDIAN,
	.lead = "name rank step start_us duration_us type shapes core " PIPE_RATIOS,
	.filters_calls = true,
	.build = build_kernels,
	.open_row = open_row,
	.filter_to_row_calls = filter_to_row_calls,
	.prints_as_trace = true,
	.suggests = { .histogram = true },
};

const struct view outliers_view = {
	.name = "outliers",
	.title = N_("Outliers"),
	.help = N_("Calls that took far longer than others of their type and shapes"),
	.needs = RECORDS_KERNELS,
	.columns = columns,
	.column_count = COUNT_OF(columns),
	.lead = "type rank step start_us duration_us median_us excess_us shapes",
	.filters_calls = true,
	.build = build_outliers,
	.open_row = open_row,
	.filter_to_row_calls = filter_to_row_calls,
	.suggests = { .histogram = true },
};
