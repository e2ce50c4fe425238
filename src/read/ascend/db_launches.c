#include "read/ascend/db_launches.h"

#define CALL_COLUMNS "startNs ?globalTid ?connectionId"

int64_t thread_of(int64_t global_tid)
{
	return global_tid == NONE ? NONE : (uint32_t)global_tid;
}

void host_calls_add(struct host_calls *calls, int64_t id, struct moment moment)
{
	if (id == NONE || moment.time == NONE)
		return;

	if (id_numbers_add_new(&calls->ids, id))
		VECTOR_PUSH(calls->moments, moment);
}

static struct moment host_calls_find(struct host_calls *calls, int64_t id)
{
	size_t number = id_numbers_find(&calls->ids, id);
	return number < calls->moments.count ? calls->moments.items[number] : UNKNOWN_MOMENT;
}

static void host_calls_free(struct host_calls *calls)
{
	id_numbers_free(&calls->ids);
	free(calls->moments.items);
}

struct moment moment_of_call(int64_t start, int64_t global_tid)
{
	return (struct moment){ .time = possible_instant(start), .thread = thread_of(global_tid) };
}

/* The cursor has CALL_COLUMNS. */
static struct host_calls read_calls(struct cursor row)
{
	enum { START, THREAD, CONNECTION };
	struct host_calls calls = { 0 };

	while (cursor_next(&row)) {
		struct moment moment = moment_of_call(cursor_integer(&row, START), cursor_integer(&row, THREAD));
		host_calls_add(&calls, cursor_integer(&row, CONNECTION), moment);
	}
	return calls;
}

/* Gives the operators by the connectionId of their tasks, which CONNECTION_IDS maps an operator's id to. */
static struct host_calls operators_by_task(struct database *database, struct host_calls *by_id)
{
	struct host_calls by_connection = { 0 };

	enum { ID, CONNECTION };
	struct cursor row = database_scan(database, "CONNECTION_IDS", "id connectionId");
	while (cursor_next(&row)) {
		struct moment moment = host_calls_find(by_id, cursor_integer(&row, ID));
		host_calls_add(&by_connection, cursor_integer(&row, CONNECTION), moment);
	}

	return by_connection;
}

static void link_tasks(struct database *database, const char *table, struct host_calls *framework,
		       struct host_calls *cann, struct records *records)
{
	enum { START, CONNECTION };
	struct cursor row = database_scan(database, table, "startNs ?connectionId");

	while (cursor_next(&row)) {
		int64_t connection = cursor_integer(&row, CONNECTION);
		struct launch launch = {
			.task_start = possible_instant(cursor_integer(&row, START)),
			.framework = host_calls_find(framework, connection),
			.cann = host_calls_find(cann, connection),
		};
		add_launch(records, &launch);
	}
}

void link_db_launches(struct database *database, struct launching_calls *calls, struct records *records)
{
	struct host_calls framework = operators_by_task(database, &calls->operators);

	link_tasks(database, "TASK", &framework, &calls->cann, records);
	link_tasks(database, "COMMUNICATION_OP", &framework, &calls->cann, records);
	launches_settle(records);

	host_calls_free(&calls->cann);
	host_calls_free(&calls->operators);
	host_calls_free(&framework);
}

void read_db_launches(struct database *database, struct records *records)
{
	struct launching_calls calls;
	calls.cann = read_calls(database_scan(database, "CANN_API", CALL_COLUMNS));
	calls.operators = read_calls(database_scan_where(database, "PYTORCH_API", CALL_COLUMNS, "type", API_OPERATOR));

	link_db_launches(database, &calls, records);
}

struct step_marks read_db_step_marks(struct database *database)
{
	enum { ID, START, END };
	struct cursor row = database_scan(database, "STEP_TIME", "id startNs endNs");
	struct step_marks marks = { 0 };

	while (cursor_next(&row)) {
		struct step_mark mark = {
			.id = cursor_integer(&row, ID),
			.start = cursor_integer(&row, START),
			.end = cursor_integer(&row, END),
		};
		if (time_between(mark.start, mark.end) != NONE)
			VECTOR_PUSH(marks.list, mark);
	}
	return marks;
}
