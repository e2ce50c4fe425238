/* The SQLite export of Nsight Systems. Only the tables named here are read: others hold the process's environment. */
#include <string.h>

#include "base/text.h"
#include "read/gpu/gpu.h"
#include "read/readers.h"
#include "read/shared/spans.h"
#include "read/shared/trace_launches.h"
#include "read/syntax/database.h"
#include "records/device.h"

static const char kernel_table[] = "CUPTI_ACTIVITY_KIND_KERNEL";

/* A global id has the process in bits 24 to 47, and the thread below. */
static int64_t process_in(int64_t global)
{
	return global >> 24 & 0xffffff;
}

static uint32_t thread_in(int64_t global)
{
	return (uint32_t)(global & 0xffffff);
}

/* Ids repeat across processes. */
static int64_t correlation_of(int64_t global, int64_t id)
{
	return id == NONE ? NONE : process_in(global) << 32 | (id & 0xffffffff);
}

/* Spans are added only if `spans` is given. */
static void read_host(struct database *database, struct trace_links *links, struct records *spans)
{
	enum { START, END, THREAD, NAME, DETAIL, TEXT, PUSH_POP = 59 };
	struct text_pool *pool = database->reading->pool;
	int64_t process = NONE;
	for (struct cursor row = database_scan(database, "CUPTI_ACTIVITY_KIND_RUNTIME",
					       "start end globalTid nameId ?correlationId");
	     cursor_next(&row);) {
		int64_t global = cursor_integer(&row, THREAD), start = possible_instant(cursor_integer(&row, START));
		trace_links_add_call(links, correlation_of(global, cursor_integer(&row, DETAIL)),
				     (struct moment){ start, thread_in(global) });
		if (!spans)
			continue;
		spans->several_processes |= process != NONE && process != process_in(global);
		process = process_in(global);
		add_span(spans, (struct span){ gpu_api_name(pool, cursor_string(&row, NAME)), NULL, start,
					       cursor_integer(&row, END), thread_in(global), .level = LEVEL_RUNTIME });
	}
	for (struct cursor row = database_scan(database, "NVTX_EVENTS", "start end globalTid ?textId eventType ?text");
	     cursor_next(&row);) {
		const char *name = cursor_text(&row, TEXT) ? cursor_text(&row, TEXT) : cursor_string(&row, NAME);
		int64_t start = cursor_integer(&row, START), end = cursor_integer(&row, END);
		if (!name || cursor_integer(&row, DETAIL) != PUSH_POP || time_between(start, end) == NONE)
			continue;
		trace_links_add_mark(links, name, start, end);
		/* PyTorch numbers each call: "aten::add, seq = 5, op_id = 7". */
		const char *comma = strstr(name, " = ") ? strstr(name, ", ") : NULL;
		if (spans)
			add_span(spans,
				 (struct span){ intern_bytes(pool, name, comma ? (size_t)(comma - name) : strlen(name)),
						NULL, start, end, thread_in(cursor_integer(&row, THREAD)),
						.level = LEVEL_OPERATOR });
	}
}

/* Kernels are added only if `signatures` is given. */
static void read_kernels(struct database *database, struct trace_links *links, struct signatures *signatures)
{
	enum { ROW, START, END, NAME, DEVICE, STREAM, PROCESS, CORRELATION };
	for (struct cursor row = database_scan(
		     database, kernel_table,
		     "rowid start end demangledName|shortName ?deviceId ?streamId ?globalPid ?correlationId");
	     cursor_next(&row);) {
		int64_t start = possible_instant(cursor_integer(&row, START));
		struct kernel kernel =
			bare_kernel(database->reading, start, time_between(start, cursor_integer(&row, END)),
				    cursor_integer(&row, ROW));
		kernel.device = small_id(cursor_integer(&row, DEVICE));
		kernel.stream = small_id(cursor_integer(&row, STREAM));
		if (start != NONE)
			trace_links_add_task(
				links, correlation_of(cursor_integer(&row, PROCESS), cursor_integer(&row, CORRELATION)),
				start);
		if (signatures)
			gpu_add_kernel(signatures, cursor_string(&row, NAME), kernel);
	}
}

enum read_result read_nsight_kernels(struct reading *reading)
{
	struct database database;
	if (!database_open(&database, reading))
		return READ_FAILED;
	struct records *records = reading->records, *launches = records_new();
	struct signatures signatures = { .reading = reading };
	struct trace_links links = { 0 };
	read_kernels(&database, &links, &signatures);
	read_host(&database, &links, NULL);
	trace_links_finish(&links, launches);
	assign_steps(records, 0, launches, &links.marks);
	records_release(launches);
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
	struct trace_links links = { 0 };
	read_kernels(&database, &links, NULL);
	read_host(&database, &links, reading->records);
	for (struct cursor row = database_scan(&database, "CUPTI_ACTIVITY_KIND_MEMCPY", "start end ?deviceId");
	     cursor_next(&row);) {
		struct task copy = { .device = cursor_integer(&row, 2), .start = cursor_integer(&row, 0) };
		if ((copy.duration = time_between(copy.start, cursor_integer(&row, 1))) != NONE)
			VECTOR_PUSH(*writable_tasks(reading->records), copy);
	}
	trace_links_finish(&links, reading->records);
	free(links.marks.list.items);
	nest_spans(reading->records);
	return database_close(&database, spans_in(reading->records).count > 0);
}

bool reread_nsight_kernel(struct reading *reading, const struct kernel *kernel, field_sink *sink, void *context)
{
	struct database database;
	if (!database_open(&database, reading))
		return false;
	struct cursor row = database_find(&database, kernel_table, "rowid", kernel->place);
	bool same = cursor_next(&row) && cursor_integer(&row, 0) == kernel->start;
	if (same)
		give_call_times(kernel, sink, context);
	for (int i = 0; same && i < sqlite3_column_count(row.statement); i++) {
		const char *name = allocated((char *)sqlite3_column_name(row.statement, i));
		sink(context, name, ends_with(name, "Name") ? cursor_string(&row, i) : cursor_text(&row, i));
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
