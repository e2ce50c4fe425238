/* Reads every column of one call again from the profiler database. */
#include "base/text.h"
#include "read/ascend/db_kernels.h"
#include "read/readers.h"
#include "read/syntax/database.h"

/* These columns hold ids in STRING_IDS. */
static const char string_columns[] = "name opName taskType opType inputFormats inputDataTypes inputShapes "
				     "outputFormats outputDataTypes outputShapes attrInfo opState hf32Eligible "
				     "groupName algType";

static const char *column_name(const struct cursor *row, int column)
{
	return allocated((char *)sqlite3_column_name(row->statement, column));
}

/* NONE if there is no such row or column. */
static int64_t integer_in_row(struct database *database, const char *table, int64_t rowid, const char *column)
{
	struct cursor row = database_find(database, table, "rowid", rowid);
	if (!cursor_next(&row))
		return NONE;

	int64_t value = NONE;
	for (int i = 0; i < sqlite3_column_count(row.statement); i++)
		if (text_equal(column_name(&row, i), column))
			value = cursor_integer(&row, i);

	cursor_close(&row);
	return value;
}

/* Gives the columns of the cursor's first row, if it has one, and closes it. */
static void give_row(struct cursor row, field_sink *sink, void *context)
{
	if (!cursor_next(&row))
		return;

	for (int i = 0; i < sqlite3_column_count(row.statement); i++) {
		const char *name = column_name(&row, i);
		const char *value = list_has(string_columns, name) ? cursor_string(&row, i) : cursor_text(&row, i);
		sink(context, name, value);
	}
	cursor_close(&row);
}

/* Which run of a replayed task the row of TASK is, counting from 1. */
static size_t run_number(struct database *database, int64_t task_id, int64_t rowid)
{
	enum { ROWID, ID };
	struct cursor row = database_scan(database, "TASK", "rowid globalTaskId");
	size_t number = 1;

	while (cursor_next(&row))
		if (cursor_integer(&row, ID) == task_id && cursor_integer(&row, ROWID) < rowid)
			number++;
	return number;
}

/* Gives the counters of one run of a task. A new run starts wherever the task's first counter comes again. */
static void give_counters(struct database *database, int64_t task_id, size_t wanted_run, field_sink *sink,
			  void *context)
{
	enum { ID, NAME, VALUE };
	struct cursor row = database_scan(database, "TASK_PMU_INFO", "globalTaskId name value");
	const char *first_name = NULL;
	size_t run = 0;

	while (cursor_next(&row)) {
		const char *name = cursor_integer(&row, ID) == task_id ? cursor_string(&row, NAME) : NULL;
		if (!name)
			continue;

		if (!first_name)
			first_name = name;
		if (name == first_name)
			run++;
		if (run == wanted_run)
			sink(context, name, cursor_text(&row, VALUE));
	}
}

/* False if the row no longer holds the call. */
static bool give_task(struct database *database, const struct kernel *kernel, field_sink *sink, void *context)
{
	int64_t rowid = kernel->place;
	if (integer_in_row(database, "TASK", rowid, "startNs") != kernel->start)
		return false;

	int64_t task_id = integer_in_row(database, "TASK", rowid, "globalTaskId");
	give_row(database_find(database, "COMPUTE_TASK_INFO", "globalTaskId", task_id), sink, context);
	give_call_times(kernel, sink, context);
	give_row(database_find(database, "TASK", "rowid", rowid), sink, context);
	give_counters(database, task_id, run_number(database, task_id, rowid), sink, context);
	return true;
}

/* False if the row no longer holds the call. */
static bool give_collective(struct database *database, const struct kernel *kernel, field_sink *sink, void *context)
{
	int64_t rowid = rowid_of_collective(kernel->place);
	if (integer_in_row(database, "COMMUNICATION_OP", rowid, "startNs") != kernel->start)
		return false;

	give_call_times(kernel, sink, context);
	give_row(database_find(database, "COMMUNICATION_OP", "rowid", rowid), sink, context);
	return true;
}

bool reread_db_kernel(struct reading *reading, const struct kernel *kernel, field_sink *sink, void *context)
{
	struct database database;
	if (!database_open(&database, reading))
		return false;

	bool same;
	if (kernel->place >= 0)
		same = give_task(&database, kernel, sink, context);
	else
		same = give_collective(&database, kernel, sink, context);
	return database_close(&database, same) == READ_DONE;
}
