#include "read/shared/trace_lanes.h"

#include <string.h>

#include "base/number.h"
#include "base/text.h"

static struct lane *find_lane(struct lanes *lanes, int64_t process, int64_t thread)
{
	int64_t key[] = { process, thread };
	size_t number = NUMBER_FOR(&lanes->known, key, sizeof(key), lanes->list,
				   (struct lane){ process, thread, .device = NONE });
	return &lanes->list.items[number];
}

bool lanes_take(struct lanes *lanes, const struct trace_event *event)
{
	if (event->phase != 'M')
		return false;
	const char *labels = trace_argument(event, "labels");
	bool thread = text_equal(event->name, "thread_name");
	if (thread || text_equal(event->name, "process_name"))
		find_lane(lanes, event->process, thread ? event->thread : NONE)->name =
			intern(lanes->reading->pool, trace_argument(event, "name"));
	else if (labels && starts_with(labels, "NPU "))
		parse_integer(labels + strlen("NPU "), &find_lane(lanes, event->process, NONE)->device);
	return true;
}

uint32_t lane_of_event(struct lanes *lanes, const struct trace_event *event)
{
	struct lane *lane = find_lane(lanes, event->process, event->thread);
	lane->current = event->start_is_text;
	return (uint32_t)(lane - lanes->list.items);
}

static const struct lane *process_of(const struct lanes *lanes, uint32_t number)
{
	int64_t key[] = { lanes->list.items[number].process, NONE };
	size_t found = dictionary_find(&lanes->known, key, sizeof(key));
	return found == NOT_FOUND ? NULL : &lanes->list.items[found];
}

const char *lane_thread_name(const struct lanes *lanes, uint32_t number)
{
	return lanes->list.items[number].name ? lanes->list.items[number].name : "";
}

const char *lane_process_name(const struct lanes *lanes, uint32_t number)
{
	const struct lane *process = process_of(lanes, number);
	return process && process->name ? process->name : "";
}

int64_t lane_device(const struct lanes *lanes, uint32_t number)
{
	enum { DEVICE_BITS = 31, HOST = 31 };
	const struct lane *process = process_of(lanes, number), *lane = &lanes->list.items[number];
	int64_t device = reading_device(lanes->reading, process ? process->device : NONE);
	/* Current files keep it in the low bits of the process id. */
	return device == NONE && lane->current && (lane->process & DEVICE_BITS) != HOST ? lane->process & DEVICE_BITS :
											  device;
}

bool lane_has_collectives(const struct lanes *lanes, uint32_t number, const char *slice)
{
	const char *process = lane_process_name(lanes, number);
	/* A file cut short may have lost the names. */
	if (!*process)
		return starts_with(slice, "hcom_");
	return list_has("HCCL Communication", process) && !starts_with(lane_thread_name(lanes, number), "Plane");
}

void lanes_free(struct lanes *lanes)
{
	dictionary_free(&lanes->known);
	free(lanes->list.items);
}
