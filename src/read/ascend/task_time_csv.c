/* msprof's task_time*.csv: one row for each task that the device's scheduler ran. */
#include "read/readers.h"
#include "read/shared/decimals.h"
#include "read/syntax/csv_file.h"
#include "records/device.h"

enum { NAME, TYPE, DEVICE, STREAM, ID, START, DURATION };

/* The second spellings are those of the oldest form, which has no start. */
static const struct csv_field fields[] = {
	[NAME] = { .names = { "kernel_name", "Op Name" }, .required = true },
	[TYPE] = { .names = { "kernel_type", "Type" }, .required = true },
	[DEVICE] = { .names = { "Device_id" } },
	[STREAM] = { .names = { "stream_id" } },
	[ID] = { .names = { "task_id" } },
	[START] = { .names = { "task_start(us)" }, .numeric = true },
	[DURATION] = { .names = { "task_time(us)", "Time(us)" }, .required = true, .numeric = true },
};

static void take_task(struct csv_file *file, struct reading *reading)
{
	struct task task = {
		.name = intern(reading->pool, csv_file_text(file, NAME)),
		.type = intern(reading->pool, csv_file_text(file, TYPE)),
	};
	task.duration = csv_file_fixed(file, DURATION, US_AS_NS);
	task.device = reading_device(reading, csv_file_fixed(file, DEVICE, 0));
	task.stream = csv_file_fixed(file, STREAM, 0);
	task.id = csv_file_fixed(file, ID, 0);
	task.start = possible_instant(csv_file_instant(file, START));
	if (file->row_bad)
		return;

	if (task.type && records_admit_time(reading->records, task.duration))
		VECTOR_PUSH(*writable_tasks(reading->records), task);
	else
		csv_file_reject(file, _("no task type, or an impossible duration"));
}

enum read_result read_task_time_csv(struct reading *reading)
{
	return csv_file_each(reading, fields, COUNT_OF(fields), take_task);
}

bool looks_like_task_time_csv(struct reading *reading)
{
	return csv_file_has_fields(reading, fields, COUNT_OF(fields));
}
