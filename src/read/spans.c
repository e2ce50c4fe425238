/* The host's calls, from a trace or the profiler database. */
#include <string.h>

#include "base/number.h"
#include "base/sort.h"
#include "base/text.h"
#include "read/db_links.h"
#include "read/readers.h"
#include "read/spans.h"
#include "read/trace_lanes.h"
#include "read/trace_links.h"

void add_span(struct records *records, struct span span)
{
	if (span.name && time_between(span.start, span.end) != NONE)
		VECTOR_PUSH(records->spans, span);
}

/* The framework's and CANN's clocks differ a little, and ranges outlive the frames that open them, so a span's middle
 * decides. */
static bool lies_in(const struct span *span, const struct span *outer)
{
	int64_t length = span->end - span->start;
	return span->thread == outer->thread && span->start + length / 2 < outer->end &&
	       length <= outer->end - outer->start;
}

void nest_spans(struct records *records)
{
	size_t count = records->spans.count;
	struct keyed *order = allocate(count, sizeof(*order));
	for (size_t i = 0; i < count; i++)
		order[i] = (struct keyed){ records->spans.items[i].start - records->spans.items[i].end, i };
	for (int pass = 0; pass < 3; pass++) {
		sort_keyed(order, count);
		for (size_t i = 0; i < count; i++)
			order[i].key = pass ? records->spans.items[order[i].index].thread :
					      records->spans.items[order[i].index].start;
	}
	VECTOR_REORDER(records->spans, order);
	free(order);
	struct span *spans = records->spans.items;
	for (uint32_t i = 0; i < count; i++) {
		uint32_t outer = i ? i - 1 : NO_SPAN;
		while (outer != NO_SPAN && !lies_in(&spans[i], &spans[outer]))
			outer = spans[outer].parent;
		spans[i].parent = outer;
	}
}

static bool is_copy(const char *task_type)
{
	return task_type && strcasestr(task_type, "MEMCPY");
}

struct pass {
	struct reading *reading;
	struct lanes lanes;
	struct trace_links links;
};

static enum level level_of_event(const struct trace_event *event)
{
	static const struct {
		const char *words;
		enum level level;
	} levels[] = { { "python_function", LEVEL_PYTHON },
		       { "cpu_op user_annotation mstx Operator", LEVEL_OPERATOR },
		       { "enqueue dequeue", LEVEL_QUEUE },
		       { "GC", LEVEL_GC },
		       { "acl AscendCL", LEVEL_ACL },
		       { "model Model", LEVEL_MODEL },
		       { "node Node", LEVEL_NODE },
		       { "hccl communication Hccl", LEVEL_HCCL },
		       { "runtime Runtime cuda_runtime cuda_driver", LEVEL_RUNTIME } };
	const char *word = *event->category ? event->category : trace_argument(event, "level");
	for (size_t i = 0; word && i < COUNT_OF(levels); i++)
		if (list_has(levels[i].words, word))
			return levels[i].level;
	return LEVEL_COUNT;
}

static bool take_event(void *context, const struct trace_event *event)
{
	struct pass *pass = context;
	struct reading *reading = pass->reading;
	if (lanes_take(&pass->lanes, event) || trace_links_take(&pass->links, event) || event->phase != 'X')
		return true;
	enum level level = level_of_event(event);
	const char *at = level >= LEVEL_ACL ? strchr(event->name, '@') : NULL,
		   *stack = trace_argument(event, "Call stack");
	if (level != LEVEL_COUNT)
		add_span(reading->records,
			 (struct span){ intern(reading->pool, at ? at + 1 : event->name),
					stack && *stack ? intern(reading->pool, stack) : NULL, event->start,
					event->start + event->duration, (uint32_t)event->thread, .level = level });
	else if (is_copy(trace_argument(event, "Task Type")) || is_copy(event->category))
		VECTOR_PUSH(reading->records->tasks, (struct task){ .device = lane_of_event(&pass->lanes, event),
								    .start = event->start,
								    .duration = event->duration });
	return true;
}

enum read_result read_trace_spans(struct reading *reading)
{
	struct records *records = reading->records;
	struct pass pass = { reading, { reading } };
	size_t first_task = records->tasks.count;
	enum read_result result = trace_scan(reading, 0, take_event, &pass);
	for (size_t i = first_task; i < records->tasks.count; i++)
		records->tasks.items[i].device = lane_device(&pass.lanes, (uint32_t)records->tasks.items[i].device);
	trace_links_finish(&pass.links, records);
	free(pass.links.marks.list.items);
	lanes_free(&pass.lanes);
	nest_spans(records);
	return result == READ_DONE && !records->spans.count ? READ_ABSENT : result;
}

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
		if (copy.duration != NONE && is_copy(cursor_string(&row, 2)))
			VECTOR_PUSH(reading->records->tasks, copy);
	}
	read_db_launches(&database, reading->records);
	nest_spans(reading->records);
	dictionary_free(&stacks.ids);
	free(stacks.texts.items);
	return database_close(&database, reading->records->spans.count > 0);
}
