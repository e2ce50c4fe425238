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
	struct id_numbers ids;
	VECTOR(const char *) texts;

	/* Most stacks recur, so each list of frames is joined once. */
	struct dictionary frame_lists;
	VECTOR(const char *) joined;
};

typedef VECTOR(const char *) frame_list;

struct span_reader {
	struct database database;
	struct stacks stacks;
	struct queue_ids queue_ids;
	struct launching_calls launching;
};

static const char *join_frames(struct text_pool *pool, frame_list frames)
{
	struct buffer text = { 0 };
	EACH(frame, frames) {
		buffer_separate(&text, ";");
		buffer_add(&text, *frame);
	}

	const char *joined = intern(pool, buffer_text(&text));
	buffer_free(&text);
	return joined;
}

/* The database keeps each frame's text once, so their addresses are the key. */
static void add_stack(struct stacks *stacks, struct text_pool *pool, int64_t id, frame_list frames)
{
	if (!frames.count || !id_numbers_add_new(&stacks->ids, id))
		return;

	size_t number = NUMBER_FOR(&stacks->frame_lists, frames.items, frames.count * sizeof(*frames.items),
				   stacks->joined, join_frames(pool, frames));
	VECTOR_PUSH(stacks->texts, stacks->joined.items[number]);
}

static void stacks_free(struct stacks *stacks)
{
	id_numbers_free(&stacks->ids);
	free(stacks->texts.items);
	dictionary_free(&stacks->frame_lists);
	free(stacks->joined.items);
}

/* NULL if there is none. */
static const char *find_stack(struct stacks *stacks, int64_t id)
{
	size_t number = id_numbers_find(&stacks->ids, id);
	return number < stacks->texts.count ? stacks->texts.items[number] : NULL;
}

/* A stack's frames are consecutive rows, innermost first. */
static struct stacks read_stacks(struct database *database)
{
	enum { ID, FRAME };
	struct cursor row = database_scan(database, "PYTORCH_CALLCHAINS", "id stack");
	struct text_pool *pool = database->reading->pool;
	struct stacks stacks = { 0 };
	frame_list frames = { 0 };
	int64_t current = NONE;

	while (cursor_next(&row)) {
		int64_t id = cursor_integer(&row, ID);
		if (id != current) {
			add_stack(&stacks, pool, current, frames);
			frames.count = 0;
			current = id;
		}

		const char *frame = cursor_string(&row, FRAME);
		if (frame && *frame)
			VECTOR_PUSH(frames, frame);
	}

	if (current != NONE)
		add_stack(&stacks, pool, current, frames);
	free(frames.items);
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

enum { START, END, THREAD, NAME, TYPE, STACK, CONNECTION, SEQUENCE };

static uint32_t connection_of_row(struct span_reader *reader, const struct cursor *row, enum level level)
{
	if (level == LEVEL_QUEUE)
		return queue_correlation(&reader->queue_ids, cursor_integer(row, CONNECTION));
	if (level_is_cann(level))
		return connection_id(cursor_integer(row, CONNECTION));

	return level == LEVEL_OPERATOR ? connection_id(cursor_integer(row, SEQUENCE)) : NO_CONNECTION;
}

static void take_span(struct span_reader *reader, const struct cursor *row, enum level level)
{
	struct reading *reading = reader->database.reading;
	int64_t stack = cursor_integer(row, STACK);
	struct span span = {
		.name = level == LEVEL_GC ? intern(reading->pool, "GC") : cursor_interned(row, NAME),
		.stack = stack == NONE ? NULL : find_stack(&reader->stacks, stack),
		.start = cursor_integer(row, START),
		.end = cursor_integer(row, END),
		.thread = (uint32_t)thread_of(cursor_integer(row, THREAD)),
		.level = level,
		.connection = connection_of_row(reader, row, level),
	};

	add_span(reading->records, span);
}

static struct cursor scan_calls(struct database *database, const char *table)
{
	return database_scan(database, table,
			     "startNs endNs globalTid ?name ?type ?callchainId ?connectionId ?sequenceNumber");
}

/* The calls of `launching_type`, or all if that is NONE, are added to `launching` too. */
static void read_calls(struct span_reader *reader, const char *table, struct host_calls *launching,
		       int64_t launching_type)
{
	struct cursor row = scan_calls(&reader->database, table);

	while (cursor_next(&row)) {
		int64_t type = cursor_integer(&row, TYPE);
		enum level level = level_of_type(type);
		if (level != LEVEL_COUNT)
			take_span(reader, &row, level);

		if (launching_type == NONE || type == launching_type) {
			struct moment moment =
				moment_of_call(cursor_integer(&row, START), cursor_integer(&row, THREAD));
			host_calls_add(launching, cursor_integer(&row, CONNECTION), moment);
		}
	}
}

enum read_result read_db_spans(struct reading *reading)
{
	struct span_reader reader = { 0 };
	struct database *database = &reader.database;
	if (!database_open(database, reading))
		return READ_FAILED;

	reader.stacks = read_stacks(database);
	reader.queue_ids = read_db_queue_ids(database);
	read_calls(&reader, "PYTORCH_API", &reader.launching.operators, API_OPERATOR);
	read_calls(&reader, "CANN_API", &reader.launching.cann, NONE);
	for (struct cursor row = scan_calls(database, "GC_RECORD"); cursor_next(&row);)
		take_span(&reader, &row, LEVEL_GC);
	queue_ids_free(&reader.queue_ids);
	stacks_free(&reader.stacks);

	read_mstx_events(database);
	read_db_streams(database);
	link_db_launches(database, &reader.launching, reading->records);
	nest_spans(reading->records);
	return database_close(database, spans_in(reading->records).count > 0);
}
