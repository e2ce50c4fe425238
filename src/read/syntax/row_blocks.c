#include "read/syntax/row_blocks.h"

#include <string.h>

#include "base/job.h"
#include "base/text.h"

enum { BLOCKS_AHEAD_FOR_THREAD = 4 };

/* What a statement is told of the block that it fills. */
static const char block_pointer_type[] = "row_block";

struct block_reader {
	struct block_feed *feed;
	sqlite3 *connection;
	sqlite3_stmt *statement;
	pthread_t thread;
	bool started;
};

struct block_slot {
	struct row_block block;
	bool filled;
};

struct block_feed {
	struct block_plan plan; /* without its texts */
	size_t block_count;
	struct block_reader *readers;
	size_t reader_count;

	pthread_mutex_t lock;
	pthread_cond_t changed;
	struct block_slot *slots; /* a ring */
	size_t slot_count;
	size_t next_to_read, next_to_give;
	size_t done_with; /* how many blocks the caller has finished */
	bool ended;
};

void row_block_clear(struct row_block *block)
{
	block->values.count = 0;
	buffer_clear(&block->texts);
}

void row_block_free(struct row_block *block)
{
	free(block->values.items);
	buffer_free(&block->texts);
	free(block->message);
}

/* torch_npu stores its times as text. */
static bool spells_integer(const char *text, int64_t *integer)
{
	enum { MOST_DIGITS = 19 };
	if (!*text || *text == '0')
		return false;

	uint64_t number = 0;
	for (size_t i = 0; text[i]; i++) {
		unsigned digit = (unsigned)(text[i] - '0');
		if (digit > 9 || i == MOST_DIGITS)
			return false;
		number = 10 * number + digit;
	}

	*integer = (int64_t)number;
	return number < INT64_MAX / 2;
}

static struct stored_value stored_text(struct row_block *block, sqlite3_value *value)
{
	const char *text = (const char *)sqlite3_value_text(value);
	if (!text)
		return (struct stored_value){ .type = HOLDS_NULL };

	struct stored_value stored = { .type = HOLDS_INTEGER };
	if (spells_integer(text, &stored.integer))
		return stored;

	stored = (struct stored_value){ .type = HOLDS_TEXT, .text = block->texts.length };
	buffer_add_bytes(&block->texts, text, strlen(text) + 1);
	return stored;
}

void row_block_add(struct row_block *block, sqlite3_value *value)
{
	struct stored_value stored = { .type = HOLDS_NULL };
	int type = sqlite3_value_type(value);

	if (type == SQLITE_INTEGER)
		stored = (struct stored_value){ .type = HOLDS_INTEGER, .integer = sqlite3_value_int64(value) };
	else if (type == SQLITE_FLOAT)
		stored = (struct stored_value){ .type = HOLDS_REAL, .real = sqlite3_value_double(value) };
	else if (type != SQLITE_NULL)
		stored = stored_text(block, value);

	VECTOR_PUSH(block->values, stored);
}

/* Rows come through an aggregate function, which takes half the time of stepping from row to row. */
static void keep_row(sqlite3_context *context, int count, sqlite3_value **values)
{
	struct row_block **block = sqlite3_aggregate_context(context, sizeof(struct row_block *));
	if (!*(struct row_block **)allocated(block))
		*block = sqlite3_value_pointer(values[0], block_pointer_type);

	for (int i = 1; i < count; i++)
		row_block_add(*block, values[i]);
}

static void finish_rows(sqlite3_context *context)
{
	sqlite3_result_null(context);
}

static void prepare_reader(struct block_reader *reader, const struct block_plan *plan)
{
	sqlite3_create_function(reader->connection, "keep_row", -1, SQLITE_UTF8 | SQLITE_DIRECTONLY, NULL, NULL,
				keep_row, finish_rows);

	char *sql = format_text("select keep_row(?1, %s) from %s not indexed where rowid between ?2 and ?3 and %s",
				plan->columns, plan->table, plan->condition);
	sqlite3_prepare_v2(reader->connection, sql, -1, &reader->statement, NULL);
	free(sql);
}

