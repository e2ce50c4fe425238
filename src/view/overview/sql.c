/* The rows of one SQL statement over the views. It runs in memory, and can only read. */
#include <math.h>
#include <string.h>

#include "base/ascii.h"
#include "base/number.h"
#include "base/suggestion.h"
#include "base/text.h"
#include "view/overview/sql_tables.h"
#include "view/query.h"

enum {
	ROW_LIMIT = 10000000,
	MEMORY_LIMIT_MIB = 432, /* for a result's cells and distinct texts, and again for what SQLite sorts or keeps */
	BYTES_BESIDE_TEXT = 56,
	VALUE_LIMIT_MIB = 16, /* for one text or blob */
	STEPS_BETWEEN_CHECKS = 10000, /* SQLite's instructions between two checks for cancelling */
};

/* SQLite types each value and we each column, so the values wait with their types until all are there. */
struct answer {
	VECTOR(union cell) cells; /* row after row */
	VECTOR(unsigned char) types; /* each cell's, apart from it because a struct of both would take 16 bytes */
	int64_t rows, text_bytes;
};

static const char *take_text(struct answer *answer, struct table *table, sqlite3_stmt *statement, int column)
{
	size_t known_before = table->texts.keys.count;
	const char *text = table_text(table, (const char *)sqlite3_column_text(statement, column));

	if (table->texts.keys.count > known_before)
		answer->text_bytes += sqlite3_column_bytes(statement, column) + BYTES_BESIDE_TEXT;
	return text;
}

static void take_value(struct answer *answer, struct table *table, sqlite3_stmt *statement, int column)
{
	int type = sqlite3_column_type(statement, column);
	if (type == SQLITE_BLOB)
		type = SQLITE_TEXT;

	union cell cell = { 0 };
	if (type == SQLITE_INTEGER)
		cell.integer = sqlite3_column_int64(statement, column);
	else if (type == SQLITE_FLOAT)
		cell.real = sqlite3_column_double(statement, column);
	else if (type == SQLITE_TEXT)
		cell.text = take_text(answer, table, statement, column);

	VECTOR_PUSH(answer->cells, cell);
	VECTOR_PUSH(answer->types, (unsigned char)type);
}

/* A column keeps the unit that its view declared, as long as its values suit that. */
static enum unit unit_of(const struct answer *answer, sqlite3_stmt *statement, int column)
{
	size_t column_count = (size_t)sqlite3_column_count(statement);
	bool has_texts = false;
	bool has_reals = false;
	for (size_t i = (size_t)column; i < answer->types.count; i += column_count) {
		has_texts |= answer->types.items[i] == SQLITE_TEXT;
		has_reals |= answer->types.items[i] == SQLITE_FLOAT;
	}

	enum unit declared = sql_column_unit(statement, column);
	if (has_texts)
		return declared == UNIT_PATH ? UNIT_PATH : UNIT_TEXT;

	if (has_reals) {
		bool suits = sql_unit_is_time(declared) || declared == UNIT_PERCENT || declared == UNIT_RATIO;
		return suits ? declared : UNIT_REAL;
	}

	bool suits = declared == UNIT_ID || declared == UNIT_BYTES;
	return suits ? declared : UNIT_COUNT;
}

/* Turns a value of an SQLite type into a cell of that unit. */
static union cell converted(struct table *table, union cell value, int type, enum unit unit)
{
	if (type == SQLITE_NULL || (type == SQLITE_FLOAT && !isfinite(value.real)))
		return cell_missing(unit);
	if (type == SQLITE_TEXT)
		return value;

	if (unit_storage(unit) == STORED_TEXT) {
		if (type == SQLITE_INTEGER)
			return (union cell){ .text = table_format(table, "%lld", (long long)value.integer) };
		return (union cell){ .text = table_format(table, "%.15g", value.real) };
	}

	double number = type == SQLITE_INTEGER ? (double)value.integer : value.real;
	if (sql_unit_is_time(unit))
		return (union cell){ .integer = rounded(number * 1e3) };
	if (unit_storage(unit) == STORED_REAL)
		return (union cell){ .real = number };
	return value;
}

