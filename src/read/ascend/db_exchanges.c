/* The sub-tasks of communication calls, from the profiler database. */
#include "read/ascend/exchanges.h"
#include "read/readers.h"
#include "read/shared/communicator.h"
#include "read/shared/trace_lanes.h"
#include "read/syntax/database.h"
#include "records/communication.h"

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
					.local_rank = small_id(cursor_integer(&row, OWN)),
					.peer = small_id(cursor_integer(&row, PEER)),
					.lane = (uint32_t)call,
					.transport = transport_named(
						link >= 0 && link < (int64_t)COUNT_OF(links) ? links[link] : NULL) };
		if (call != NOT_FOUND && classify_subtask(&task, cursor_string(&row, TYPE)) &&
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
	return database_close(&pass.database, exchanges_in(reading->records).count > 0);
}
