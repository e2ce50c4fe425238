/* The SQLite export of Nsight Systems. Only the tables named here are read: others hold the process's environment. */
#include <string.h>

#include "base/text.h"
#include "read/gpu/gpu.h"
#include "read/readers.h"
#include "read/shared/spans.h"
#include "read/shared/trace_launches.h"
#include "read/syntax/database.h"
#include "records/device.h"
#include "records/streams.h"

static const char kernel_table[] = "CUPTI_ACTIVITY_KIND_KERNEL";

/* A global id has the process in bits 24 to 47, and the thread below. */
enum { ID_BITS = 24, ID_MASK = (1 << ID_BITS) - 1 };

static int64_t process_in(int64_t global_id)
{
	return (global_id >> ID_BITS) & ID_MASK;
}

static uint32_t thread_in(int64_t global_id)
{
	return (uint32_t)(global_id & ID_MASK);
}

/* Correlation ids repeat across processes, so this joins the process to the id. */
static int64_t correlation_of(int64_t global_id, int64_t id)
{
	if (id == NONE)
		return NONE;
	return process_in(global_id) << 32 | (uint32_t)id;
}

/* Spans are added only if `spans` is given. */
static void read_runtime_calls(struct database *database, struct trace_links *links, struct records *spans)
{
	enum { START, END, GLOBAL_ID, NAME, CORRELATION };
	struct cursor row =
		database_scan(database, "CUPTI_ACTIVITY_KIND_RUNTIME", "start end globalTid nameId ?correlationId");
	int64_t last_process = NONE;

	while (cursor_next(&row)) {
		int64_t global_id = cursor_integer(&row, GLOBAL_ID);
		int64_t start = possible_instant(cursor_integer(&row, START));
		struct moment call = { .time = start, .thread = thread_in(global_id) };
		int64_t correlation = correlation_of(global_id, cursor_integer(&row, CORRELATION));
		trace_links_add_call(links, correlation, call);
		if (!spans)
			continue;

		if (last_process != NONE && last_process != process_in(global_id))
			spans->several_processes = true;
		last_process = process_in(global_id);

		struct span span = {
			.name = gpu_api_name(database->reading->pool, cursor_string(&row, NAME)),
			.start = start,
			.end = cursor_integer(&row, END),
			.thread = thread_in(global_id),
			.level = LEVEL_RUNTIME,
			.connection = trace_links_connection(links, correlation),
		};
		add_span(spans, span);
	}
}

/* PyTorch numbers each call, as in "aten::add, seq = 5, op_id = 7". This drops the numbers. */
static const char *operator_name(struct text_pool *pool, const char *range)
{
	const char *comma = strstr(range, ", ");
	if (comma && strstr(range, " = "))
		return intern_bytes(pool, range, (size_t)(comma - range));
	return intern(pool, range);
}

/* Spans are added only if `spans` is given. */
static void read_nvtx_ranges(struct database *database, struct trace_links *links, struct records *spans)
{
	enum { PUSH_POP_RANGE = 59 };
	enum { START, END, GLOBAL_ID, TEXT_ID, EVENT_TYPE, TEXT };
	struct cursor row = database_scan(database, "NVTX_EVENTS", "start end globalTid ?textId eventType ?text");

	while (cursor_next(&row)) {
		const char *name = cursor_text(&row, TEXT);
		if (!name)
			name = cursor_string(&row, TEXT_ID);
		int64_t start = cursor_integer(&row, START);
		int64_t end = cursor_integer(&row, END);
		if (!name || cursor_integer(&row, EVENT_TYPE) != PUSH_POP_RANGE || time_between(start, end) == NONE)
			continue;

		trace_links_add_mark(links, name, start, end);
		if (!spans)
			continue;

		struct span span = {
			.name = operator_name(database->reading->pool, name),
			.start = start,
			.end = end,
			.thread = thread_in(cursor_integer(&row, GLOBAL_ID)),
			.level = LEVEL_OPERATOR,
			.connection = NO_CONNECTION,
		};
		add_span(spans, span);
	}
}

/* Kernels are added only if `signatures` is given. */
static void read_kernels(struct database *database, struct trace_links *links, struct signatures *signatures)
{
	enum { ROWID, START, END, NAME, DEVICE, STREAM, GLOBAL_ID, CORRELATION };
	struct cursor row = database_scan(database, kernel_table,
					  "rowid start end demangledName|shortName "
					  "?deviceId ?streamId ?globalPid ?correlationId");

	while (cursor_next(&row)) {
		int64_t start = possible_instant(cursor_integer(&row, START));
		int64_t global_id = cursor_integer(&row, GLOBAL_ID);
		if (start != NONE)
			trace_links_add_task(links, correlation_of(global_id, cursor_integer(&row, CORRELATION)),
					     start);
		if (!signatures)
			continue;

		int64_t duration = time_between(start, cursor_integer(&row, END));
		struct kernel kernel = bare_kernel(database->reading, start, duration, cursor_integer(&row, ROWID));
		kernel.device = small_id(cursor_integer(&row, DEVICE));
		kernel.stream = small_id(cursor_integer(&row, STREAM));
		gpu_add_kernel(signatures, cursor_string(&row, NAME), kernel);
	}
}