/* A name that an earlier column has gets the column's number after it, as in "rank:2". */
static const char *unique_id(struct table *table, sqlite3_stmt *statement, int column)
{
	const char *name = allocated((char *)sqlite3_column_name(statement, column));
	const char *id = table_text(table, name);

	while (table_column(table, id) != NO_COLUMN)
		id = table_format(table, "%s:%d", id, column + 1);
	return id;
}

static bool is_quantity(enum unit unit)
{
	return unit_storage(unit) != STORED_TEXT && unit != UNIT_ID;
}

static void add_columns(struct table *table, const struct answer *answer, sqlite3_stmt *statement)
{
	for (int i = 0; i < sqlite3_column_count(statement); i++) {
		const char *id = unique_id(table, statement, i);
		enum unit unit = unit_of(answer, statement, i);
		struct column column = {
			.id = id,
			.title = id,
			.help = "",
			.unit = unit,
			.largest_first = is_quantity(unit),
			.mixed = true,
		};

		table_add_columns(table, &column, 1);
	}
}

static void add_rows(struct table *table, const struct answer *answer)
{
	size_t column_count = table->columns.count;

	for (size_t first = 0; first < answer->cells.count; first += column_count) {
		const union cell *values = &answer->cells.items[first];
		const unsigned char *types = &answer->types.items[first];

		union cell *row = table_add_row(table);
		for (size_t i = 0; i < column_count; i++)
			row[i] = converted(table, values[i], types[i], table->columns.items[i].unit);
	}
}

static bool has_room(const struct answer *answer)
{
	int64_t cell_bytes = (int64_t)(answer->cells.count * (sizeof(union cell) + 1));
	return answer->rows < ROW_LIMIT && cell_bytes + answer->text_bytes < MEMORY_LIMIT_MIB * MIB;
}

/* False if SQLite stopped with an error. A result that is too large fails the table. */
static bool run_statement(struct table *table, sqlite3_stmt *statement)
{
	struct answer answer = { 0 };
	int64_t usual_heap_limit = sqlite3_hard_heap_limit64(sqlite3_memory_used() + MEMORY_LIMIT_MIB * MIB);
	int status = sqlite3_step(statement);
	while (status == SQLITE_ROW && has_room(&answer)) {
		for (int i = 0; i < sqlite3_column_count(statement); i++)
			take_value(&answer, table, statement, i);

		answer.rows++;
		status = sqlite3_step(statement);
	}
	sqlite3_hard_heap_limit64(usual_heap_limit);
	sqlite3_soft_heap_limit64(usual_heap_limit);

	if (status == SQLITE_DONE) {
		add_columns(table, &answer, statement);
		add_rows(table, &answer);
	} else if (status == SQLITE_ROW) {
		table_fail(table, OUTCOME_NO_DATA, _("The result passes the limit of %d rows or %d MiB; add a LIMIT."),
			   ROW_LIMIT, MEMORY_LIMIT_MIB);
	} else if (status == SQLITE_NOMEM) {
		table_fail(table, OUTCOME_NO_DATA,
			   _("Sorting or joining passes the limit of %d MiB; select fewer rows or columns."),
			   MEMORY_LIMIT_MIB);
	} else if (status == SQLITE_TOOBIG) {
		table_fail(table, OUTCOME_USAGE, _("A value passes the limit of %d MiB."), VALUE_LIMIT_MIB);
	}

	free(answer.cells.items);
	free(answer.types.items);
	return status == SQLITE_DONE || status == SQLITE_ROW;
}

/* Adds the names that may have been meant: those of all tables, or of the columns of the statement's tables. */
static void add_candidate_names(struct buffer *names, const char *statement, const char *reason)
{
	bool lacks_table = starts_with(reason, "no such table: ");
	bool lacks_column = starts_with(reason, "no such column: ");

	for (size_t i = 0; i < view_count; i++) {
		char *name = sql_table_name(views[i]);
		if (lacks_table)
			buffer_format(names, " %s", name);

		if (lacks_column && ascii_casestr(statement, name)) {
			add_column_ids(names, views[i]->keys, views[i]->key_count);
			add_column_ids(names, views[i]->columns, views[i]->column_count);
		}
		free(name);
	}
}

