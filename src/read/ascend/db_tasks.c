/* Everything that the device's scheduler ran, from the profiler database. */
#include "read/readers.h"
#include "read/syntax/database.h"
#include "records/device.h"

/* The names of kernels, by their globalTaskId. Other tasks have none. */
struct task_names {
	struct id_numbers ids;
	VECTOR(const char *) texts;
};

static struct task_names read_names(struct database *database)
{
	enum { ID, NAME };
	struct cursor row = database_scan(database, "COMPUTE_TASK_INFO", "globalTaskId name");
	struct task_names names = { 0 };

	while (cursor_next(&row)) {
		int64_t id = cursor_integer(&row, ID);
		if (id_numbers_add_new(&names.ids, id))
			VECTOR_PUSH(names.texts, cursor_interned(&row, NAME));
	}
	return names;
}

static const char *find_name(struct task_names *names, int64_t id)
{
	size_t number = id_numbers_find(&names->ids, id);
	return number < names->texts.count ? names->texts.items[number] : NULL;
}

static void read_tasks(struct database *database, struct task_names *names)
{
	enum { START, END, GLOBAL_ID, TYPE, DEVICE, STREAM, ID };
	struct cursor row =
		database_scan(database, "TASK", "startNs endNs globalTaskId ?taskType ?deviceId ?streamId ?taskId");
	struct reading *reading = database->reading;

	while (cursor_next(&row)) {
		int64_t start = cursor_integer(&row, START);
		struct task task = {
			.name = find_name(names, cursor_integer(&row, GLOBAL_ID)),
			.type = cursor_interned(&row, TYPE),
			.device = reading_device(reading, cursor_integer(&row, DEVICE)),
			.stream = cursor_integer(&row, STREAM),
			.id = cursor_integer(&row, ID),
			.start = start,
			.duration = time_between(start, cursor_integer(&row, END)),
		};

		if (records_admit_time(reading->records, task.duration))
			VECTOR_PUSH(*writable_tasks(reading->records), task);
		else
			reading_note_line(reading, NONE,
					  _("TASK: the start or end is missing or impossible; row skipped"));
	}
}

enum read_result read_db_tasks(struct reading *reading)
{
	struct database database;
	if (!database_open(&database, reading))
		return READ_FAILED;

	struct task_names names = read_names(&database);
	read_tasks(&database, &names);

	id_numbers_free(&names.ids);
	free(names.texts.items);
	return database_close(&database, tasks_in(reading->records).count > 0);
}
