/* The sub-tasks of communication calls, from a trace. */
#include <string.h>

#include "base/number.h"
#include "base/path.h"
#include "base/text.h"
#include "read/ascend/exchanges.h"
#include "read/readers.h"
#include "read/shared/communicator.h"
#include "read/shared/trace_lanes.h"
#include "records/communication.h"

/* A call as a trace has it. Its sub-tasks lie on the planes that follow its thread. */
struct traced_call {
	int64_t process, thread, start, end;
	const char *name;
	uint32_t lane;
};

struct trace_pass {
	struct lanes lanes;
	VECTOR(struct traced_call) calls;
	VECTOR(struct subtask) tasks;
};

static bool take_event(void *context, const struct trace_event *event)
{
	struct trace_pass *pass = context;
	if (lanes_take(&pass->lanes, event) || event->phase != 'X' || *event->category)
		return true;
	const char *type = trace_argument(event, "task type");
	if (type) {
		struct subtask task = { event->start,
					event->duration,
					trace_fixed(event, "size(Byte)", 0),
					small_id(trace_fixed(event, "src rank", 0)),
					small_id(trace_fixed(event, "dst rank", 0)),
					lane_of_event(&pass->lanes, event),
					.transport = transport_named(trace_argument(event, "link type")) };
		if (classify_subtask(&task, type))
			VECTOR_PUSH(pass->tasks, task);
	} else if (starts_with(path_name(event->name), "hcom_") && !trace_argument(event, "Task Type")) {
		VECTOR_PUSH(pass->calls, (struct traced_call){ event->process, event->thread, event->start,
							       event->start + event->duration,
							       intern(pass->lanes.reading->pool, event->name),
							       lane_of_event(&pass->lanes, event) });
	}
	return true;
}

static int by_lane_and_start(const void *left, const void *right)
{
	const struct traced_call *a = left, *b = right;
	int order = compare_integers(a->process, b->process);
	order = order ? order : compare_integers(a->thread, b->thread);
	return order ? order : compare_integers(a->start, b->start);
}

/* The last that is not after `probe`, or NULL. */
static const struct traced_call *call_before(const struct trace_pass *pass, struct traced_call probe)
{
	size_t low = 0, high = pass->calls.count;
	while (low < high) {
		size_t middle = (low + high) / 2;
		if (by_lane_and_start(&pass->calls.items[middle], &probe) <= 0)
			low = middle + 1;
		else
			high = middle;
	}
	return low && pass->calls.items[low - 1].process == probe.process ? &pass->calls.items[low - 1] : NULL;
}

/* From "Group ID Communication". Old files have a serial number there. */
static uint64_t communicator_of_lane(const char *thread)
{
	const char *id = starts_with(thread, "Group ") ? thread + strlen("Group ") : "";
	char *bare = format_text("%.*s", (int)strcspn(id, " "), id);
	uint64_t hash = bare[strspn(bare, "0123456789")] ? communicator_hash(bare) : 0;
	free(bare);
	return hash;
}

enum read_result read_trace_exchanges(struct reading *reading)
{
	enum { ROUNDING_NS = 500 };
	struct trace_pass pass = { { reading } };
	struct dictionary known = { 0 };
	struct caller caller = { 0 };
	enum read_result result = trace_scan(reading, 0, take_event, &pass);
	VECTOR_SORT(pass.calls, by_lane_and_start);
	EACH(task, pass.tasks) {
		const struct lane *lane = &pass.lanes.list.items[task->lane];
		const struct traced_call *group =
			call_before(&pass, (struct traced_call){ lane->process, lane->thread, INT64_MAX });
		const struct traced_call *call =
			group ? call_before(&pass, (struct traced_call){ lane->process, group->thread,
									 task->start + ROUNDING_NS }) :
				NULL;
		if (!call || call->thread != group->thread || task->start > call->end)
			continue;
		if (caller.name != call->name)
			caller = (struct caller){ call->name,
						  communicator_of_lane(lane_thread_name(&pass.lanes, call->lane)) };
		caller.device = lane_device(&pass.lanes, call->lane);
		add_subtask(reading->records, &known, &caller, task);
	}
	bool found = known.keys.count > 0;
	dictionary_free(&known);
	lanes_free(&pass.lanes);
	free(pass.calls.items);
	free(pass.tasks.items);
	return result == READ_DONE && !found ? READ_ABSENT : result;
}
