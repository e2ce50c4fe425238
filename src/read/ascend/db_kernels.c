/* Kernels and communication calls from the profiler database. */
#include "read/ascend/db_kernels.h"

#include <inttypes.h>
#include <string.h>

#include "read/ascend/db_launches.h"
#include "read/readers.h"
#include "read/shared/pipe_ratios.h"
#include "read/shared/signatures.h"

#define NO_CALL UINT32_MAX

/* The scans of TASK and COMMUNICATION_OP both start with these columns. */
#define TIME_COLUMNS "rowid startNs endNs "
enum { ROWID, START, END, TIME_COLUMN_COUNT };

/* What one globalTaskId stands for. A replayed graph runs it many times, and each run is a call. */
struct task_info {
	uint32_t signature;
	uint32_t first_call, last_call;
};

/* It numbers calls from the file's first. */
struct kernel_reader {
	struct database database;
	struct signatures signatures;
	size_t first; /* the number of this file's first call in the records */

	struct id_numbers task_ids;
	VECTOR(struct task_info) infos;
	VECTOR(uint32_t) next_calls; /* for each call from TASK, the next of the same task, or NO_CALL */

	/* A communication call that names no device shares a connectionId with its sub-tasks, which do. */
	struct id_numbers connections;
	VECTOR(int64_t) connection_devices;
};

static void read_infos(struct kernel_reader *reader, const char *table)
{
	enum { NAME, TYPE, CORE, SHAPES, DTYPES, OUTPUT_SHAPES, FORMATS, STATE, BLOCKS, MIX_BLOCKS, ID };
	static const char columns[] = "name ?opType ?taskType ?inputShapes ?inputDataTypes ?outputShapes ?inputFormats "
				      "?opState ?blockNum|blockDim|block_dim ?mixBlockNum|mixBlockDim globalTaskId";
	struct cursor row = database_scan(&reader->database, table, columns);

	while (cursor_next(&row)) {
		int64_t id = cursor_integer(&row, ID);
		if (!id_numbers_add_new(&reader->task_ids, id))
			continue;

		const char *texts[SIGNATURE_TEXT_COUNT] = {
			[SIGNATURE_NAME] = cursor_string(&row, NAME),
			[SIGNATURE_TYPE] = cursor_string(&row, TYPE),
			[SIGNATURE_CORE] = cursor_string(&row, CORE),
			[SIGNATURE_SHAPES] = cursor_string(&row, SHAPES),
			[SIGNATURE_DTYPES] = cursor_string(&row, DTYPES),
			[SIGNATURE_OUTPUT_SHAPES] = cursor_string(&row, OUTPUT_SHAPES),
			[SIGNATURE_FORMATS] = cursor_string(&row, FORMATS),
			[SIGNATURE_STATE] = cursor_string(&row, STATE),
			[SIGNATURE_BLOCKS] = cursor_text(&row, BLOCKS),
			[SIGNATURE_MIX_BLOCKS] = cursor_text(&row, MIX_BLOCKS),
		};

		struct task_info info = {
			.signature = signatures_add(&reader->signatures, texts),
			.first_call = NO_CALL,
		};
		VECTOR_PUSH(reader->infos, info);
	}
}

/* NULL unless the task is a kernel that does some work. */
static struct task_info *info_of(struct kernel_reader *reader, int64_t id)
{
	size_t number = id_numbers_find(&reader->task_ids, id);
	if (number >= reader->infos.count)
		return NULL;

	struct task_info *info = &reader->infos.items[number];
	return info->signature == NO_SIGNATURE ? NULL : info;
}

/* Starts a kernel from a row's TIME_COLUMNS. False, with a note, if they are impossible. */
static bool read_times(const struct cursor *row, const char *table, struct kernel *kernel)
{
	struct reading *reading = row->database->reading;
	int64_t rowid = cursor_integer(row, ROWID);
	int64_t start = cursor_integer(row, START);
	int64_t duration = time_between(start, cursor_integer(row, END));

	if (rowid < 0 || !records_admit_time(reading->records, duration)) {
		reading_note_line(reading, NONE,
				  _("%s, row %" PRId64 ": the start or end is missing or impossible; row skipped"),
				  table, rowid);
		return false;
	}

	*kernel = bare_kernel(reading, start, duration, rowid);
	return true;
}

