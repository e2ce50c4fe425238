/* Kernels and communication calls from the profiler database. A call's place is its rowid, negated for communication.
 */
#include <inttypes.h>
#include <string.h>

#include "base/text.h"
#include "read/ascend/db_launches.h"
#include "read/readers.h"
#include "read/shared/pipe_ratios.h"
#include "read/shared/signatures.h"

#define NO_CALL UINT32_MAX

/* What one globalTaskId stands for. A replayed graph runs it many times. */
struct task_info {
	uint32_t signature;
	uint32_t first_call, last_call;
};

struct pass {
	struct database database;
	struct signatures signatures;
	size_t first; /* this file's first call in the records; calls below are numbered from it */
	struct dictionary task_ids;
	VECTOR(struct task_info) infos;
	VECTOR(uint32_t) next_calls; /* of the same task */
	struct dictionary connections;
	VECTOR(int64_t) connection_devices;
};

static void read_infos(struct pass *pass, const char *table)
{
	/* In the order of enum signature_text. */
	static const char columns[] =
		"name ?opType ?taskType ?inputShapes ?inputDataTypes ?outputShapes ?inputFormats ?opState "
		"?blockNum|blockDim|block_dim ?mixBlockNum|mixBlockDim globalTaskId";
	for (struct cursor row = database_scan(&pass->database, table, columns); cursor_next(&row);) {
		int64_t id = cursor_integer(&row, SIGNATURE_TEXT_COUNT);
		if (!dictionary_add_new(&pass->task_ids, &id, sizeof(id)))
			continue;
		const char *texts[SIGNATURE_TEXT_COUNT];
		for (int i = 0; i < SIGNATURE_TEXT_COUNT; i++)
			texts[i] = i >= SIGNATURE_BLOCKS ? cursor_text(&row, i) : cursor_string(&row, i);
		VECTOR_PUSH(pass->infos, (struct task_info){ signatures_add(&pass->signatures, texts), NO_CALL });
	}
}

static struct task_info *info_of(const struct pass *pass, int64_t id)
{
	size_t number = dictionary_find(&pass->task_ids, &id, sizeof(id));
	return number < pass->infos.count && pass->infos.items[number].signature != NO_SIGNATURE ?
		       &pass->infos.items[number] :
		       NULL;
}

/* From a row that starts with rowid, startNs and endNs. */
static bool take_times(struct pass *pass, const struct cursor *row, const char *table, struct kernel *kernel)
{
	struct reading *reading = pass->database.reading;
	int64_t start = cursor_integer(row, 1);
	*kernel = bare_kernel(reading, start, time_between(start, cursor_integer(row, 2)), cursor_integer(row, 0));
	if (kernel->place >= 0 && records_admit_time(reading->records, kernel->duration))
		return true;
	reading_note_line(reading, NONE,
			  _("%s, row %" PRId64 ": the start or end is missing or impossible; row skipped"), table,
			  kernel->place);
	return false;
}

static void read_tasks(struct pass *pass)
{
	enum { ID = 3, DEVICE, STREAM, CONNECTION };
	struct reading *reading = pass->database.reading;
	for (struct cursor row = database_scan(&pass->database, "TASK",
					       "rowid startNs endNs globalTaskId ?deviceId ?streamId ?connectionId");
	     cursor_next(&row);) {
		struct task_info *info = info_of(pass, cursor_integer(&row, ID));
		int64_t device = reading_device(reading, cursor_integer(&row, DEVICE)),
			connection = cursor_integer(&row, CONNECTION);
		struct kernel kernel;
		if (!info && dictionary_add_new(&pass->connections, &connection, sizeof(connection)))
			VECTOR_PUSH(pass->connection_devices, device);
		if (!info || !take_times(pass, &row, "TASK", &kernel))
			continue;
		kernel.signature = info->signature;
		kernel.device = small_id(device);
		kernel.stream = small_id(cursor_integer(&row, STREAM));
		uint32_t call = (uint32_t)pass->next_calls.count;
		VECTOR_PUSH(pass->next_calls, NO_CALL);
		*(info->first_call == NO_CALL ? &info->first_call : &pass->next_calls.items[info->last_call]) = call;
		info->last_call = call;
		VECTOR_PUSH(*writable_kernels(reading->records), kernel);
	}
}

