/* Each sub-task of the communication calls with its times, from a trace or the profiler database. */
#include "read/ascend/trace_parts.h"
#include "read/readers.h"
#include "read/syntax/database.h"
#include "records/communication.h"
#include "records/kernels.h"

static int32_t peer_of(int64_t local_rank, int64_t other_rank)
{
	return other_rank == local_rank ? NO_ID : small_id(other_rank);
}

/* False if its times are impossible. */
static bool add_run(struct records *records, struct subtask_run run)
{
	if (possible_instant(run.start) == NONE || run.duration < 0 || run.duration >= CAPTURE_TIME_LIMIT)
		return false;

	VECTOR_PUSH(*writable_subtask_runs(records), run);
	return true;
}

struct trace_runs {
	struct lanes lanes;
	VECTOR(uint32_t) run_lanes; /* a lane's device is known only at the end of the trace */
};

static bool take_event(void *context, const struct trace_event *event)
{
	struct trace_runs *reader = context;
	struct reading *reading = reader->lanes.reading;
	if (lanes_take(&reader->lanes, event) || event->phase != EVENT_SLICE || *event->category)
		return true;

	const char *type = trace_argument(event, "task type");
	if (!type)
		return true;

	struct subtask_run run = {
		.type = intern(reading->pool, type),
		.start = event->start,
		.duration = event->duration,
		.peer = peer_of(trace_fixed(event, "src rank", 0), trace_fixed(event, "dst rank", 0)),
	};
	if (add_run(reading->records, run))
		VECTOR_PUSH(reader->run_lanes, lane_of_event(&reader->lanes, event));
	return true;
}

enum read_result read_trace_subtasks(struct reading *reading)
{
	struct trace_runs reader = { .lanes.reading = reading };
	enum read_result scanned = trace_scan(reading, 0, take_event, &reader);

	subtask_runs_vector *runs = writable_subtask_runs(reading->records);
	size_t count = reader.run_lanes.count;
	for (size_t i = 0; i < count; i++)
		runs->items[runs->count - count + i].device =
			small_id(lane_device(&reader.lanes, reader.run_lanes.items[i]));

	lanes_free(&reader.lanes);
	free(reader.run_lanes.items);
	return trace_result(scanned, count > 0);
}

/* All of each sub-task but its times and device, by its globalTaskId. */
struct listed_subtasks {
	struct id_numbers task_ids;
	VECTOR(struct subtask_run) list;
};

static void list_subtasks(struct database *database, struct listed_subtasks *listed)
{
	enum { ID, TYPE, LOCAL_RANK, PEER };
	struct cursor row =
		database_scan(database, "COMMUNICATION_TASK_INFO", "globalTaskId taskType ?srcRank ?dstRank");

	while (cursor_next(&row)) {
		const char *type = cursor_string(&row, TYPE);
		if (!type || !id_numbers_add_new(&listed->task_ids, cursor_integer(&row, ID)))
			continue;

		struct subtask_run run = {
			.type = intern(database->reading->pool, type),
			.peer = peer_of(cursor_integer(&row, LOCAL_RANK), cursor_integer(&row, PEER)),
		};
		VECTOR_PUSH(listed->list, run);
	}
}

static void read_runs(struct database *database, struct listed_subtasks *listed)
{
	enum { ID, START, END, DEVICE };
	struct cursor row = database_scan(database, "TASK", "globalTaskId startNs endNs ?deviceId");

	while (cursor_next(&row)) {
		size_t number = id_numbers_find(&listed->task_ids, cursor_integer(&row, ID));
		if (number == NOT_FOUND)
			continue;

		struct subtask_run run = listed->list.items[number];
		run.start = cursor_integer(&row, START);
		run.duration = time_between(run.start, cursor_integer(&row, END));
		run.device = small_id(reading_device(database->reading, cursor_integer(&row, DEVICE)));
		add_run(database->reading->records, run);
	}
}

enum read_result read_db_subtasks(struct reading *reading)
{
	struct database database;
	if (!database_open(&database, reading))
		return READ_FAILED;

	struct listed_subtasks listed = { 0 };
	list_subtasks(&database, &listed);
	if (listed.list.count)
		read_runs(&database, &listed);

	id_numbers_free(&listed.task_ids);
	free(listed.list.items);
	return database_close(&database, subtask_runs_in(reading->records).count > 0);
}
