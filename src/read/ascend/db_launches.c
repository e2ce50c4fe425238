#include "read/ascend/db_launches.h"

int64_t thread_of(int64_t global_tid)
{
	return global_tid == NONE ? NONE : (uint32_t)global_tid;
}

/* Host calls by an id. */
struct moments {
	struct dictionary ids;
	VECTOR(struct moment) list;
};

static void remember(struct moments *moments, int64_t id, struct moment moment)
{
	if (id != NONE && moment.time != NONE && dictionary_add_new(&moments->ids, &id, sizeof(id)))
		VECTOR_PUSH(moments->list, moment);
}

static struct moment recall(const struct moments *moments, int64_t id)
{
	size_t number = dictionary_find(&moments->ids, &id, sizeof(id));
	return number < moments->list.count ? moments->list.items[number] : (struct moment){ NONE, NONE };
}

static void forget(struct moments *moments)
{
	dictionary_free(&moments->ids);
	free(moments->list.items);
}

/* `type` may be NONE for any. */
static struct moments read_calls(struct database *database, const char *table, int64_t type)
{
	struct moments calls = { 0 };
	for (struct cursor row = database_scan(database, table, "startNs ?globalTid ?connectionId ?type");
	     cursor_next(&row);)
		if (type == NONE || cursor_integer(&row, 3) == type)
			remember(&calls, cursor_integer(&row, 2),
				 (struct moment){ possible_instant(cursor_integer(&row, 0)),
						  thread_of(cursor_integer(&row, 1)) });
	return calls;
}

void read_db_launches(struct database *database, struct records *records)
{
	static const char *const task_tables[] = { "TASK", "COMMUNICATION_OP" };
	struct moments cann = read_calls(database, "CANN_API", NONE),
		       operators = read_calls(database, "PYTORCH_API", API_OPERATOR), framework = { 0 };
	for (struct cursor row = database_scan(database, "CONNECTION_IDS", "id connectionId"); cursor_next(&row);)
		remember(&framework, cursor_integer(&row, 1), recall(&operators, cursor_integer(&row, 0)));
	for (size_t i = 0; i < COUNT_OF(task_tables); i++)
		for (struct cursor row = database_scan(database, task_tables[i], "startNs ?connectionId");
		     cursor_next(&row);) {
			int64_t connection = cursor_integer(&row, 1);
			struct launch launch = { possible_instant(cursor_integer(&row, 0)),
						 recall(&framework, connection), recall(&cann, connection) };
			if (launch.task_start != NONE && launch_moment(&launch).time != NONE)
				VECTOR_PUSH(*writable_launches(records), launch);
		}
	launches_settle(records);
	forget(&cann);
	forget(&operators);
	forget(&framework);
}

struct step_marks read_db_step_marks(struct database *database)
{
	struct step_marks marks = { 0 };
	for (struct cursor row = database_scan(database, "STEP_TIME", "id startNs endNs"); cursor_next(&row);) {
		struct step_mark mark = { cursor_integer(&row, 0), cursor_integer(&row, 1), cursor_integer(&row, 2) };
		if (time_between(mark.start, mark.end) != NONE)
			VECTOR_PUSH(marks.list, mark);
	}
	return marks;
}