/* Puts the next call at the end of its task's list. */
static void append_call(struct kernel_reader *reader, struct task_info *info)
{
	uint32_t call = (uint32_t)reader->next_calls.count;
	VECTOR_PUSH(reader->next_calls, NO_CALL);

	if (info->first_call == NO_CALL)
		info->first_call = call;
	else
		reader->next_calls.items[info->last_call] = call;
	info->last_call = call;
}

static void read_tasks(struct kernel_reader *reader)
{
	enum { ID = TIME_COLUMN_COUNT, DEVICE, STREAM, CONNECTION };
	struct cursor row =
		database_scan(&reader->database, "TASK", TIME_COLUMNS "globalTaskId ?deviceId ?streamId ?connectionId");
	struct reading *reading = reader->database.reading;
	kernels_vector *kernels = writable_kernels(reading->records);

	while (cursor_next(&row)) {
		int64_t device = reading_device(reading, cursor_integer(&row, DEVICE));
		struct task_info *info = info_of(reader, cursor_integer(&row, ID));
		if (!info) {
			int64_t connection = cursor_integer(&row, CONNECTION);
			if (id_numbers_add_new(&reader->connections, connection))
				VECTOR_PUSH(reader->connection_devices, device);
			continue;
		}

		struct kernel kernel;
		if (!read_times(&row, "TASK", &kernel))
			continue;

		kernel.signature = info->signature;
		kernel.device = small_id(device);
		kernel.stream = small_id(cursor_integer(&row, STREAM));
		append_call(reader, info);
		VECTOR_PUSH(*kernels, kernel);
	}
}

/* COUNTER_COUNT for a name that is NULL or of no use. */
static enum counter counter_named(const char *name)
{
	if (!name)
		return COUNTER_COUNT;

	for (enum counter counter = 0; counter < COUNTER_COUNT; counter++) {
		const char *const *spellings = counter_fields[counter].names;
		for (size_t i = 0; i < CSV_SPELLING_LIMIT && spellings[i]; i++)
			if (strcmp(name, spellings[i]) == 0)
				return counter;
	}
	return COUNTER_COUNT;
}

/* The counter that each id of a name stands for. */
struct counter_names {
	struct id_numbers ids;
	VECTOR(enum counter) counters;
};

static enum counter counter_at(struct counter_names *names, const struct cursor *row, int column)
{
	int64_t id = cursor_integer(row, column);
	if (id == NONE)
		return counter_named(cursor_text(row, column));

	size_t number = id_numbers_add(&names->ids, id);
	if (!names->counters.items || number == names->counters.count)
		VECTOR_PUSH(names->counters, counter_named(cursor_string(row, column)));
	return names->counters.items[number];
}

struct call_counters {
	int64_t values[COUNTER_COUNT];
};

/* For each counter of a task, the call that takes its next value. Replays and values are paired in order. */
struct waiting_calls {
	uint32_t calls[COUNTER_COUNT];
};

/* TASK_PMU_INFO has a row for each counter of each call. The cursor is on the first. */
static void gather_counters(struct kernel_reader *reader, struct cursor *row, struct call_counters *gathered)
{
	enum { ID, NAME, VALUE };

	struct waiting_calls *waiting = allocate(reader->infos.count, sizeof(*waiting));
	for (size_t task = 0; task < reader->infos.count; task++)
		for (size_t counter = 0; counter < COUNTER_COUNT; counter++)
			waiting[task].calls[counter] = reader->infos.items[task].first_call;

	struct counter_names names = { 0 };

	do {
		enum counter counter = counter_at(&names, row, NAME);
		if (counter == COUNTER_COUNT)
			continue;

		const struct task_info *info = info_of(reader, cursor_integer(row, ID));
		uint32_t *call = info ? &waiting[info - reader->infos.items].calls[counter] : NULL;
		if (!call || *call == NO_CALL)
			continue;

		/* Times are ns here, unlike those in CSV files. */
		int decimals = counter_is_time(counter) ? 0 : counter_decimals(counter);
		gathered[*call].values[counter] = cursor_fixed(row, VALUE, decimals);
		*call = reader->next_calls.items[*call];
	} while (cursor_next(row));

	id_numbers_free(&names.ids);
	free(names.counters.items);
	free(waiting);
}

