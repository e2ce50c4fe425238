#include "read/syntax/database.h"

#include <math.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/number.h"
#include "base/text.h"
#include "read/syntax/csv_file.h"

enum { VALUE_LIMIT_MIB = 16, STEPS_BETWEEN_CHECKS = 20000 };

static void fail(struct database *database)
{
	struct reading *reading = database->reading;
	if (!database->failed && !job_cancelled(reading->job))
		reading_note(reading, SEVERITY_ERROR,
			     sqlite3_errcode(database->handle) == SQLITE_TOOBIG ?
				     _("%s: a value passes the limit of %d MiB; file skipped") :
				     _("%s; copy or parse the capture again"),
			     sqlite3_errmsg(database->handle), VALUE_LIMIT_MIB);
	database->failed = true;
}

static int on_progress(void *context)
{
	return job_cancelled(((const struct reading *)context)->job);
}

static bool has_companion(const char *path, const char *suffix)
{
	char *real = realpath(path, NULL), *name = format_text("%s%s", real ? real : path, suffix);
	struct stat status;
	bool found = stat(name, &status) == 0 && status.st_size > 0;
	free(real);
	free(name);
	return found;
}

/* Immutable makes SQLite take no lock and create no file, but also ignore a write-ahead log. */
static char *uri_of(const char *path, bool logged)
{
	struct buffer uri = { 0 };
	buffer_add(&uri, "file:");
	for (; *path; path++)
		buffer_format(&uri, "%%%02x", (unsigned char)*path);
	buffer_add(&uri, logged ? "?mode=ro&vfs=unix-none" : "?immutable=1");
	return uri.bytes;
}

