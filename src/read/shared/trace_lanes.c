#include "read/shared/trace_lanes.h"

#include <string.h>

#include "base/number.h"
#include "base/text.h"

/* Adds the lane if it is new. The address lasts until the next is added. */
static struct lane *find_lane(struct lanes *lanes, int64_t process, int64_t thread)
{
	int64_t key[] = { process, thread };
	size_t number = NUMBER_FOR(&lanes->known, key, sizeof(key), lanes->list,
				   (struct lane){ .process = process, .thread = thread, .device = NONE });
	return &lanes->list.items[number];
}

static void name_lane(struct lanes *lanes, const struct trace_event *event, int64_t thread)
{
	struct lane *lane = find_lane(lanes, event->process, thread);
	lane->name = intern(lanes->reading->pool, trace_argument(event, "name"));
}

/* A device's process has a label such as "NPU 3". */
static void take_label(struct lanes *lanes, const struct trace_event *event)
{
	static const char prefix[] = "NPU ";

	const char *label = trace_argument(event, "labels");
	if (!label || !starts_with(label, prefix))
		return;

	struct lane *process = find_lane(lanes, event->process, NONE);
	parse_integer(label + strlen(prefix), &process->device);
}

bool lanes_take(struct lanes *lanes, const struct trace_event *event)
{
	if (event->phase != EVENT_METADATA)
		return false;

	if (text_equal(event->name, "thread_name"))
		name_lane(lanes, event, event->thread);
	else if (text_equal(event->name, "process_name"))
		name_lane(lanes, event, NONE);
	else
		take_label(lanes, event);
	return true;
}

uint32_t lane_of_event(struct lanes *lanes, const struct trace_event *event)
{
	struct lane *lane = find_lane(lanes, event->process, event->thread);
	lane->current_form = event->start_is_text;
	return (uint32_t)(lane - lanes->list.items);
}

/* NULL if the file says nothing of the process. */
static const struct lane *process_of(const struct lanes *lanes, uint32_t number)
{
	int64_t key[] = { lanes->list.items[number].process, NONE };
	size_t found = dictionary_find(&lanes->known, key, sizeof(key));
	return found == NOT_FOUND ? NULL : &lanes->list.items[found];
}

const char *lane_thread_name(const struct lanes *lanes, uint32_t number)
{
	const char *name = lanes->list.items[number].name;
	return name ? name : "";
}

const char *lane_process_name(const struct lanes *lanes, uint32_t number)
{
	const struct lane *process = process_of(lanes, number);
	return process && process->name ? process->name : "";
}

int64_t lane_device(const struct lanes *lanes, uint32_t number)
{
	enum { DEVICE_MASK = 0x1f, HOST_DEVICE = 31 };

	const struct lane *lane = &lanes->list.items[number];
	const struct lane *process = process_of(lanes, number);
	int64_t device = reading_device(lanes->reading, process ? process->device : NONE);
	if (device != NONE || !lane->current_form)
		return device;

	/* Current files keep it in the low bits of the process id. */
	device = lane->process & DEVICE_MASK;
	return device == HOST_DEVICE ? NONE : device;
}

bool lane_has_collectives(const struct lanes *lanes, uint32_t number, const char *slice)
{
	/* A file cut short may have lost the names. */
	const char *process = lane_process_name(lanes, number);
	if (!*process)
		return starts_with(slice, "hcom_");

	const char *thread = lane_thread_name(lanes, number);
	return list_has("HCCL Communication", process) && !starts_with(thread, "Plane");
}

void lanes_free(struct lanes *lanes)
{
	dictionary_free(&lanes->known);
	free(lanes->list.items);
	free(lanes->of_records.items);
}
