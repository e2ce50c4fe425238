/* Scans a database's tables, and gives the values of the row at hand. */
#include <math.h>
#include <string.h>

#include "base/number.h"
#include "base/text.h"
#include "read/syntax/csv_file.h"
#include "read/syntax/database_handles.h"

enum {
	USUAL_PAGE_KIB = 4,
	VALUES_IN_BLOCK = 16 * 1024, /* so that a block stays in a core's cache */
	LEAST_BYTES_FOR_BLOCK = 16 * KIB, /* of the file; this bounds the blocks of a table with sparse rowids */
	NUMBER_TEXT_SIZE = 32,
};

struct cursor_state {
	struct block_feed *feed; /* NULL if the rows come one by one from the cursor's statement */
	struct row_block single_row;
	const struct row_block *block;
	char number_texts[][NUMBER_TEXT_SIZE]; /* by column */
};

/* Frees `sql`. */
static struct cursor prepare(struct database *database, char *sql)
{
	struct cursor cursor = { .database = database };
	if (!database->failed && sqlite3_prepare_v2(database->handle, sql, -1, &cursor.statement, NULL) != SQLITE_OK)
		database_fail(database);
	free(sql);

	if (cursor.statement) {
		cursor.column_count = (size_t)sqlite3_column_count(cursor.statement);
		cursor.state = allocate(1, sizeof(*cursor.state) + cursor.column_count * NUMBER_TEXT_SIZE);
	}
	return cursor;
}

/* Selects the first of the spellings that the table has, or else null. Cuts `spellings` at its bars. */
static void select_column(struct buffer *sql, struct database *database, const char *table, char *spellings)
{
	bool optional = *spellings == '?';

	for (char *rest = optional ? spellings + 1 : spellings; rest;) {
		const char *name = strsep(&rest, "|");
		if (database_has_column(database, table, name)) {
			buffer_format(sql, "\"%s\"", name);
			return;
		}
	}

	buffer_add(sql, "null");
	if (optional || database->failed)
		return;

	reading_note(database->reading, SEVERITY_ERROR, _("table %s has no column %s; file skipped"), table, spellings);
	database->failed = true;
}

/* False if the table is empty, has no rowids or is damaged, all of which a plain statement deals with. */
static bool find_rowids(const struct database *database, struct block_plan *plan)
{
	char *sql = format_text("select (select min(rowid) from %s), (select max(rowid) from %s)", plan->table,
				plan->table);
	sqlite3_stmt *statement = NULL;
	sqlite3_prepare_v2(database->handle, sql, -1, &statement, NULL);
	free(sql);

	bool found = statement && sqlite3_step(statement) == SQLITE_ROW &&
		     sqlite3_column_type(statement, 0) == SQLITE_INTEGER &&
		     sqlite3_column_type(statement, 1) == SQLITE_INTEGER;
	if (found) {
		plan->first_rowid = sqlite3_column_int64(statement, 0);
		plan->last_rowid = sqlite3_column_int64(statement, 1);
	}

	sqlite3_finalize(statement);
	return found && plan->first_rowid <= plan->last_rowid;
}

/* A small table, and one that is read in the middle of another, is left to the cursor's statement. */
static void read_in_blocks(struct cursor *cursor, struct block_plan plan)
{
	struct database *database = cursor->database;
	if (!cursor->state || !database->reading->threads || database->reads_ahead || !find_rowids(database, &plan))
		return;

	uint64_t span = (uint64_t)plan.last_rowid - (uint64_t)plan.first_rowid;
	uint64_t most_blocks = (uint64_t)database->bytes / LEAST_BYTES_FOR_BLOCK + 2;
	plan.rowids_in_block = MAX(VALUES_IN_BLOCK / cursor->column_count, span / most_blocks + 1);
	if (planned_blocks(&plan) == 1)
		return;

	size_t threads = MIN(share_of_threads(database->reading->threads), planned_blocks(&plan));
	size_t count = database_open_connections(database, threads);
	cursor->state->feed = block_feed_start(&plan, database->connections.items, count);
	database->reads_ahead = true;
}

static struct cursor scan_rows(struct database *database, const char *table, const char *columns, const char *condition)
{
	if (!database_has_table(database, table))
		return (struct cursor){ .database = database };

	struct buffer selected = { 0 };
	const char *item;
	for (size_t length; (length = next_item(&columns, &item));) {
		char *spellings = format_text("%.*s", (int)length, item);
		buffer_separate(&selected, ",");
		select_column(&selected, database, table, spellings);
		free(spellings);
	}

	struct block_plan plan = { .table = table, .columns = buffer_text(&selected), .condition = condition };
	struct cursor cursor = prepare(
		database, format_text("select %s from %s not indexed where %s", plan.columns, table, condition));
	read_in_blocks(&cursor, plan);

	buffer_free(&selected);
	return cursor;
}

struct cursor database_scan(struct database *database, const char *table, const char *columns)
{
	return scan_rows(database, table, columns, "1");
}

