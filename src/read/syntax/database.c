#include "read/syntax/database.h"

#include <math.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/number.h"
#include "base/text.h"
#include "read/syntax/csv_file.h"

enum { VALUE_LIMIT_MIB = 16, STEPS_BETWEEN_CHECKS = 20000, USUAL_PAGE_KIB = 4 };

/* Notes SQLite's error, unless an earlier one has a note or the job was cancelled. */
static void fail(struct database *database)
{
	struct reading *reading = database->reading;
	bool silent = database->failed || job_cancelled(reading->job);
	database->failed = true;
	if (silent)
		return;

	const char *cause = sqlite3_errmsg(database->handle);
	if (sqlite3_errcode(database->handle) == SQLITE_TOOBIG)
		reading_note(reading, SEVERITY_ERROR, _("%s: a value passes the limit of %d MiB; file skipped"), cause,
			     VALUE_LIMIT_MIB);
	else
		reading_note(reading, SEVERITY_ERROR, _("%s; copy or parse the capture again"), cause);
}

static int should_interrupt(void *context)
{
	const struct reading *reading = context;
	return job_cancelled(reading->job);
}

/* Whether a journal or log with that suffix lies beside the file, and is not empty. */
static bool has_side_file(const char *path, const char *suffix)
{
	char *real = realpath(path, NULL);
	char *name = format_text("%s%s", real ? real : path, suffix);

	struct stat status;
	bool found = stat(name, &status) == 0 && status.st_size > 0;

	free(real);
	free(name);
	return found;
}

/* Immutable makes SQLite take no lock and create no file, but also ignore a write-ahead log. */
static char *uri_of(const char *path)
{
	struct buffer uri = { 0 };
	buffer_add(&uri, "file:");
	for (const char *at = path; *at; at++)
		buffer_format(&uri, "%%%02x", (unsigned char)*at);

	buffer_add(&uri, has_side_file(path, "-wal") ? "?mode=ro&vfs=unix-none" : "?immutable=1");
	return uri.bytes;
}

