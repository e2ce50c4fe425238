#include "records/device.h"
#include "view/request.h"

enum { NAME = PLACE_COLUMN_COUNT, TYPE, STREAM, ID, START, DURATION };

static const struct column columns[] = {
	PLACE_COLUMNS,
	[NAME] = { "name", N_("Name"), N_("The kernel's name, if it is one"), UNIT_TEXT },
	[TYPE] = { "type", N_("Task type"), N_("The scheduler's name for what it is"), UNIT_TEXT },
	[STREAM] = { "stream", N_("Stream"), N_("Device stream"), UNIT_ID, .key = true },
	[ID] = { "task", N_("Task"), N_("Task id, which is reused"), UNIT_ID, .key = true },
	[START] = { "start_us", N_("Start us"), N_("Start, from the capture's first task"), UNIT_INSTANT, .key = true },
	[DURATION] = { "duration_us", N_("Duration"), N_("Device time; waits overlap the work of other streams"),
		       UNIT_TIME, .largest_first = true },
};

static void add_rows(void *context, const struct capture *capture, const struct records *records)
{
	int64_t origin = INT64_MAX;
	EACH(task, tasks_in(records))
		origin = task->start == NONE ? origin : MIN(origin, task->start);
	EACH(task, tasks_in(records)) {
		union cell *row = add_placed_row(context, capture, task->device);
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
