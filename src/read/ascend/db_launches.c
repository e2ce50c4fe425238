#include "read/ascend/db_launches.h"

/* When and where host calls were made, by an id. */
struct host_calls {
	struct dictionary ids;
	VECTOR(struct moment) moments;
};

int64_t thread_of(int64_t global_tid)
{
	return global_tid == NONE ? NONE : (uint32_t)global_tid;
}

/* The first call with an id keeps it. */
static void host_calls_add(struct host_calls *calls, int64_t id, struct moment moment)
{
	if (id == NONE || moment.time == NONE)
		return;

	if (dictionary_add_new(&calls->ids, &id, sizeof(id)))
		VECTOR_PUSH(calls->moments, moment);
}

static struct moment host_calls_find(const struct host_calls *calls, int64_t id)
{
	size_t number = dictionary_find(&calls->ids, &id, sizeof(id));
	return number < calls->moments.count ? calls->moments.items[number] : UNKNOWN_MOMENT;
}

static void host_calls_free(struct host_calls *calls)
{
	dictionary_free(&calls->ids);
	free(calls->moments.items);
}

/* Gives a table's calls by their connectionId. `type` may be NONE for any. */
static struct host_calls read_calls(struct database *database, const char *table, int64_t type)
{
	enum { START, THREAD, CONNECTION, TYPE };
	struct cursor row = database_scan(database, table, "startNs ?globalTid ?connectionId ?type");
	struct host_calls calls = { 0 };

	while (cursor_next(&row)) {
		if (type != NONE && cursor_integer(&row, TYPE) != type)
			continue;

		struct moment moment = {
			.time = possible_instant(cursor_integer(&row, START)),
			.thread = thread_of(cursor_integer(&row, THREAD)),
		};
		host_calls_add(&calls, cursor_integer(&row, CONNECTION), moment);
	}
	return calls;
}

/* Gives the operators by the connectionId of their tasks, which CONNECTION_IDS maps an operator's id to. */
static struct host_calls read_operators(struct database *database)
{
	struct host_calls by_id = read_calls(database, "PYTORCH_API", API_OPERATOR);
	struct host_calls by_connection = { 0 };

	enum { ID, CONNECTION };
	struct cursor row = database_scan(database, "CONNECTION_IDS", "id connectionId");
	while (cursor_next(&row)) {
		struct moment moment = host_calls_find(&by_id, cursor_integer(&row, ID));
		host_calls_add(&by_connection, cursor_integer(&row, CONNECTION), moment);
	}

	host_calls_free(&by_id);
	return by_connection;
}

static void link_tasks(struct database *database, const char *table, const struct host_calls *framework,
		       const struct host_calls *cann, struct records *records)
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

void read_db_launches(struct database *database, struct records *records)
{
	struct host_calls cann = read_calls(database, "CANN_API", NONE);
	struct host_calls framework = read_operators(database);

	link_tasks(database, "TASK", &framework, &cann, records);
	link_tasks(database, "COMMUNICATION_OP", &framework, &cann, records);
	launches_settle(records);

	host_calls_free(&cann);
	host_calls_free(&framework);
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