static void read_counters(struct kernel_reader *reader)
{
	struct cursor row = database_scan(&reader->database, "TASK_PMU_INFO", "globalTaskId name value");
	if (!cursor_next(&row))
		return;

	size_t count = reader->next_calls.count;
	struct call_counters *gathered = allocate(count, sizeof(*gathered));
	for (size_t call = 0; call < count; call++)
		for (size_t counter = 0; counter < COUNTER_COUNT; counter++)
			gathered[call].values[counter] = NONE;
	gather_counters(reader, &row, gathered);

	struct reading *reading = reader->database.reading;
	struct kernel *kernels = kernels_in(reading->records).items;
	size_t impossible = 0;
	for (size_t call = 0; call < count; call++)
		if (!counters_apply(reading->records, &kernels[reader->first + call], gathered[call].values))
			impossible++;
	free(gathered);

	if (impossible)
		reading_note(reading, SEVERITY_WARNING,
			     _("TASK_PMU_INFO: impossible hardware counters in %zu calls, which are left out of the "
			       "pipe ratios"),
			     impossible);
}

/* For a communication call that names none: the device of its sub-tasks, or else that of the first kernel. */
static int64_t implied_device(struct kernel_reader *reader, int64_t connection)
{
	size_t number = id_numbers_find(&reader->connections, connection);
	if (number < reader->connection_devices.count)
		return reader->connection_devices.items[number];
	if (!reader->next_calls.count)
		return NONE;

	const kernels_vector *kernels = writable_kernels(reader->database.reading->records);
	return wide_id(kernels->items[reader->first].device);
}

static void read_collectives(struct kernel_reader *reader)
{
	enum { NAME = TIME_COLUMN_COUNT, TYPE, DEVICE, CONNECTION };
	struct cursor row = database_scan(&reader->database, "COMMUNICATION_OP",
					  TIME_COLUMNS "opName ?opType ?deviceId ?connectionId");
	struct reading *reading = reader->database.reading;

	while (cursor_next(&row)) {
		struct kernel kernel;
		if (!read_times(&row, "COMMUNICATION_OP", &kernel))
			continue;

		int64_t device = cursor_integer(&row, DEVICE);
		if (device == NONE)
			device = implied_device(reader, cursor_integer(&row, CONNECTION));
		kernel.device = small_id(reading_device(reading, device));

		const char *texts[SIGNATURE_TEXT_COUNT] = {
			[SIGNATURE_NAME] = cursor_string(&row, NAME),
			[SIGNATURE_TYPE] = cursor_string(&row, TYPE),
			[SIGNATURE_CORE] = "COMMUNICATION",
		};
		kernel.signature = signatures_add(&reader->signatures, texts);
		kernel.place = place_of_collective(kernel.place);
		VECTOR_PUSH(*writable_kernels(reading->records), kernel);
	}
}

static void read_steps_of_calls(struct kernel_reader *reader)
{
	struct step_marks marks = read_db_step_marks(&reader->database);
	struct records *launches = records_new();
	if (marks.list.count)
		read_db_launches(&reader->database, launches);

	assign_steps(reader->database.reading->records, reader->first, launches, &marks);
	records_release(launches);
}

static void free_reader(struct kernel_reader *reader)
{
	signatures_free(&reader->signatures);
	id_numbers_free(&reader->task_ids);
	free(reader->infos.items);
	free(reader->next_calls.items);
	id_numbers_free(&reader->connections);
	free(reader->connection_devices.items);
}

enum read_result read_db_kernels(struct reading *reading)
{
	kernels_vector *kernels = writable_kernels(reading->records);
	struct kernel_reader reader = { .signatures.reading = reading, .first = kernels->count };
	if (!database_open(&reader.database, reading))
		return READ_FAILED;

	read_infos(&reader, "COMMUNICATION_SCHEDULE_TASK_INFO");
	read_infos(&reader, "COMPUTE_TASK_INFO");
	read_tasks(&reader);
	read_counters(&reader);
	read_collectives(&reader);
	read_steps_of_calls(&reader);
	free_reader(&reader);

	if (reader.database.failed)
		kernels->count = reader.first;
	return database_close(&reader.database, kernels->count > reader.first);
}

bool looks_like_profiler_db(struct reading *reading)
{
	return database_file_has(reading, "STRING_IDS");
}
