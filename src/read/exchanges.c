/* The sub-tasks of communication calls, summed by call and peer, from the profiler database or a trace. */
#include <math.h>
#include <string.h>

#include "base/number.h"
#include "base/path.h"
#include "base/text.h"
#include "read/communicator.h"
#include "read/database.h"
#include "read/readers.h"
#include "read/trace_lanes.h"
#include "table/traffic.h"

struct subtask {
	int64_t start, duration, bytes;
	int32_t own, peer;
	uint32_t lane;
	enum { SUBTASK_OTHER, SUBTASK_WAIT, SUBTASK_COPY, SUBTASK_SEND } kind;
	enum transport transport;
};

struct caller {
	const char *name;
	uint64_t communicator;
	int64_t device;
};

/* False if it has nothing to do with a peer. */
static bool classify(struct subtask *task, const char *type)
{
	if (type && list_has("Memcpy Reduce_Inline", type) && task->transport != TRANSPORT_COUNT)
		task->kind = SUBTASK_COPY;
	else if (text_equal(type, "Notify_Wait") || text_equal(type, "Notify Wait"))
		task->kind = SUBTASK_WAIT;
	else if (text_equal(type, "RDMASend"))
		task->kind = SUBTASK_SEND;
	return task->kind && task->peer != NO_ID && task->peer != task->own && task->duration >= 0;
}

static void add_subtask(struct records *records, struct dictionary *known, const struct caller *call,
			const struct subtask *task)
{
	enum { LARGEST_NOTIFY = 8 };
	int64_t key[] = { (intptr_t)call->name, call->device, task->peer };
	size_t first = records->exchanges.count - known->keys.count;
	size_t number = first + dictionary_add(known, key, sizeof(key));
	if (number == records->exchanges.count)
		VECTOR_PUSH(records->exchanges,
			    (struct exchange){ call->name, call->communicator, call->device, wide_id(task->own),
					       task->peer, .transport = TRANSPORT_COUNT });
	struct exchange *exchange = &records->exchanges.items[number];
	if (task->kind == SUBTASK_WAIT) {
		exchange->wait = MAX(exchange->wait, task->duration);
	} else if (task->kind == SUBTASK_COPY && task->bytes > 0) {
		exchange->transport = task->transport;
		traffic_add(&exchange->traffic, (struct traffic){ (double)task->bytes, (double)task->duration });
		exchange->misaligned += is_misaligned((double)task->bytes) ? (double)task->duration : 0;
	} else if (task->bytes > LARGEST_NOTIFY) {
		/* The task only hands the data to the network card, so its length says nothing. */
		exchange->transport = TRANSPORT_RDMA;
		traffic_add(&exchange->traffic, (struct traffic){ (double)task->bytes, NAN });
	}
}

struct db_pass {
	struct database database;
	struct dictionary call_ids, task_ids, known;
	VECTOR(struct caller) calls;
	VECTOR(struct subtask) tasks; /* a lane is the number of the call */
};

static void read_callers(struct db_pass *pass)
{
	struct reading *reading = pass->database.reading;
	for (struct cursor row = database_scan(&pass->database, "COMMUNICATION_OP", "opId opName ?groupName");
	     cursor_next(&row);) {
		const char *name = cursor_string(&row, 1), *group = cursor_string(&row, 2);
		if (name && dictionary_add_new(&pass->call_ids, &(int64_t){ cursor_integer(&row, 0) }, sizeof(int64_t)))
			VECTOR_PUSH(pass->calls, (struct caller){ intern(reading->pool, name),
								  group ? communicator_hash(group) : 0 });
	}
}

static void read_subtasks(struct db_pass *pass)
{
	enum { ID, CALL, TYPE, OWN, PEER, SIZE, LINK };
	static const char *const links[] = { "ON_CHIP", "HCCS", "PCIE", "ROCE", "SIO", "HCCS_SW" };
	for (struct cursor row = database_scan(&pass->database, "COMMUNICATION_TASK_INFO",
					       "globalTaskId opId taskType srcRank dstRank ?size ?linkType");
	     cursor_next(&row);) {
		size_t call =
			dictionary_find(&pass->call_ids, &(int64_t){ cursor_integer(&row, CALL) }, sizeof(int64_t));
		int64_t link = cursor_integer(&row, LINK);
		struct subtask task = { .bytes = cursor_integer(&row, SIZE),
					.own = small_id(cursor_integer(&row, OWN)),
					.peer = small_id(cursor_integer(&row, PEER)),
					.lane = (uint32_t)call,
					.transport = transport_named(
						link >= 0 && link < (int64_t)COUNT_OF(links) ? links[link] : NULL) };
		if (call != NOT_FOUND && classify(&task, cursor_string(&row, TYPE)) &&
		    dictionary_add_new(&pass->task_ids, &(int64_t){ cursor_integer(&row, ID) }, sizeof(int64_t)))
			VECTOR_PUSH(pass->tasks, task);
	}
}

enum read_result read_db_exchanges(struct reading *reading)
{
	struct db_pass pass = { 0 };
	if (!database_open(&pass.database, reading))
		return READ_FAILED;
	read_callers(&pass);
	read_subtasks(&pass);
	struct cursor row = { &pass.database };
	if (pass.tasks.count)
		row = database_scan(&pass.database, "TASK", "globalTaskId startNs endNs ?deviceId");
	while (cursor_next(&row)) {
		size_t number = dictionary_find(&pass.task_ids, &(int64_t){ cursor_integer(&row, 0) }, sizeof(int64_t));
		if (number >= pass.tasks.count || !pass.calls.items)
			continue;
		struct subtask *task = &pass.tasks.items[number];
		struct caller *call = &pass.calls.items[task->lane];
		task->duration = time_between(cursor_integer(&row, 1), cursor_integer(&row, 2));
		call->device = reading_device(reading, cursor_integer(&row, 3));
		if (task->duration != NONE)
			add_subtask(reading->records, &pass.known, call, task);
	}
	dictionary_free(&pass.call_ids);
	dictionary_free(&pass.task_ids);
	dictionary_free(&pass.known);
	free(pass.calls.items);
	free(pass.tasks.items);
	return database_close(&pass.database, reading->records->exchanges.count > 0);
}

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
		if (classify(&task, type))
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
