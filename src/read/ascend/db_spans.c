/* The host's calls, from the profiler database. */
#include "base/text.h"
#include "read/ascend/db_launches.h"
#include "read/ascend/db_streams.h"
#include "read/ascend/user_ranges.h"
#include "read/readers.h"
#include "read/shared/spans.h"
#include "records/streams.h"

/* The Python stacks of operators, by their callchainId. */
struct stacks {
	struct dictionary ids;
	VECTOR(const char *) texts;
};

static void add_stack(struct stacks *stacks, struct text_pool *pool, int64_t id, const struct buffer *frames)
{
	if (frames->length && dictionary_add_new(&stacks->ids, &id, sizeof(id)))
		VECTOR_PUSH(stacks->texts, intern(pool, frames->bytes));
}

/* NULL if there is none. */
static const char *find_stack(const struct stacks *stacks, int64_t id)
{
	size_t number = dictionary_find(&stacks->ids, &id, sizeof(id));
	return number < stacks->texts.count ? stacks->texts.items[number] : NULL;
}

/* A stack's frames are consecutive rows, innermost first. */
static struct stacks read_stacks(struct database *database)
{
	enum { ID, FRAME };
	struct cursor row = database_scan(database, "PYTORCH_CALLCHAINS", "id stack");
	struct text_pool *pool = database->reading->pool;
	struct stacks stacks = { 0 };
	struct buffer frames = { 0 };
	int64_t current = NONE;

	while (cursor_next(&row)) {
		int64_t id = cursor_integer(&row, ID);
		if (id != current) {
			add_stack(&stacks, pool, current, &frames);
			buffer_clear(&frames);
			current = id;
		}

		const char *frame = cursor_string(&row, FRAME);
		if (frame && *frame) {
			buffer_separate(&frames, ";");
			buffer_add(&frames, frame);
		}
	}

	if (current != NONE)
		add_stack(&stacks, pool, current, &frames);
	buffer_free(&frames);
	return stacks;
}

/* LEVEL_COUNT for a type that is of no use. */
static enum level level_of_type(int64_t type)
{
	static const struct {
		enum api_type type;
		enum level level;
	} levels[] = {
		{ .type = API_PYTHON, .level = LEVEL_PYTHON },	 { .type = API_OPERATOR, .level = LEVEL_OPERATOR },
		{ .type = API_MSTX, .level = LEVEL_OPERATOR },	 { .type = API_QUEUE, .level = LEVEL_QUEUE },
		{ .type = API_ACL, .level = LEVEL_ACL },	 { .type = API_MODEL, .level = LEVEL_MODEL },
		{ .type = API_NODE, .level = LEVEL_NODE },	 { .type = API_HCCL, .level = LEVEL_HCCL },
		{ .type = API_RUNTIME, .level = LEVEL_RUNTIME },
	};

	for (size_t i = 0; i < COUNT_OF(levels); i++)
		if (levels[i].type == type)
			return levels[i].level;
	return LEVEL_COUNT;
}

static void read_calls(struct database *database, const char *table, const struct stacks *stacks,
		       const struct queue_ids *queue_ids)
{
	enum { START, END, THREAD, NAME, TYPE, STACK, CONNECTION, SEQUENCE };
	struct cursor row = database_scan(
		database, table, "startNs endNs globalTid ?name ?type ?callchainId ?connectionId ?sequenceNumber");
	struct reading *reading = database->reading;
	bool is_gc = text_equal(table, "GC_RECORD");

	while (cursor_next(&row)) {
		enum level level = is_gc ? LEVEL_GC : level_of_type(cursor_integer(&row, TYPE));
		if (level == LEVEL_COUNT)
			continue;

		struct span span = {
			.name = intern(reading->pool, is_gc ? "GC" : cursor_string(&row, NAME)),
			.stack = find_stack(stacks, cursor_integer(&row, STACK)),
			.start = cursor_integer(&row, START),
			.end = cursor_integer(&row, END),
			.thread = (uint32_t)thread_of(cursor_integer(&row, THREAD)),
			.level = level,
			.connection = NO_CONNECTION,
		};
		if (level == LEVEL_QUEUE)
			span.connection = queue_correlation(queue_ids, cursor_integer(&row, CONNECTION));
		else if (level_is_cann(level))
			span.connection = connection_id(cursor_integer(&row, CONNECTION));
		else if (level == LEVEL_OPERATOR)
			span.connection = connection_id(cursor_integer(&row, SEQUENCE));

		add_span(reading->records, span);
	}
}

enum read_result read_db_spans(struct reading *reading)
{
	struct database database;
	if (!database_open(&database, reading))
		return READ_FAILED;

	struct stacks stacks = read_stacks(&database);
	struct queue_ids queue_ids = read_db_queue_ids(&database);
	read_calls(&database, "PYTORCH_API", &stacks, &queue_ids);
	read_calls(&database, "CANN_API", &stacks, &queue_ids);
	read_calls(&database, "GC_RECORD", &stacks, &queue_ids);
	queue_ids_free(&queue_ids);
	dictionary_free(&stacks.ids);
	free(stacks.texts.items);

	read_mstx_events(&database);
	read_db_streams(&database);
	read_db_launches(&database, reading->records);
	nest_spans(reading->records);
	return database_close(&database, spans_in(reading->records).count > 0);
}
