/* Everything that the device's scheduler ran, from a trace. */
#include "read/readers.h"
#include "read/shared/trace_lanes.h"
#include "records/device.h"

/* The task gets its device later, once the lanes are known. */
static bool take_event(void *context, const struct trace_event *event)
{
	struct lanes *lanes = context;
	if (lanes_take(lanes, event) || event->phase != EVENT_SLICE)
		return true;

	struct reading *reading = lanes->reading;
	const char *type = trace_argument(event, "Task Type");
	if (!type || !records_admit_time(reading->records, event->duration))
		return true;

	struct task task = {
		.name = intern(reading->pool, event->name),
		.type = intern(reading->pool, type),
		.stream = event->thread,
		.id = trace_fixed(event, "Task Id", 0),
		.start = event->start,
		.duration = event->duration,
	};
	VECTOR_PUSH(*writable_tasks(reading->records), task);

	uint32_t lane = lane_of_event(lanes, event);
	VECTOR_PUSH(lanes->of_records, lane);
	return true;
}

enum read_result read_trace_tasks(struct reading *reading)
{
	tasks_vector *tasks = writable_tasks(reading->records);
	size_t first = tasks->count;
	struct lanes lanes = { .reading = reading };
	enum read_result scanned = trace_scan(reading, 0, take_event, &lanes);

	for (size_t i = 0; i < lanes.of_records.count; i++)
		tasks->items[first + i].device = lane_device(&lanes, lanes.of_records.items[i]);

	lanes_free(&lanes);
	return trace_result(scanned, tasks->count > first);
}