static void read_copies(struct database *database)
{
	enum { START, END, DEVICE, STREAM };
	struct cursor row = database_scan(database, "CUPTI_ACTIVITY_KIND_MEMCPY", "start end ?deviceId ?streamId");

	while (cursor_next(&row)) {
		int64_t start = cursor_integer(&row, START);
		struct task copy = {
			.type = intern(database->reading->pool, "MEMCPY"),
			.stream = cursor_integer(&row, STREAM),
			.id = NONE,
			.device = cursor_integer(&row, DEVICE),
			.start = start,
			.duration = time_between(start, cursor_integer(&row, END)),
		};
		if (copy.duration != NONE)
			VECTOR_PUSH(*writable_tasks(database->reading->records), copy);
	}
}

static void read_stream_tasks(struct database *database, struct trace_links *links, const char *table,
			      enum stream_task_kind kind)
{
	enum { START, END, DEVICE, STREAM, GLOBAL_ID, CORRELATION };
	struct cursor row = database_scan(database, table, "?start ?end ?deviceId ?streamId ?globalPid ?correlationId");

	while (cursor_next(&row)) {
		int64_t start = cursor_integer(&row, START);
		int64_t correlation =
			correlation_of(cursor_integer(&row, GLOBAL_ID), cursor_integer(&row, CORRELATION));
		struct stream_task task = {
			.start = start,
			.duration = time_between(start, cursor_integer(&row, END)),
			.connection = trace_links_connection(links, correlation),
			.device = small_id(cursor_integer(&row, DEVICE)),
			.stream = small_id(cursor_integer(&row, STREAM)),
			.kind = kind,
		};
		add_stream_task(database->reading->records, task);
	}
}

enum read_result read_nsight_kernels(struct reading *reading)
{
	struct database database;
	if (!database_open(&database, reading))
		return READ_FAILED;

	struct records *records = reading->records;
	struct signatures signatures = { .reading = reading };
	struct trace_links links = { 0 };
	read_kernels(&database, &links, &signatures);
	read_nvtx_ranges(&database, &links, NULL);

	/* The launches serve only to put kernels into marked steps. */
	if (links.marks.list.count || links.engine_marks.list.count)
		read_runtime_calls(&database, &links, NULL);

	trace_links_finish_steps(&links, records, 0);
	signatures_free(&signatures);

	if (database.failed)
		writable_kernels(records)->count = 0;
	return database_close(&database, kernels_in(records).count > 0);
}

enum read_result read_nsight_spans(struct reading *reading)
{
	struct database database;
	if (!database_open(&database, reading))
		return READ_FAILED;

	struct records *records = reading->records;
	struct trace_links links = { 0 };
	read_kernels(&database, &links, NULL);
	read_runtime_calls(&database, &links, records);
	read_nvtx_ranges(&database, &links, records);
	read_copies(&database);
	read_stream_tasks(&database, &links, kernel_table, TASK_WORK);
	read_stream_tasks(&database, &links, "CUPTI_ACTIVITY_KIND_MEMCPY", TASK_COPY);
	read_stream_tasks(&database, &links, "CUPTI_ACTIVITY_KIND_MEMSET", TASK_COPY);

	trace_links_finish_launches(&links, records);
	nest_spans(records);
	return database_close(&database, spans_in(records).count > 0 || tasks_in(records).count > 0);
}

/* A column whose name ends in "Name" holds the id of a string. */
static void give_columns(const struct cursor *row, field_sink *sink, void *context)
{
	for (int i = 0; i < sqlite3_column_count(row->statement); i++) {
		const char *name = allocated((char *)sqlite3_column_name(row->statement, i));
		const char *value = ends_with(name, "Name") ? cursor_string(row, i) : cursor_text(row, i);
		sink(context, name, value);
	}
}

bool reread_nsight_kernel(struct reading *reading, const struct kernel *kernel, field_sink *sink, void *context)
{
	enum { START_COLUMN = 0 };

	struct database database;
	if (!database_open(&database, reading))
		return false;

	struct cursor row = database_find(&database, kernel_table, "rowid", kernel->place);
	bool same = cursor_next(&row) && cursor_integer(&row, START_COLUMN) == kernel->start;
	if (same) {
		give_call_times(kernel, sink, context);
		give_columns(&row, sink, context);
	}

	cursor_close(&row);
	return database_close(&database, same) == READ_DONE;
}

bool starts_like_sqlite(const char *head)
{
	return starts_with(head, "SQLite format 3");
}

bool looks_like_nsight_db(struct reading *reading)
{
	return database_file_has(reading, "StringIds");
}
