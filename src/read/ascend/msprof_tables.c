/* msprof's smaller CSV files: task_time, step_trace, fusion_op, npu_mem and msprof_tx. */

#include "base/ascii.h"
#include "base/number.h"
#include "read/readers.h"
#include "read/syntax/csv_file.h"
#include "records/device.h"
#include "records/host.h"

static const char *kept_text(const struct csv_file *file, struct reading *reading, size_t field)
{
	return intern(reading->pool, csv_file_text(file, field));
}

static int64_t instant(struct csv_file *file, size_t field)
{
	return possible_instant(csv_file_instant(file, field));
}

enum { TASK_NAME, TASK_TYPE, TASK_DEVICE, TASK_STREAM, TASK_ID, TASK_START, TASK_DURATION };

/* The second spellings are those of the oldest form, which has no start. */
static const struct csv_field task_fields[] = {
	[TASK_NAME] = { { "kernel_name", "Op Name" }, .required = true },
	[TASK_TYPE] = { { "kernel_type", "Type" }, .required = true },
	[TASK_DEVICE] = { { "Device_id" } },
	[TASK_STREAM] = { { "stream_id" } },
	[TASK_ID] = { { "task_id" } },
	[TASK_START] = { { "task_start(us)" }, .numeric = true },
	[TASK_DURATION] = { { "task_time(us)", "Time(us)" }, .required = true, .numeric = true },
};

static void take_task(struct csv_file *file, struct reading *reading)
{
	struct task task = { kept_text(file, reading, TASK_NAME), kept_text(file, reading, TASK_TYPE) };
	task.duration = csv_file_fixed(file, TASK_DURATION, 3);
	task.device = reading_device(reading, csv_file_fixed(file, TASK_DEVICE, 0));
	task.stream = csv_file_fixed(file, TASK_STREAM, 0);
	task.id = csv_file_fixed(file, TASK_ID, 0);
	task.start = instant(file, TASK_START);
	if (!file->row_bad && (!task.type || !records_admit_time(reading->records, task.duration)))
		csv_file_reject(file, _("no task type, or an impossible duration"));
	if (!file->row_bad)
		VECTOR_PUSH(*writable_tasks(reading->records), task);
}

enum read_result read_task_time_csv(struct reading *reading)
{
	return csv_file_each(reading, task_fields, COUNT_OF(task_fields), take_task);
}

bool looks_like_task_time_csv(struct reading *reading)
{
	return csv_file_has_fields(reading, task_fields, COUNT_OF(task_fields));
}

enum {
	GRAPH_ITERATION,
	GRAPH_DEVICE,
	GRAPH_MODEL,
	GRAPH_FORWARD,
	GRAPH_BACKWARD,
	GRAPH_END,
	GRAPH_DURATION,
	GRAPH_DATA
};

static const struct csv_field graph_fields[] = {
	[GRAPH_ITERATION] = { { "Iteration ID" }, .required = true },
	[GRAPH_DEVICE] = { { "Device_id" } },
	[GRAPH_MODEL] = { { "Model ID" } },
	[GRAPH_FORWARD] = { { "FP Start(us)", "FP Start" }, .numeric = true },
	[GRAPH_BACKWARD] = { { "BP End(us)", "BP End" }, .numeric = true },
	[GRAPH_END] = { { "Iteration End(us)", "Iteration End" }, .numeric = true },
	[GRAPH_DURATION] = { { "Iteration Time(us)" }, .required = true, .numeric = true },
	[GRAPH_DATA] = { { "Data Aug Bound(us)" }, .numeric = true },
};

static void take_graph_step(struct csv_file *file, struct reading *reading)
{
	struct graph_step step = { .iteration = csv_file_fixed(file, GRAPH_ITERATION, 0) };
	step.duration = csv_file_fixed(file, GRAPH_DURATION, 3);
	step.device = reading_device(reading, csv_file_fixed(file, GRAPH_DEVICE, 0));
	step.model = wide_id(small_id(csv_file_fixed(file, GRAPH_MODEL, 0)));
	step.forward_start = instant(file, GRAPH_FORWARD);
	step.backward_end = instant(file, GRAPH_BACKWARD);
	step.end = instant(file, GRAPH_END);
	step.data_wait = csv_file_fixed(file, GRAPH_DATA, 3);
	/* This column is repeated for each collective. */
	for (size_t i = 0; i < file->header.count; i++) {
		int64_t time = csv_names_match(file->header.items[i], "Reduce Duration(us)") ?
				       csv_file_cell_fixed(file, i, 3) :
				       NONE;
		if (records_admit_time(reading->records, time)) {
			step.reductions++;
			step.reduction_time += time;
		}
	}
	if (!file->row_bad)
		VECTOR_PUSH(*writable_graph_steps(reading->records), step);
}

enum read_result read_step_trace_csv(struct reading *reading)
{
	return csv_file_each(reading, graph_fields, COUNT_OF(graph_fields), take_graph_step);
}