static void read_block(const struct block_reader *reader, size_t number, struct row_block *block)
{
	const struct block_plan *plan = &reader->feed->plan;
	uint64_t first = (uint64_t)plan->first_rowid + number * plan->rowids_in_block;
	bool is_last = number + 1 == reader->feed->block_count;
	row_block_clear(block);

	sqlite3_stmt *statement = reader->statement;
	if (statement) {
		sqlite3_bind_pointer(statement, 1, block, block_pointer_type, NULL);
		sqlite3_bind_int64(statement, 2, (int64_t)first);
		sqlite3_bind_int64(statement, 3,
				   is_last ? plan->last_rowid : (int64_t)(first + plan->rowids_in_block - 1));
	}

	if (!statement || sqlite3_step(statement) != SQLITE_ROW) {
		block->error = sqlite3_errcode(reader->connection);
		free(block->message);
		block->message = copy_text(sqlite3_errmsg(reader->connection));
	}
	sqlite3_reset(statement);

	int pages = 0;
	int highest;
	sqlite3_db_status(reader->connection, SQLITE_DBSTATUS_CACHE_MISS, &pages, &highest, true);
	block->pages = pages;
}

/* Reads the next block if there is one and the ring has room, or else waits for a change. The caller holds the lock. */
static void read_or_wait(const struct block_reader *reader)
{
	struct block_feed *feed = reader->feed;
	size_t number = feed->next_to_read;
	if (number == feed->block_count || number == feed->done_with + feed->slot_count) {
		pthread_cond_wait(&feed->changed, &feed->lock);
		return;
	}

	struct block_slot *slot = &feed->slots[number % feed->slot_count];
	feed->next_to_read++;

	pthread_mutex_unlock(&feed->lock);
	read_block(reader, number, &slot->block);
	pthread_mutex_lock(&feed->lock);

	slot->filled = true;
	pthread_cond_broadcast(&feed->changed);
}

static void *read_ahead(void *argument)
{
	const struct block_reader *reader = argument;
	struct block_feed *feed = reader->feed;

	pthread_mutex_lock(&feed->lock);
	while (!feed->ended && feed->next_to_read < feed->block_count)
		read_or_wait(reader);
	pthread_mutex_unlock(&feed->lock);

	return NULL;
}

size_t planned_blocks(const struct block_plan *plan)
{
	return ((uint64_t)plan->last_rowid - (uint64_t)plan->first_rowid) / plan->rowids_in_block + 1;
}

struct block_feed *block_feed_start(const struct block_plan *plan, sqlite3 *const *connections, size_t count)
{
	struct block_feed *feed = allocate(1, sizeof(*feed));
	*feed = (struct block_feed){
		.plan = *plan,
		.block_count = planned_blocks(plan),
		.readers = allocate(count, sizeof(*feed->readers)),
		.reader_count = count,
		.lock = PTHREAD_MUTEX_INITIALIZER,
		.changed = PTHREAD_COND_INITIALIZER,
		.slot_count = count > 1 ? count * BLOCKS_AHEAD_FOR_THREAD : 1,
	};
	feed->slots = allocate(feed->slot_count, sizeof(*feed->slots));

	for (size_t i = 0; i < count; i++) {
		struct block_reader *reader = &feed->readers[i];
		*reader = (struct block_reader){ .feed = feed, .connection = connections[i] };
		prepare_reader(reader, plan);
		reader->started = i > 0 && thread_start(&reader->thread, read_ahead, reader);
	}

	return feed;
}

const struct row_block *block_feed_next(struct block_feed *feed)
{
	if (feed->next_to_give == feed->block_count)
		return NULL;

	pthread_mutex_lock(&feed->lock);
	feed->done_with = feed->next_to_give;
	pthread_cond_broadcast(&feed->changed);

	struct block_slot *slot = &feed->slots[feed->next_to_give++ % feed->slot_count];
	while (!slot->filled)
		read_or_wait(&feed->readers[0]);
	slot->filled = false;
	pthread_mutex_unlock(&feed->lock);

	return &slot->block;
}

void block_feed_end(struct block_feed *feed)
{
	pthread_mutex_lock(&feed->lock);
	feed->ended = true;
	pthread_cond_broadcast(&feed->changed);
	pthread_mutex_unlock(&feed->lock);

	for (size_t i = 0; i < feed->reader_count; i++) {
		if (feed->readers[i].started)
			pthread_join(feed->readers[i].thread, NULL);
		sqlite3_finalize(feed->readers[i].statement);
	}

	for (size_t i = 0; i < feed->slot_count; i++)
		row_block_free(&feed->slots[i].block);

	pthread_cond_destroy(&feed->changed);
	pthread_mutex_destroy(&feed->lock);
	free(feed->slots);
	free(feed->readers);
	free(feed);
}