static size_t counter_named(const char *name)
{
	for (size_t counter = 0; name && counter < COUNTER_COUNT; counter++)
		for (size_t i = 0; i < CSV_SPELLING_LIMIT && counter_fields[counter].names[i]; i++)
			if (strcmp(name, counter_fields[counter].names[i]) == 0)
				return counter;
	return COUNTER_COUNT;
}

/* A call's counters as they arrive, a row each. */
struct gathered {
	int64_t values[COUNTER_COUNT];
};

static void gather_counters(struct pass *pass, struct cursor *row, struct gathered *gathered)
{
	/* For each task and counter, the call that takes its next value: replays are paired in order. */
	uint32_t *takers = allocate(pass->infos.count, COUNTER_COUNT * sizeof(*takers));
	for (size_t i = 0; i < pass->infos.count * COUNTER_COUNT; i++)
		takers[i] = pass->infos.items[i / COUNTER_COUNT].first_call;
	struct dictionary names = { 0 };
	VECTOR(size_t) counters = { 0 };
	do {
		const char *name = cursor_string(row, 1);
		size_t number = NUMBER_FOR(&names, &name, sizeof(name), counters, counter_named(name));
		size_t counter = counters.items[number];
		const struct task_info *info = counter < COUNTER_COUNT ? info_of(pass, cursor_integer(row, 0)) : NULL;
		uint32_t *taker = info ? &takers[(size_t)(info - pass->infos.items) * COUNTER_COUNT + counter] : NULL;
		if (!taker || *taker == NO_CALL)
			continue;
		/* Times are ns here. */
		int decimals = counter_decimals((enum counter)counter);
		gathered[*taker].values[counter] = cursor_fixed(row, 2, decimals == 3 ? 0 : decimals);
		*taker = pass->next_calls.items[*taker];
	} while (cursor_next(row));
	dictionary_free(&names);
	free(counters.items);
	free(takers);
}

static void read_counters(struct pass *pass)
{
	struct reading *reading = pass->database.reading;
	struct cursor row = database_scan(&pass->database, "TASK_PMU_INFO", "globalTaskId name value");
	size_t count = pass->next_calls.count, impossible = 0;
	if (!cursor_next(&row))
		return;
	struct gathered *gathered = allocate(count, sizeof(*gathered));
	for (size_t i = 0; i < count * COUNTER_COUNT; i++)
		gathered[i / COUNTER_COUNT].values[i % COUNTER_COUNT] = NONE;
	gather_counters(pass, &row, gathered);
	for (size_t i = 0; i < count; i++)
		impossible += !counters_apply(reading->records, &kernels_in(reading->records).items[pass->first + i],
					      gathered[i].values);
	if (impossible)
		reading_note(reading, SEVERITY_WARNING,
			     _("TASK_PMU_INFO: impossible hardware counters in %zu calls, which are left out of the "
			       "pipe ratios"),
			     impossible);
	free(gathered);
}

static void read_collectives(struct pass *pass)
{
	enum { NAME = 3, TYPE, DEVICE, CONNECTION };
	struct records *records = pass->database.reading->records;
	for (struct cursor row = database_scan(&pass->database, "COMMUNICATION_OP",
					       "rowid startNs endNs opName ?opType ?deviceId ?connectionId");
	     cursor_next(&row);) {
		struct kernel kernel;
		if (!take_times(pass, &row, "COMMUNICATION_OP", &kernel))
			continue;
		const char *texts[SIGNATURE_TEXT_COUNT] = { cursor_string(&row, NAME), cursor_string(&row, TYPE),
							    "COMMUNICATION" };
		int64_t device = cursor_integer(&row, DEVICE), connection = cursor_integer(&row, CONNECTION);
		size_t known = dictionary_find(&pass->connections, &connection, sizeof(connection));
		if (device == NONE && known < pass->connection_devices.count)
			device = pass->connection_devices.items[known];
		else if (device == NONE && pass->next_calls.count)
			device = wide_id(kernels_in(records).items[pass->first].device);
		kernel.device = small_id(reading_device(pass->database.reading, device));
		kernel.signature = signatures_add(&pass->signatures, texts);
		kernel.place = -1 - kernel.place;
		VECTOR_PUSH(*writable_kernels(records), kernel);
	}
}