/* Opens the handle, which must be closed even if this fails, and makes sure that the schema can be read. */
static bool open_handle(struct database *database)
{
	const int flags = SQLITE_OPEN_READONLY | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX;
	char *uri = uri_of(database->reading->path);
	int state = sqlite3_open_v2(uri, &database->handle, flags, NULL);
	free(uri);

	sqlite3 *handle = allocated(database->handle);
	if (state != SQLITE_OK)
		return false;

	sqlite3_db_config(handle, SQLITE_DBCONFIG_ENABLE_VIEW, 0, NULL);
	sqlite3_db_config(handle, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, NULL);
	sqlite3_db_config(handle, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
	sqlite3_limit(handle, SQLITE_LIMIT_LENGTH, VALUE_LIMIT_MIB * MIB);
	sqlite3_progress_handler(handle, STEPS_BETWEEN_CHECKS, should_interrupt, database->reading);

	/* Exclusive keeps a log's index in memory, not in a file. */
	const char *sql = "pragma locking_mode = exclusive; select count(*) from sqlite_master";
	return sqlite3_exec(handle, sql, NULL, NULL, NULL) == SQLITE_OK;
}

bool database_open(struct database *database, struct reading *reading)
{
	*database = (struct database){ .reading = reading };

	int descriptor = open_regular(reading);
	if (descriptor < 0)
		return false;
	close(descriptor);

	if (has_side_file(reading->path, "-journal"))
		reading_note(reading, SEVERITY_WARNING, _("a journal lies beside it, so it may be half written"));
	if (open_handle(database))
		return true;

	fail(database);
	sqlite3_close(database->handle);
	return false;
}

enum read_result database_close(struct database *database, bool found)
{
	sqlite3_close(database->handle);
	dictionary_free(&database->string_ids);
	dictionary_free(&database->string_texts);
	free(database->strings.items);

	if (database->failed)
		return READ_FAILED;
	return found ? READ_DONE : READ_ABSENT;
}

static bool has_column(const struct database *database, const char *table, const char *column)
{
	int state = sqlite3_table_column_metadata(database->handle, NULL, table, column, NULL, NULL, NULL, NULL, NULL);
	return state == SQLITE_OK;
}

static bool has_table(const struct database *database, const char *table)
{
	return has_column(database, table, NULL);
}

bool database_file_has(struct reading *reading, const char *table)
{
	struct database database;
	if (!database_open(&database, reading))
		return false;

	bool found = has_table(&database, table);
	return database_close(&database, found) == READ_DONE;
}

/* Frees `sql`. */
static struct cursor prepare(struct database *database, char *sql)
{
	struct cursor cursor = { .database = database };
	if (!database->failed && sqlite3_prepare_v2(database->handle, sql, -1, &cursor.statement, NULL) != SQLITE_OK)
		fail(database);

	free(sql);
	return cursor;
}

/* Selects the first of the spellings that the table has, or else null. Cuts `spellings` at its bars. */
static void select_column(struct buffer *sql, struct database *database, const char *table, char *spellings)
{
	bool optional = *spellings == '?';

	for (char *rest = optional ? spellings + 1 : spellings; rest;) {
		const char *name = strsep(&rest, "|");
		if (has_column(database, table, name)) {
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

struct cursor database_scan(struct database *database, const char *table, const char *columns)
{
	if (!has_table(database, table))
		return (struct cursor){ .database = database };

	struct buffer selected = { 0 };
	const char *item;
	for (size_t length; (length = next_item(&columns, &item));) {
		char *spellings = format_text("%.*s", (int)length, item);
		buffer_separate(&selected, ",");
		select_column(&selected, database, table, spellings);
		free(spellings);
	}

	char *sql = format_text("select %s from %s", buffer_text(&selected), table);
	buffer_free(&selected);
	return prepare(database, sql);
}

struct cursor database_find(struct database *database, const char *table, const char *column, int64_t value)
{
	if (!has_column(database, table, column))
		return (struct cursor){ .database = database };

	return prepare(database, format_text("select * from %s where %s = %lld", table, column, (long long)value));
}

void cursor_close(struct cursor *cursor)
{
	sqlite3_finalize(cursor->statement);
	cursor->statement = NULL;
}

/* The pages read since the last report stand in for the bytes. */
static void report_progress(struct database *database)
{
	int pages = 0;
	int highest;
	sqlite3_db_status(database->handle, SQLITE_DBSTATUS_CACHE_MISS, &pages, &highest, true);

	if (database->reading->progress)
		*database->reading->progress += USUAL_PAGE_KIB * KIB * pages;
}

bool cursor_next(struct cursor *cursor)
{
	int state = cursor->statement ? sqlite3_step(cursor->statement) : SQLITE_DONE;
	if (state == SQLITE_ROW)
		return true;

	if (state != SQLITE_DONE)
		fail(cursor->database);
	cursor_close(cursor);
	report_progress(cursor->database);
	return false;
}

const char *cursor_text(const struct cursor *cursor, int column)
{
	const char *text = (const char *)sqlite3_column_text(cursor->statement, column);
	return text && !is_missing_text(text) ? text : NULL;
}

int64_t cursor_fixed(const struct cursor *cursor, int column, int decimals)
{
	static const int64_t powers[] = { 1, 10, 100, 1000, 10000, 100000, 1000000 };
	int type = sqlite3_column_type(cursor->statement, column);
	int64_t value = NONE;

	if (type == SQLITE_INTEGER) {
		int64_t stored = sqlite3_column_int64(cursor->statement, column);
		bool overflows = __builtin_mul_overflow(stored, powers[decimals], &value);
		return overflows ? NONE : value;
	}

	if (type == SQLITE_FLOAT) {
		long double stored = sqlite3_column_double(cursor->statement, column);
		long double scaled = stored * (long double)powers[decimals];
		return fabsl(scaled) < 0x1p62L ? llroundl(scaled) : NONE;
	}

	const char *text = cursor_text(cursor, column);
	return text && parse_fixed(text, decimals, &value) ? value : NONE;
}

int64_t cursor_integer(const struct cursor *cursor, int column)
{
	return cursor_fixed(cursor, column, 0);
}

double cursor_real(const struct cursor *cursor, int column)
{
	if (cursor_integer(cursor, column) == NONE)
		return NAN;

	return sqlite3_column_double(cursor->statement, column);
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

/* Returns a copy that lasts until the database is closed. NULL stays NULL. */
static const char *keep_text(struct database *database, const char *text)
{
	if (!text)
		return NULL;

	size_t number = dictionary_add(&database->string_texts, text, strlen(text));
	return dictionary_key(&database->string_texts, number);
}

static void load_strings(struct database *database)
{
	enum { ID, VALUE };
	const char *table = has_table(database, "StringIds") ? "StringIds" : "STRING_IDS";
	struct cursor row = database_scan(database, table, "id value");

	while (cursor_next(&row)) {
		int64_t id = cursor_integer(&row, ID);
		if (dictionary_add_new(&database->string_ids, &id, sizeof(id)))
			VECTOR_PUSH(database->strings, keep_text(database, cursor_text(&row, VALUE)));
	}

	database->has_strings = true;
}

const char *cursor_string(const struct cursor *cursor, int column)
{
	struct database *database = cursor->database;
	int64_t id = cursor_integer(cursor, column);
	if (id == NONE)
		return keep_text(database, cursor_text(cursor, column));

	if (!database->has_strings)
		load_strings(database);

	size_t number = dictionary_find(&database->string_ids, &id, sizeof(id));
	return number == NOT_FOUND ? NULL : database->strings.items[number];
}
