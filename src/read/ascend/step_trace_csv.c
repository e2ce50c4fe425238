/* msprof's step_trace*.csv: one row for each iteration of a compiled graph. */
#include "read/readers.h"
#include "read/shared/decimals.h"
#include "read/syntax/csv_file.h"
#include "records/device.h"

enum { ITERATION, DEVICE, MODEL, FORWARD_START, BACKWARD_END, END, DURATION, DATA_WAIT };

static const struct csv_field fields[] = {
	[ITERATION] = { .names = { "Iteration ID" }, .required = true },
	[DEVICE] = { .names = { "Device_id" } },
	[MODEL] = { .names = { "Model ID" } },
	[FORWARD_START] = { .names = { "FP Start(us)", "FP Start" }, .numeric = true },
	[BACKWARD_END] = { .names = { "BP End(us)", "BP End" }, .numeric = true },
	[END] = { .names = { "Iteration End(us)", "Iteration End" }, .numeric = true },
	[DURATION] = { .names = { "Iteration Time(us)" }, .required = true, .numeric = true },
	[DATA_WAIT] = { .names = { "Data Aug Bound(us)" }, .numeric = true },
};

/* The column of a reduction's duration is repeated for each collective. */
static void add_reductions(struct csv_file *file, struct records *records, struct graph_step *step)
{
	for (size_t column = 0; column < file->header.count; column++) {
		if (!csv_names_match(file->header.items[column], "Reduce Duration(us)"))
			continue;

		int64_t time = csv_file_cell_fixed(file, column, US_AS_NS);
		if (records_admit_time(records, time)) {
			step->reductions++;
			step->reduction_time += time;
		}
	}
}

static void take_graph_step(struct csv_file *file, struct reading *reading)
{
	struct graph_step step = { .iteration = csv_file_fixed(file, ITERATION, 0) };
	step.duration = csv_file_fixed(file, DURATION, US_AS_NS);
	step.device = reading_device(reading, csv_file_fixed(file, DEVICE, 0));
	step.model = wide_id(small_id(csv_file_fixed(file, MODEL, 0)));

	step.forward_start = possible_instant(csv_file_instant(file, FORWARD_START));
	step.backward_end = possible_instant(csv_file_instant(file, BACKWARD_END));
	step.end = possible_instant(csv_file_instant(file, END));
	step.data_wait = csv_file_fixed(file, DATA_WAIT, US_AS_NS);
	add_reductions(file, reading->records, &step);

	if (!file->row_bad)
		VECTOR_PUSH(*writable_graph_steps(reading->records), step);
}

enum read_result read_step_trace_csv(struct reading *reading)
{
	return csv_file_each(reading, fields, COUNT_OF(fields), take_graph_step);
}

bool looks_like_step_trace_csv(struct reading *reading)
{
	return csv_file_has_fields(reading, fields, COUNT_OF(fields));
}
