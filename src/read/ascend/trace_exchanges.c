/* The sub-tasks of communication calls, from a trace. */
#include <string.h>

#include "base/number.h"
#include "base/path.h"
#include "base/text.h"
#include "read/ascend/exchanges.h"
#include "read/ascend/trace_parts.h"
#include "read/readers.h"
#include "read/shared/communicator.h"
#include "records/communication.h"

/* A call lies on its communicator's thread, and its sub-tasks on the planes, whose thread numbers follow that one. */
struct traced_call {
	int64_t process, thread, start, end;
	const char *name;
	uint32_t lane;
};

struct traced_subtask {
	struct subtask task;
	int64_t start;
	uint32_t lane;
};

struct exchange_reader {
	struct reading *reading;
	struct lanes lanes;
	VECTOR(struct traced_call) calls;
	VECTOR(struct traced_subtask) subtasks;
};

static void take_subtask(struct exchange_reader *reader, const struct trace_event *event, const char *type)
{
	uint32_t lane = lane_of_event(&reader->lanes, event);
	struct subtask task = {
		.duration = event->duration,
		.bytes = trace_fixed(event, "size(Byte)", 0),
		.local_rank = small_id(trace_fixed(event, "src rank", 0)),
		.peer = small_id(trace_fixed(event, "dst rank", 0)),
		.transport = transport_named(trace_argument(event, "link type")),
	};

	if (classify_subtask(&task, type))
		VECTOR_PUSH(reader->subtasks,
			    (struct traced_subtask){ .task = task, .start = event->start, .lane = lane });
}

static void take_call(struct exchange_reader *reader, const struct trace_event *event)
{
	struct traced_call call = {
		.process = event->process,
		.thread = event->thread,
		.start = event->start,
		.end = event->start + event->duration,
		.name = intern(reader->reading->pool, event->name),
		.lane = lane_of_event(&reader->lanes, event),
	};
	VECTOR_PUSH(reader->calls, call);
}

bool trace_exchanges_take(void *context, const struct trace_event *event)
{
	struct exchange_reader *reader = context;
	if (lanes_take(&reader->lanes, event) || event->phase != EVENT_SLICE || *event->category)
		return true;

	/* A sub-task has a "task type", and a task on a stream has a "Task Type". */
	const char *subtask_type = trace_argument(event, "task type");
	if (subtask_type)
		take_subtask(reader, event, subtask_type);
	else if (starts_with(path_name(event->name), "hcom_") && !trace_argument(event, "Task Type"))
		take_call(reader, event);
	return true;
}

static int by_lane_and_start(const void *left, const void *right)
{
	const struct traced_call *a = left;
	const struct traced_call *b = right;

	if (a->process != b->process)
		return compare_integers(a->process, b->process);
	if (a->thread != b->thread)
		return compare_integers(a->thread, b->thread);
	return compare_integers(a->start, b->start);
}

/* The last call of the process that does not sort after that thread and start, or NULL. */
static const struct traced_call *call_before(const struct exchange_reader *reader, int64_t process, int64_t thread,
					     int64_t start)
{
	struct traced_call limit = { .process = process, .thread = thread, .start = start };
	size_t low = 0;
	for (size_t high = reader->calls.count; low < high;) {
		size_t middle = (low + high) / 2;
		if (by_lane_and_start(&reader->calls.items[middle], &limit) <= 0)
			low = middle + 1;
		else
			high = middle;
	}
	if (low == 0)
		return NULL;

	const struct traced_call *call = &reader->calls.items[low - 1];
	return call->process == process ? call : NULL;
}

/* The call that the sub-task starts in, or NULL. */
static const struct traced_call *call_of(const struct exchange_reader *reader, const struct traced_subtask *subtask)
{
	enum { ROUNDING_NS = 500 };

	/* The nearest thread before the plane that has calls is its communicator's. */
	const struct lane *plane = &reader->lanes.list.items[subtask->lane];
	const struct traced_call *nearest = call_before(reader, plane->process, plane->thread, INT64_MAX);
	if (!nearest)
		return NULL;

	const struct traced_call *call =
		call_before(reader, plane->process, nearest->thread, subtask->start + ROUNDING_NS);
	if (!call || call->thread != nearest->thread || subtask->start > call->end)
		return NULL;
	return call;
}

/* A thread is named "Group ID Communication". Old files have a serial number for the id, which gives 0. */
static uint64_t communicator_of_thread(const char *thread)
{
	static const char prefix[] = "Group ";
	if (!starts_with(thread, prefix))
		return 0;

	const char *rest = thread + strlen(prefix);
	char *id = format_text("%.*s", (int)strcspn(rest, " "), rest);
	bool is_serial_number = strspn(id, "0123456789") == strlen(id);
	uint64_t hash = is_serial_number ? 0 : communicator_hash(id);
	free(id);
	return hash;
}

/* Returns whether any sub-task had a call. */
static bool add_subtasks(const struct exchange_reader *reader)
{
	struct dictionary known_exchanges = { 0 };
	struct parent_call parent = { 0 };

	EACH(subtask, reader->subtasks) {
		const struct traced_call *call = call_of(reader, subtask);
		if (!call)
			continue;

		/* A call's sub-tasks mostly come together, so its communicator is hashed once for them all. */
		if (parent.name != call->name) {
			parent.name = call->name;
			parent.communicator = communicator_of_thread(lane_thread_name(&reader->lanes, call->lane));
		}
		parent.device = lane_device(&reader->lanes, call->lane);
		add_subtask(reader->reading->records, &known_exchanges, &parent, &subtask->task);
	}

	bool found = known_exchanges.keys.count > 0;
	dictionary_free(&known_exchanges);
	return found;
}

struct exchange_reader *trace_exchanges_start(struct reading *reading)
{
	struct exchange_reader *reader = allocate(1, sizeof(*reader));
	*reader = (struct exchange_reader){ .reading = reading, .lanes.reading = reading };
	return reader;
}

bool trace_exchanges_finish(struct exchange_reader *reader)
{
	VECTOR_SORT(reader->calls, by_lane_and_start);
	bool found = add_subtasks(reader);

	lanes_free(&reader->lanes);
	free(reader->calls.items);
	free(reader->subtasks.items);
	free(reader);
	return found;
}

enum read_result read_trace_exchanges(struct reading *reading)
{
	struct exchange_reader *reader = trace_exchanges_start(reading);
	enum read_result scanned = trace_scan(reading, 0, trace_exchanges_take, reader);

	return trace_result(scanned, trace_exchanges_finish(reader));
}