bool database_open(struct database *database, struct reading *reading)
{
	*database = (struct database){ reading };
	int descriptor = open_regular(reading);
	if (descriptor < 0)
		return false;
	close(descriptor);
	if (has_companion(reading->path, "-journal"))
		reading_note(reading, SEVERITY_WARNING, _("a journal lies beside it, so it may be half written"));
	char *uri = uri_of(reading->path, has_companion(reading->path, "-wal"));
	bool opened = sqlite3_open_v2(uri, &database->handle,
				      SQLITE_OPEN_READONLY | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX, NULL) == SQLITE_OK;
	sqlite3 *handle = allocated(database->handle);
	free(uri);
	if (opened) {
		sqlite3_db_config(handle, SQLITE_DBCONFIG_ENABLE_VIEW, 0, NULL);
		sqlite3_db_config(handle, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, NULL);
		sqlite3_db_config(handle, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
		sqlite3_limit(handle, SQLITE_LIMIT_LENGTH, VALUE_LIMIT_MIB * MIB);
		sqlite3_progress_handler(handle, STEPS_BETWEEN_CHECKS, on_progress, reading);
	}
	/* Exclusive keeps a log's index in memory, not in a file. */
	if (opened && sqlite3_exec(handle, "pragma locking_mode = exclusive; select count(*) from sqlite_master", NULL,
				   NULL, NULL) == SQLITE_OK)
		return true;
	fail(database);
	sqlite3_close(handle);
	return false;
}

enum read_result database_close(struct database *database, bool found)
{
	sqlite3_close(database->handle);
	dictionary_free(&database->string_ids);
	dictionary_free(&database->string_texts);
	free(database->strings.items);
	return database->failed ? READ_FAILED : found ? READ_DONE : READ_ABSENT;
}

/* `column` may be NULL. */
static bool has(const struct database *database, const char *table, const char *column)
{
	return sqlite3_table_column_metadata(database->handle, NULL, table, column, NULL, NULL, NULL, NULL, NULL) ==
	       SQLITE_OK;
}

bool database_file_has(struct reading *reading, const char *table)
{
	struct database database;
	if (!database_open(&database, reading))
		return false;
	return database_close(&database, has(&database, table, NULL)) == READ_DONE;
}

/* Frees `sql`. */
static struct cursor prepare(struct database *database, char *sql)
{
	struct cursor cursor = { database };
	if (!database->failed && sqlite3_prepare_v2(database->handle, sql, -1, &cursor.statement, NULL) != SQLITE_OK)
		fail(database);
	free(sql);
	return cursor;
}

static void add_column(struct buffer *sql, struct database *database, const char *table, char *spellings)
{
	bool optional = *spellings == '?';
	char *rest = spellings + optional, *name;
	while ((name = strsep(&rest, "|")) && !has(database, table, name))
		continue;
	buffer_format(sql, name ? "\"%s\"," : "null,", name);
	if (name || optional || database->failed)
		return;
	reading_note(database->reading, SEVERITY_ERROR, _("table %s has no column %s; file skipped"), table, spellings);
	database->failed = true;
}

struct cursor database_scan(struct database *database, const char *table, const char *columns)
{
	if (!has(database, table, NULL))
		return (struct cursor){ database };
	struct buffer sql = { 0 };
	const char *item;
	buffer_add(&sql, "select ");
	for (size_t length; (length = next_item(&columns, &item));) {
		char *spellings = format_text("%.*s", (int)length, item);
		add_column(&sql, database, table, spellings);
		free(spellings);
	}
	buffer_truncate(&sql, sql.length - 1);
	buffer_format(&sql, " from %s", table);
	return prepare(database, sql.bytes);
}

struct cursor database_find(struct database *database, const char *table, const char *column, int64_t value)
{
	if (!has(database, table, column))
		return (struct cursor){ database };
	return prepare(database, format_text("select * from %s where %s = %lld", table, column, (long long)value));
}

void cursor_close(struct cursor *cursor)
{
	sqlite3_finalize(cursor->statement);
	cursor->statement = NULL;
}

bool cursor_next(struct cursor *cursor)
{
	struct database *database = cursor->database;
	int state = cursor->statement ? sqlite3_step(cursor->statement) : SQLITE_DONE;
	if (state == SQLITE_ROW)
		return true;
	if (state != SQLITE_DONE)
		fail(database);
	cursor_close(cursor);
	/* Pages read stand in for the bytes. */
	int pages = 0, most;
	sqlite3_db_status(database->handle, SQLITE_DBSTATUS_CACHE_MISS, &pages, &most, true);
	if (database->reading->progress)
		*database->reading->progress += 4 * KIB * pages;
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
	int64_t value = NONE;
	int type = sqlite3_column_type(cursor->statement, column);
	if (type == SQLITE_INTEGER)
		return __builtin_mul_overflow(sqlite3_column_int64(cursor->statement, column), powers[decimals],
					      &value) ?
			       NONE :
			       value;
	if (type == SQLITE_FLOAT) {
		long double scaled =
			(long double)sqlite3_column_double(cursor->statement, column) * (long double)powers[decimals];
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
	return cursor_integer(cursor, column) == NONE ? NAN : sqlite3_column_double(cursor->statement, column);
}

int64_t cursor_step(const struct cursor *cursor, int column)
{
	const char *text = cursor_text(cursor, column);
	int64_t step;
	return text && parse_integer(text + (starts_with(text, "step") ? strlen("step") : 0), &step) ? step : NONE;
}

static const char *keep(struct database *database, const char *text)
{
	return text ? dictionary_key(&database->string_texts,
				     dictionary_add(&database->string_texts, text, strlen(text))) :
		      NULL;
}

static void load_strings(struct database *database)
{
	database->has_strings = true;
	for (struct cursor row =
		     database_scan(database, has(database, "StringIds", NULL) ? "StringIds" : "STRING_IDS", "id value");
	     cursor_next(&row);) {
		int64_t id = cursor_integer(&row, 0);
		if (dictionary_add_new(&database->string_ids, &id, sizeof(id)))
			VECTOR_PUSH(database->strings, keep(database, cursor_text(&row, 1)));
	}
}

const char *cursor_string(const struct cursor *cursor, int column)
{
	struct database *database = cursor->database;
	int64_t id = cursor_integer(cursor, column);
	if (id == NONE)
		return keep(database, cursor_text(cursor, column));
	if (!database->has_strings)
		load_strings(database);
	size_t number = dictionary_find(&database->string_ids, &id, sizeof(id));
	return number == NOT_FOUND ? NULL : database->strings.items[number];
}
