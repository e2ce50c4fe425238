/* Everything that the device's scheduler ran, in time order. */
#include "records/device.h"
#include "view/request.h"

enum { NAME = PLACE_COLUMN_COUNT, TYPE, STREAM, ID, START, DURATION };

static const struct column columns[] = {
	PLACE_COLUMNS,
	[NAME] = { .id = "name",
		   .title = N_("Name"),
		   .help = N_("The kernel's name, if it is one"),
		   .unit = UNIT_TEXT },
	[TYPE] = { .id = "type",
		   .title = N_("Task type"),
		   .help = N_("The scheduler's name for what it is"),
		   .unit = UNIT_TEXT },
	[STREAM] = { .id = "stream", .title = N_("Stream"), .help = N_("Device stream"), .unit = UNIT_ID, .key = true },
	[ID] = { .id = "task",
		 .title = N_("Task"),
		 .help = N_("Task id, which is reused"),
		 .unit = UNIT_ID,
		 .key = true },
	[START] = { .id = "start_us",
		    .title = N_("Start us"),
		    .help = N_("Start, from the capture's first task"),
		    .unit = UNIT_INSTANT,
		    .key = true },
	[DURATION] = { .id = "duration_us",
		       .title = N_("Duration"),
		       .help = N_("Device time; waits overlap the work of other streams"),
		       .unit = UNIT_TIME,
		       .largest_first = true },
};

/* INT64_MAX if no task has a start. */
static int64_t first_task_start(const struct records *records)
{
	int64_t first = INT64_MAX;
	EACH(task, tasks_in(records))
		if (task->start != NONE)
			first = MIN(first, task->start);

	return first;
}

static void add_rows(void *context, const struct capture *capture, const struct records *records)
{
	const struct request *request = context;
	int64_t origin = first_task_start(records);

	EACH(task, tasks_in(records)) {
		union cell *row = add_placed_row(request, capture, task->device);
		if (!row)
			continue;

		row[NAME].text = task->name;
		row[TYPE].text = task->type;
		row[STREAM].integer = task->stream;
		row[ID].integer = task->id;
		row[START].integer = time_between(origin, task->start);
		row[DURATION].integer = task->duration;
	}
}

static void build(const struct request *request)
{
	if (request_visit(request, add_rows))
		table_sort(request->table, "start_us");
}

const struct view task_time_view = {
	.name = "task-time",
	.title = N_("Device tasks"),
	.help = N_("Every device task, copies and waits included, in time order (task_time)"),
	.needs = RECORDS_TASKS,
	.columns = columns,
	.column_count = COUNT_OF(columns),
	.lead = "type start_us duration_us name stream task rank device",
	.build = build,
};