bool looks_like_step_trace_csv(struct reading *reading)
{
	return csv_file_has_fields(reading, graph_fields, COUNT_OF(graph_fields));
}

enum { FUSION_NAME, FUSION_ORIGINALS, FUSION_MODEL, FUSION_DEVICE, FUSION_KIB, FUSION_BYTES };

static const struct csv_field fusion_fields[] = {
	[FUSION_NAME] = { { "Fusion Op" }, .required = true },
	[FUSION_ORIGINALS] = { { "Original Ops" }, .required = true },
	[FUSION_MODEL] = { { "Model Name", "Model ID" } },
	[FUSION_DEVICE] = { { "Device_id" } },
	[FUSION_KIB] = { { "Memory Total(KB)" }, .numeric = true },
	[FUSION_BYTES] = { { "Memory Total(Bytes)" }, .numeric = true },
};

static void take_fusion(struct csv_file *file, struct reading *reading)
{
	struct fusion fusion = { kept_text(file, reading, FUSION_MODEL), kept_text(file, reading, FUSION_NAME),
				 kept_text(file, reading, FUSION_ORIGINALS) };
	fusion.device = reading_device(reading, csv_file_fixed(file, FUSION_DEVICE, 0));
	int64_t thousandths = possible_instant(csv_file_fixed(file, FUSION_KIB, 3));
	fusion.bytes =
		thousandths == NONE ? csv_file_fixed(file, FUSION_BYTES, 0) : scale_rounded(thousandths, KIB, 1000);
	VECTOR_PUSH(*writable_fusions(reading->records), fusion);
}

enum read_result read_fusion_csv(struct reading *reading)
{
	return csv_file_each(reading, fusion_fields, COUNT_OF(fusion_fields), take_fusion);
}

bool looks_like_fusion_csv(struct reading *reading)
{
	return csv_file_has_fields(reading, fusion_fields, COUNT_OF(fusion_fields));
}

enum { MEMORY_OWNER, MEMORY_TIME, MEMORY_DEVICE, MEMORY_DDR, MEMORY_HBM };

static const struct csv_field memory_fields[] = {
	[MEMORY_OWNER] = { { "event" }, .required = true },
	[MEMORY_TIME] = { { "timestamp(us)" }, .required = true, .numeric = true },
	[MEMORY_DEVICE] = { { "Device_id" } },
	[MEMORY_DDR] = { { "ddr(KB)" }, .numeric = true },
	[MEMORY_HBM] = { { "hbm(KB)" }, .numeric = true },
};

static void take_memory(struct csv_file *file, struct reading *reading)
{
	const char *owner = csv_file_text(file, MEMORY_OWNER);
	int64_t time = instant(file, MEMORY_TIME),
		device = reading_device(reading, csv_file_fixed(file, MEMORY_DEVICE, 0));
	for (size_t field = MEMORY_DDR; owner && !file->row_bad && field <= MEMORY_HBM; field++) {
		int64_t thousandths = csv_file_fixed(file, field, 3);
		const char *name =
			intern_format(reading->pool, "%s/%s", ascii_casecmp(owner, "app") == 0 ? "APP" : owner,
				      field == MEMORY_DDR ? "DDR" : "HBM");
		if (thousandths != NONE)
			VECTOR_PUSH(*writable_samples(reading->records),
				    (struct sample){ name, "KB", device, time, (double)thousandths / 1000 });
	}
}

enum read_result read_npu_memory_csv(struct reading *reading)
{
	return csv_file_each(reading, memory_fields, COUNT_OF(memory_fields), take_memory);
}

enum { RANGE_NAME, RANGE_START, RANGE_END, RANGE_DEVICE_START, RANGE_DEVICE_END };

static const struct csv_field range_fields[] = {
	[RANGE_NAME] = { { "message" }, .required = true },
	[RANGE_START] = { { "Start_time(us)" }, .required = true, .numeric = true },
	[RANGE_END] = { { "End_time(us)" }, .numeric = true },
	[RANGE_DEVICE_START] = { { "Device Start_time(us)" }, .numeric = true },
	[RANGE_DEVICE_END] = { { "Device End_time(us)" }, .numeric = true },
};

static void take_range(struct csv_file *file, struct reading *reading)
{
	struct range range = { kept_text(file, reading, RANGE_NAME), .start = instant(file, RANGE_START) };
	range.end = instant(file, RANGE_END);
	range.device_start = instant(file, RANGE_DEVICE_START);
	range.device_end = instant(file, RANGE_DEVICE_END);
	if (!file->row_bad)
		records_add_range(reading->records, range);
}

enum read_result read_range_csv(struct reading *reading)
{
	return csv_file_each(reading, range_fields, COUNT_OF(range_fields), take_range);
}

bool looks_like_range_csv(struct reading *reading)
{
	return csv_file_has_fields(reading, range_fields, COUNT_OF(range_fields));
}
