/* The sub-tasks of communication calls, from the profiler database. */
#include "read/ascend/exchanges.h"
#include "read/readers.h"
#include "read/shared/communicator.h"
#include "read/syntax/database.h"
#include "records/communication.h"

struct listed_subtask {
	struct subtask task;
	size_t call; /* its number among the reader's calls */
};

struct exchange_reader {
	struct database database;

	struct id_numbers call_ids;
	VECTOR(struct parent_call) calls;

	struct id_numbers task_ids;
	VECTOR(struct listed_subtask) subtasks;
};

static void read_calls(struct exchange_reader *reader)
{
	enum { ID, NAME, GROUP };
	struct cursor row = database_scan(&reader->database, "COMMUNICATION_OP", "opId opName ?groupName");

	while (cursor_next(&row)) {
		int64_t id = cursor_integer(&row, ID);
		const char *name = cursor_string(&row, NAME);
		const char *group = cursor_string(&row, GROUP);
		if (!name || !id_numbers_add_new(&reader->call_ids, id))
			continue;

		struct parent_call call = {
			.name = intern(reader->database.reading->pool, name),
			.communicator = group ? communicator_hash(group) : 0,
		};
		VECTOR_PUSH(reader->calls, call);
	}
}

static enum transport transport_of_link(int64_t link_type)
{
	static const char *const names[] = {
		[0] = "ON_CHIP", [1] = "HCCS",		[2] = "PCIE", [3] = "ROCE", [4] = "SIO",
		[5] = "HCCS_SW", [6] = "STANDARD_ROCE", [7] = "UB",   [8] = "UBoE",
	};

	if (link_type < 0 || link_type >= (int64_t)COUNT_OF(names))
		return TRANSPORT_COUNT;
	return transport_named(names[link_type]);
}

/* This table has all of a sub-task but its times and device. */
static void read_subtasks(struct exchange_reader *reader)
{
	enum { ID, CALL_ID, TYPE, LOCAL_RANK, PEER, SIZE, LINK_TYPE };
	struct cursor row = database_scan(&reader->database, "COMMUNICATION_TASK_INFO",
					  "globalTaskId opId taskType srcRank dstRank ?size ?linkType");

	while (cursor_next(&row)) {
		int64_t call_id = cursor_integer(&row, CALL_ID);
		size_t call = id_numbers_find(&reader->call_ids, call_id);
		if (call == NOT_FOUND)
			continue;

		struct subtask task = {
			.bytes = cursor_integer(&row, SIZE),
			.local_rank = small_id(cursor_integer(&row, LOCAL_RANK)),
			.peer = small_id(cursor_integer(&row, PEER)),
			.transport = transport_of_link(cursor_integer(&row, LINK_TYPE)),
		};
		if (!classify_subtask(&task, cursor_string(&row, TYPE)))
			continue;

		int64_t id = cursor_integer(&row, ID);
		if (id_numbers_add_new(&reader->task_ids, id))
			VECTOR_PUSH(reader->subtasks, (struct listed_subtask){ .task = task, .call = call });
	}
}

/* Adds each run of a sub-task to its exchange. */
static void read_runs(struct exchange_reader *reader)
{
	enum { ID, START, END, DEVICE };
	struct cursor row = database_scan(&reader->database, "TASK", "globalTaskId startNs endNs ?deviceId");
	struct reading *reading = reader->database.reading;
	struct dictionary known_exchanges = { 0 };

	while (cursor_next(&row)) {
		int64_t id = cursor_integer(&row, ID);
		size_t number = id_numbers_find(&reader->task_ids, id);
		if (number == NOT_FOUND)
			continue;

		const struct listed_subtask *listed = &reader->subtasks.items[number];
		struct subtask task = listed->task;
		task.duration = time_between(cursor_integer(&row, START), cursor_integer(&row, END));
		if (task.duration == NONE)
			continue;

		struct parent_call call = reader->calls.items[listed->call];
		call.device = reading_device(reading, cursor_integer(&row, DEVICE));
		add_subtask(reading->records, &known_exchanges, &call, &task);
	}
	dictionary_free(&known_exchanges);
}

enum read_result read_db_exchanges(struct reading *reading)
{
	struct exchange_reader reader = { 0 };
	if (!database_open(&reader.database, reading))
		return READ_FAILED;

	read_calls(&reader);
	read_subtasks(&reader);
	if (reader.calls.count && reader.subtasks.count)
		read_runs(&reader);

	id_numbers_free(&reader.call_ids);
	free(reader.calls.items);
	id_numbers_free(&reader.task_ids);
	free(reader.subtasks.items);
	return database_close(&reader.database, exchanges_in(reading->records).count > 0);
}
