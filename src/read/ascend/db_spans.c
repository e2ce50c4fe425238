/* The host's calls, from the profiler database. */
#include "base/sort.h"
#include "base/text.h"
#include "read/ascend/db_launches.h"
#include "read/readers.h"
#include "read/shared/spans.h"
#include "records/device.h"

struct stacks {
	struct dictionary ids;
	VECTOR(const char *) texts;
};

/* A stack's frames are rows in a run, innermost first. */
static struct stacks read_stacks(struct database *database)
{
	struct stacks stacks = { 0 };
	struct buffer text = { 0 };
	int64_t current = NONE;
	struct cursor row = database_scan(database, "PYTORCH_CALLCHAINS", "id stack");
	for (bool more = true; more;) {
		more = cursor_next(&row);
		int64_t id = more ? cursor_integer(&row, 0) : NONE;
		if (id != current && text.length && dictionary_add_new(&stacks.ids, &current, sizeof(current)))
			VECTOR_PUSH(stacks.texts, intern(database->reading->pool, text.bytes));
		if (id != current)
			buffer_clear(&text);
		current = id;
		const char *frame = more ? cursor_string(&row, 1) : NULL;
		if (frame && *frame) {
			buffer_separate(&text, ";");
			buffer_add(&text, frame);
		}
	}
	buffer_free(&text);
	return stacks;
}

static enum level level_of_type(int64_t type)
{
	static const int64_t types[LEVEL_COUNT] = { API_PYTHON, API_OPERATOR, API_QUEUE, NONE + 1,   API_ACL,
						    API_MODEL,	API_NODE,     API_HCCL,	 API_RUNTIME };
	enum level level = 0;
	while (level < LEVEL_COUNT && types[level] != type)
		level++;
	return type == API_MSTX ? LEVEL_OPERATOR : level;
}

static void read_calls(struct database *database, const char *table, const struct stacks *stacks)
{
	enum { START, END, THREAD, NAME, TYPE, STACK };
	struct reading *reading = database->reading;
	bool collections = text_equal(table, "GC_RECORD");
	for (struct cursor row = database_scan(database, table, "startNs endNs globalTid ?name ?type ?callchainId");
	     cursor_next(&row);) {
		size_t stack =
			dictionary_find(&stacks->ids, &(int64_t){ cursor_integer(&row, STACK) }, sizeof(int64_t));
		enum level level = collections ? LEVEL_GC : level_of_type(cursor_integer(&row, TYPE));
		if (level != LEVEL_COUNT)
			add_span(reading->records,
				 (struct span){ intern(reading->pool, collections ? "GC" : cursor_string(&row, NAME)),
						stack < stacks->texts.count ? stacks->texts.items[stack] : NULL,
						cursor_integer(&row, START), cursor_integer(&row, END),
						(uint32_t)thread_of(cursor_integer(&row, THREAD)), .level = level });
	}
}

enum read_result read_db_spans(struct reading *reading)
{
	struct database database;
	if (!database_open(&database, reading))
		return READ_FAILED;
	struct stacks stacks = read_stacks(&database);
	read_calls(&database, "PYTORCH_API", &stacks);
	read_calls(&database, "CANN_API", &stacks);
	read_calls(&database, "GC_RECORD", &stacks);
	for (struct cursor row = database_scan(&database, "TASK", "startNs endNs ?taskType ?deviceId");
	     cursor_next(&row);) {
		struct task copy = { .device = reading_device(reading, cursor_integer(&row, 3)),
				     .start = cursor_integer(&row, 0) };
		copy.duration = time_between(copy.start, cursor_integer(&row, 1));
		if (copy.duration != NONE && is_copy_task(cursor_string(&row, 2)))
			VECTOR_PUSH(*writable_tasks(reading->records), copy);
	}
	read_db_launches(&database, reading->records);
	nest_spans(reading->records);
	dictionary_free(&stacks.ids);
	free(stacks.texts.items);
	return database_close(&database, spans_in(reading->records).count > 0);
}