enum read_result read_db_kernels(struct reading *reading)
{
	struct records *records = reading->records;
	struct pass pass = { .signatures = { reading }, .first = kernels_in(records).count };
	if (!database_open(&pass.database, reading))
		return READ_FAILED;
	read_infos(&pass, "COMMUNICATION_SCHEDULE_TASK_INFO");
	read_infos(&pass, "COMPUTE_TASK_INFO");
	read_tasks(&pass);
	read_counters(&pass);
	read_collectives(&pass);
	struct step_marks marks = read_db_step_marks(&pass.database);
	struct records *links = records_new();
	if (marks.list.count)
		read_db_launches(&pass.database, links);
	assign_steps(records, pass.first, links, &marks);
	records_release(links);
	signatures_free(&pass.signatures);
	dictionary_free(&pass.task_ids);
	dictionary_free(&pass.connections);
	free(pass.infos.items);
	free(pass.next_calls.items);
	free(pass.connection_devices.items);
	if (pass.database.failed)
		writable_kernels(records)->count = pass.first;
	return database_close(&pass.database, kernels_in(records).count > pass.first);
}

/* Returns the integer in the column `wanted`, or NONE if there is no such row. */
static int64_t give_row(struct cursor row, const char *wanted, field_sink *sink, void *context)
{
	static const char string_columns[] =
		"name opName taskType opType inputFormats inputDataTypes inputShapes outputFormats "
		"outputDataTypes outputShapes attrInfo opState hf32Eligible groupName algType";
	int64_t found = NONE;
	for (int i = 0, count = cursor_next(&row) ? sqlite3_column_count(row.statement) : 0; i < count; i++) {
		const char *name = allocated((char *)sqlite3_column_name(row.statement, i));
		found = text_equal(name, wanted) ? cursor_integer(&row, i) : found;
		if (sink)
			sink(context, name,
			     list_has(string_columns, name) ? cursor_string(&row, i) : cursor_text(&row, i));
	}
	cursor_close(&row);
	return found;
}

/* Those of the call's own run of a replayed task. */
static void give_counters(struct database *database, int64_t id, int64_t rowid, field_sink *sink, void *context)
{
	size_t earlier_runs = 0, runs = 0;
	const char *first_name = NULL;
	for (struct cursor row = database_scan(database, "TASK", "rowid globalTaskId"); cursor_next(&row);)
		earlier_runs += cursor_integer(&row, 1) == id && cursor_integer(&row, 0) < rowid;
	for (struct cursor row = database_scan(database, "TASK_PMU_INFO", "globalTaskId name value");
	     cursor_next(&row);) {
		const char *name = cursor_integer(&row, 0) == id ? cursor_string(&row, 1) : NULL;
		first_name = first_name ? first_name : name;
		runs += name && name == first_name;
		if (name && runs == earlier_runs + 1)
			sink(context, name, cursor_text(&row, 2));
	}
}

bool reread_db_kernel(struct reading *reading, const struct kernel *kernel, field_sink *sink, void *context)
{
	struct database database;
	if (!database_open(&database, reading))
		return false;
	bool computes = kernel->place >= 0;
	const char *table = computes ? "TASK" : "COMMUNICATION_OP";
	int64_t rowid = computes ? kernel->place : -1 - kernel->place;
	bool same = give_row(database_find(&database, table, "rowid", rowid), "startNs", NULL, NULL) == kernel->start;
	if (same) {
		int64_t id = computes ? give_row(database_find(&database, table, "rowid", rowid), "globalTaskId", NULL,
						 NULL) :
					NONE;
		if (computes)
			give_row(database_find(&database, "COMPUTE_TASK_INFO", "globalTaskId", id), NULL, sink,
				 context);
		give_call_times(kernel, sink, context);
		give_row(database_find(&database, table, "rowid", rowid), NULL, sink, context);
		if (computes)
			give_counters(&database, id, rowid, sink, context);
	}
	return database_close(&database, same) == READ_DONE;
}

bool looks_like_profiler_db(struct reading *reading)
{
	return database_file_has(reading, "STRING_IDS");
}