/* What follows the last space or dot. */
static const char *last_word(const char *text)
{
	const char *word = text + strlen(text);
	while (word > text && !strchr(" .", word[-1]))
		word--;

	return word;
}

static void refuse_statement(struct table *table, const char *statement, const char *reason)
{
	struct buffer names = { 0 };
	add_candidate_names(&names, statement, reason);

	const char *word = last_word(reason);
	const char *candidates = list_has(names.bytes, word) ? NULL : names.bytes;
	char *suggestion = suggestion_for(word, strlen(word), candidates);
	table_fail(table, OUTCOME_USAGE, _("SQL: %s.%s The tables are the views, with _ for -."), reason, suggestion);

	free(suggestion);
	buffer_free(&names);
}

static int authorise(void *context, int action, const char *first, const char *second, const char *database,
		     const char *trigger)
{
	(void)context, (void)first, (void)second, (void)database, (void)trigger;

	bool forbidden = action == SQLITE_ATTACH || action == SQLITE_DETACH || action == SQLITE_PRAGMA;
	return forbidden ? SQLITE_DENY : SQLITE_OK;
}

static int should_interrupt(void *job)
{
	return job_unwanted(job);
}

/* The database has the views as its tables, and reaches no file. The caller closes it. */
static sqlite3 *open_database(const struct request *request)
{
	sqlite3 *database;
	sqlite3_open_v2(":memory:", &database, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, NULL);
	sqlite3_exec(allocated(database), "pragma temp_store = memory", NULL, NULL, NULL);

	/* Otherwise a misspelt column in double quotes would pass as a string. */
	sqlite3_db_config(database, SQLITE_DBCONFIG_DQS_DML, 0, NULL);

	sqlite3_limit(database, SQLITE_LIMIT_ATTACHED, 0);
	sqlite3_limit(database, SQLITE_LIMIT_LENGTH, VALUE_LIMIT_MIB * MIB);
	sqlite3_set_authorizer(database, authorise, NULL);
	sqlite3_progress_handler(database, STEPS_BETWEEN_CHECKS, should_interrupt, (void *)request->selection->job);

	sql_add_tables(database, request);
	return database;
}

static bool is_select(sqlite3_stmt *statement)
{
	return statement && sqlite3_stmt_readonly(statement) && sqlite3_column_count(statement) > 0;
}

/* Returns SQLite's status, or SQLITE_AUTH for anything but a single SELECT. The caller finalises the statement. */
static int prepare_select(sqlite3 *database, const char *text, sqlite3_stmt **statement)
{
	const char *rest;
	int status = sqlite3_prepare_v2(database, text, -1, statement, &rest);
	if (status != SQLITE_OK)
		return status;

	sqlite3_stmt *second = NULL;
	status = sqlite3_prepare_v2(database, rest, -1, &second, NULL);
	if (status != SQLITE_OK)
		return status;

	if (second) {
		sqlite3_finalize(second);
		return SQLITE_AUTH;
	}

	return is_select(*statement) ? SQLITE_OK : SQLITE_AUTH;
}

static void build(const struct request *request)
{
	struct table *table = request->table;
	const char *text = request->query->statement;
	sqlite3 *database = open_database(request);
	table->when_empty = _("The query gave no rows.");

	sqlite3_stmt *statement = NULL;
	int status = prepare_select(database, text, &statement);
	bool ran = status == SQLITE_OK && run_statement(table, statement);

	/* A view that could not be built has failed the table already, with a better reason than SQLite's. */
	if (status == SQLITE_AUTH)
		table_fail(table, OUTCOME_USAGE, _("Give one SELECT statement: nothing can be written or attached."));
	else if (!ran && table->outcome == OUTCOME_DONE)
		refuse_statement(table, text, sqlite3_errmsg(database));

	sqlite3_finalize(statement);
	sqlite3_close(database);
}

const struct view sql_view = {
	.name = "sql",
	.title = "SQL",
	.help = N_("The result of a query in which each view is a table"),
	.build = build,
};