struct cursor database_scan_where(struct database *database, const char *table, const char *columns, const char *column,
				  int64_t value)
{
	if (!database_has_column(database, table, column))
		return scan_rows(database, table, columns, "0");

	char *condition = format_text("cast(%s as integer) = %lld", column, (long long)value);
	struct cursor cursor = scan_rows(database, table, columns, condition);
	free(condition);
	return cursor;
}

struct cursor database_find(struct database *database, const char *table, const char *column, int64_t value)
{
	if (!database_has_column(database, table, column))
		return (struct cursor){ .database = database };

	return prepare(database, format_text("select * from %s where %s = %lld", table, column, (long long)value));
}

void cursor_close(struct cursor *cursor)
{
	struct cursor_state *state = cursor->state;
	if (state && state->feed) {
		block_feed_end(state->feed);
		cursor->database->reads_ahead = false;
	}
	if (state)
		row_block_free(&state->single_row);

	free(state);
	sqlite3_finalize(cursor->statement);
	*cursor = (struct cursor){ .database = cursor->database };
}

/* Pages stand in for the bytes. */
static void report_progress(const struct database *database, int64_t pages)
{
	if (database->reading->progress)
		*database->reading->progress += USUAL_PAGE_KIB * KIB * pages;
}

/* NULL after the last one that has rows, or at an error. */
static const struct row_block *next_block(const struct cursor *cursor)
{
	const struct row_block *block;
	while ((block = block_feed_next(cursor->state->feed))) {
		report_progress(cursor->database, block->pages);
		if (block->message || job_cancelled(cursor->database->reading->job)) {
			database_fail_with(cursor->database, block->error, block->message);
			return NULL;
		}

		if (block->values.count)
			return block;
	}

	return NULL;
}

/* NULL after the last row, or at an error. */
static const struct row_block *next_single_row(const struct cursor *cursor)
{
	int state = sqlite3_step(cursor->statement);
	if (state != SQLITE_ROW) {
		if (state != SQLITE_DONE)
			database_fail(cursor->database);
		return NULL;
	}

	struct row_block *row = &cursor->state->single_row;
	row_block_clear(row);
	for (size_t i = 0; i < cursor->column_count; i++)
		row_block_add(row, sqlite3_column_value(cursor->statement, (int)i));
	return row;
}

bool cursor_fetch(struct cursor *cursor)
{
	if (!cursor->state)
		return false;

	const struct row_block *block = cursor->state->feed ? next_block(cursor) : next_single_row(cursor);
	if (!block) {
		cursor_close(cursor);
		return false;
	}

	cursor->state->block = block;
	cursor->values = block->values.items;
	cursor->block_end = block->values.items + block->values.count;
	return true;
}

const char *cursor_text(const struct cursor *cursor, int column)
{
	const struct stored_value *value = &cursor->values[column];
	char *number = cursor->state->number_texts[column];
	if (value->type == HOLDS_NULL)
		return NULL;
	if (value->type == HOLDS_INTEGER)
		return sqlite3_snprintf(NUMBER_TEXT_SIZE, number, "%lld", (long long)value->integer);
	if (value->type == HOLDS_REAL)
		return sqlite3_snprintf(NUMBER_TEXT_SIZE, number, "%!.15g", value->real);

	const char *text = cursor->state->block->texts.bytes + value->text;
	return is_missing_text(text) ? NULL : text;
}

int64_t cursor_fixed(const struct cursor *cursor, int column, int decimals)
{
	static const int64_t powers[] = { 1, 10, 100, 1000, 10000, 100000, 1000000 };
	const struct stored_value *stored = &cursor->values[column];
	int64_t value = NONE;

	if (stored->type == HOLDS_INTEGER) {
		bool overflows = __builtin_mul_overflow(stored->integer, powers[decimals], &value);
		return overflows ? NONE : value;
	}

	if (stored->type == HOLDS_REAL) {
		long double scaled = (long double)stored->real * (long double)powers[decimals];
		return fabsl(scaled) < 0x1p62L ? llroundl(scaled) : NONE;
	}

	const char *text = cursor_text(cursor, column);
	return text && parse_fixed(text, decimals, &value) ? value : NONE;
}

double cursor_real(const struct cursor *cursor, int column)
{
	const struct stored_value *stored = &cursor->values[column];
	if (cursor_integer(cursor, column) == NONE)
		return NAN;
	if (stored->type == HOLDS_TEXT)
		return strtod(cursor_text(cursor, column), NULL);

	return stored->type == HOLDS_REAL ? stored->real : (double)stored->integer;
}

int64_t cursor_step(const struct cursor *cursor, int column)
{
	const char *text = cursor_text(cursor, column);
	if (!text)
		return NONE;

	if (starts_with(text, "step"))
		text += strlen("step");

	int64_t step;
	return parse_integer(text, &step) ? step : NONE;
}
