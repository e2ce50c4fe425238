#include "read/shared/trace_streams.h"

#include "base/ascii.h"
#include "base/path.h"
#include "base/text.h"
#include "records/kernels.h"
#include "records/streams.h"

uint32_t connection_of_event(const struct trace_event *event)
{
	static const char *const keys[] = { "connection_id", "correlation_id", "correlation" };

	for (size_t i = 0; i < COUNT_OF(keys); i++) {
		int64_t id = trace_fixed(event, keys[i], 0);
		if (id != NONE)
			return connection_id(id);
	}

	return NO_CONNECTION;
}

static void add_task(struct trace_streams *streams, const struct trace_event *event, enum stream_task_kind kind,
		     int64_t stream)
{
	struct records *records = streams->lanes->reading->records;
	struct stream_task task = {
		.start = event->start,
		.duration = event->duration,
		.connection = connection_of_event(event),
		.device = *event->category ? small_id(trace_fixed(event, "device", 0)) : NO_ID,
		.stream = small_id(stream),
		.kind = kind,
	};

	size_t before = stream_tasks_in(records).count;
	add_stream_task(records, task);
	if (stream_tasks_in(records).count > before)
		VECTOR_PUSH(streams->task_lanes, lane_of_event(streams->lanes, event));
}

/* From profiler level 1 a wait shows twice: on its stream, and with its peer on a plane of the communicator. */
static void add_wait(struct trace_streams *streams, const struct trace_event *event, const char *subtask_key)
{
	struct records *records = streams->lanes->reading->records;
	struct peer_wait wait = {
		.start = event->start,
		.duration = event->duration,
		.local_rank = small_id(trace_fixed(event, "src rank", 0)),
		.peer = small_id(trace_fixed(event, "dst rank", 0)),
		.subtask = small_id(trace_fixed(event, subtask_key, 0)),
	};

	size_t before = peer_waits_in(records).count;
	add_peer_wait(records, wait);
	if (peer_waits_in(records).count > before)
		VECTOR_PUSH(streams->wait_lanes, lane_of_event(streams->lanes, event));
}

static void take_gpu_slice(struct trace_streams *streams, const struct trace_event *event)
{
	bool is_copy = ascii_casestr(event->category, "memcpy") || ascii_casestr(event->category, "memset");
	if (is_copy || ascii_casecmp(event->category, "kernel") == 0)
		add_task(streams, event, is_copy ? TASK_COPY : TASK_WORK, trace_fixed(event, "stream", 0));
}

void trace_streams_take(struct trace_streams *streams, const struct trace_event *event)
{
	if (*event->category) {
		take_gpu_slice(streams, event);
		return;
	}

	/* A task on a stream has a "Task Type", and a sub-task on a plane has a "task type". */
	const char *type = trace_argument(event, "Task Type");
	if (type) {
		add_task(streams, event, stream_task_kind_of(type, event->name), event->thread);
		if (is_notify_wait(type))
			add_wait(streams, event, "Subtask Id");
	} else if (is_notify_wait(trace_argument(event, "task type"))) {
		add_wait(streams, event, "context id");
	} else if (starts_with(path_name(event->name), "hcom_")) {
		add_task(streams, event, TASK_COLLECTIVE, NONE);
	}
}

void trace_streams_finish(struct trace_streams *streams)
{
	struct records *records = streams->lanes->reading->records;

	stream_tasks_vector *tasks = writable_stream_tasks(records);
	size_t first_task = tasks->count - streams->task_lanes.count;
	for (size_t i = 0; i < streams->task_lanes.count; i++) {
		struct stream_task *task = &tasks->items[first_task + i];
		if (task->device == NO_ID)
			task->device = small_id(lane_device(streams->lanes, streams->task_lanes.items[i]));
	}

	peer_waits_vector *waits = writable_peer_waits(records);
	size_t first_wait = waits->count - streams->wait_lanes.count;
	for (size_t i = 0; i < streams->wait_lanes.count; i++)
		waits->items[first_wait + i].device =
			small_id(lane_device(streams->lanes, streams->wait_lanes.items[i]));

	free(streams->task_lanes.items);
	free(streams->wait_lanes.items);
}
