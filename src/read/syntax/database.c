#include "read/syntax/database.h"

#include <sys/stat.h>
#include <unistd.h>

#include "base/text.h"
#include "read/syntax/database_handles.h"
#include "read/syntax/stream.h"

enum { VALUE_LIMIT_MIB = 16, STEPS_BETWEEN_CHECKS = 20000 };

void database_fail_with(struct database *database, int error, const char *cause)
{
	struct reading *reading = database->reading;
	bool silent = database->failed || job_cancelled(reading->job);
	database->failed = true;
	if (silent)
		return;

	if (error == SQLITE_TOOBIG)
		reading_note(reading, SEVERITY_ERROR, _("%s: a value passes the limit of %d MiB; file skipped"), cause,
			     VALUE_LIMIT_MIB);
	else
		reading_note(reading, SEVERITY_ERROR, _("%s; copy or parse the capture again"), cause);
}

void database_fail(struct database *database)
{
	database_fail_with(database, sqlite3_errcode(database->handle), sqlite3_errmsg(database->handle));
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
static bool open_handle(const struct database *database, sqlite3 **opened)
{
	const int flags = SQLITE_OPEN_READONLY | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX;
	char *uri = uri_of(database->reading->path);
	int state = sqlite3_open_v2(uri, opened, flags, NULL);
	free(uri);

	sqlite3 *handle = allocated(*opened);
	if (state != SQLITE_OK)
		return false;

	sqlite3_db_config(handle, SQLITE_DBCONFIG_ENABLE_VIEW, 0, NULL);
	sqlite3_db_config(handle, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, NULL);
	sqlite3_db_config(handle, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
	sqlite3_limit(handle, SQLITE_LIMIT_LENGTH, VALUE_LIMIT_MIB * MIB);
	sqlite3_progress_handler(handle, STEPS_BETWEEN_CHECKS, should_interrupt, database->reading);

	/* Exclusive keeps a log's index in memory, not in a file. A scan reads no page twice, so a small cache does. */
	const char *sql = "pragma locking_mode = exclusive; pragma cache_size = 32; select count(*) from sqlite_master";
	return sqlite3_exec(handle, sql, NULL, NULL, NULL) == SQLITE_OK;
}

bool database_open(struct database *database, struct reading *reading)
{
	*database = (struct database){ .reading = reading };

	int descriptor = open_regular(reading);
	if (descriptor < 0)
		return false;

	database->bytes = lseek(descriptor, 0, SEEK_END);
	close(descriptor);

	if (has_side_file(reading->path, "-journal"))
		reading_note(reading, SEVERITY_WARNING, _("a journal lies beside it, so it may be half written"));
	if (open_handle(database, &database->handle)) {
		VECTOR_PUSH(database->connections, database->handle);
		return true;
	}

	database_fail(database);
	sqlite3_close(database->handle);
	return false;
}

enum read_result database_close(struct database *database, bool found)
{
	EACH(connection, database->connections)
		sqlite3_close(*connection);

	free(database->connections.items);
	id_numbers_free(&database->string_ids);
	dictionary_free(&database->string_texts);
	free(database->strings.items);

	if (database->failed)
		return READ_FAILED;
	return found ? READ_DONE : READ_ABSENT;
}

bool database_has_column(const struct database *database, const char *table, const char *column)
{
	int state = sqlite3_table_column_metadata(database->handle, NULL, table, column, NULL, NULL, NULL, NULL, NULL);
	return state == SQLITE_OK;
}

bool database_has_table(const struct database *database, const char *table)
{
	return database_has_column(database, table, NULL);
}

bool database_file_has(struct reading *reading, const char *table)
{
	struct database database;
	if (!database_open(&database, reading))
		return false;

	bool found = database_has_table(&database, table);
	return database_close(&database, found) == READ_DONE;
}

size_t database_open_connections(struct database *database, size_t wanted)
{
	while (database->connections.count < wanted) {
		sqlite3 *connection;
		if (!open_handle(database, &connection)) {
			sqlite3_close(connection);
			break;
		}
		VECTOR_PUSH(database->connections, connection);
	}

	return MIN(wanted, database->connections.count);
}
