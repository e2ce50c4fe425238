/* The rows of one SQL statement over the views. It runs in memory, and can only read. */
#include <math.h>
#include <string.h>

#include "base/ascii.h"
#include "base/number.h"
#include "base/suggestion.h"
#include "base/text.h"
#include "view/overview/sql_tables.h"
#include "view/query.h"

enum { CELL_LIMIT = 50000000, VALUE_LIMIT_MIB = 16, TEXT_LIMIT_MIB = 1024, STEPS_BETWEEN_CHECKS = 10000 };

static int authorise(void *context, int action, const char *first, const char *second, const char *database,
		     const char *trigger)
{
	(void)context, (void)first, (void)second, (void)database, (void)trigger;
	return action == SQLITE_ATTACH || action == SQLITE_DETACH || action == SQLITE_PRAGMA ? SQLITE_DENY : SQLITE_OK;
}

static int on_progress(void *job)
{
	return job_unwanted(job);
}

/* SQLite types each value and we each column, so the values wait with their types until all are there. */
struct answer {
	VECTOR(union cell) cells;
	VECTOR(unsigned char) types;
	int64_t text_bytes;
};

static void take_value(struct answer *answer, struct table *table, sqlite3_stmt *statement, int column)
{
	int type = sqlite3_column_type(statement, column);
	union cell cell = { 0 };
	size_t known = table->texts.keys.count;
	if (type == SQLITE_INTEGER)
		cell.integer = sqlite3_column_int64(statement, column);
	else if (type == SQLITE_FLOAT)
		cell.real = sqlite3_column_double(statement, column);
	else if (type != SQLITE_NULL)
		cell.text = table_text(table, (const char *)sqlite3_column_text(statement, column));
	answer->text_bytes += table->texts.keys.count > known ? sqlite3_column_bytes(statement, column) : 0;
	VECTOR_PUSH(answer->cells, cell);
	VECTOR_PUSH(answer->types, (unsigned char)(type == SQLITE_BLOB ? SQLITE_TEXT : type));
}

static enum unit unit_of(const struct answer *answer, sqlite3_stmt *statement, int column)
{
	enum unit declared = sql_column_unit(statement, column);
	unsigned seen = 0;
	for (size_t i = (size_t)column; i < answer->types.count; i += (size_t)sqlite3_column_count(statement))
		seen |= 1U << answer->types.items[i];
	if (seen & 1U << SQLITE_TEXT)
		return declared == UNIT_PATH ? UNIT_PATH : UNIT_TEXT;
	if (seen & 1U << SQLITE_FLOAT)
		return declared == UNIT_TIME || declared == UNIT_INSTANT || declared == UNIT_PERCENT ||
				       declared == UNIT_RATIO ?
			       declared :
			       UNIT_REAL;
	return declared == UNIT_ID || declared == UNIT_BYTES ? declared : UNIT_COUNT;
}

static union cell converted(struct table *table, union cell cell, int type, enum unit unit)
{
	double number = type == SQLITE_INTEGER ? (double)cell.integer : cell.real;
	if (type == SQLITE_NULL || (type == SQLITE_FLOAT && !isfinite(number)))
		return cell_missing(unit);
	if (unit_storage(unit) == STORED_TEXT && type != SQLITE_TEXT)
		return (union cell){ type == SQLITE_INTEGER ? table_format(table, "%lld", (long long)cell.integer) :
							      table_format(table, "%.15g", number) };
	if (unit == UNIT_TIME || unit == UNIT_INSTANT)
		return (union cell){ .integer = rounded(number * 1e3) };
	return unit_storage(unit) == STORED_REAL ? (union cell){ .real = number } : cell;
}

static void fill_table(struct table *table, const struct answer *answer, sqlite3_stmt *statement)
{
	size_t count = (size_t)sqlite3_column_count(statement);
	for (int i = 0; i < (int)count; i++) {
		const char *id = table_text(table, allocated((char *)sqlite3_column_name(statement, i)));
		while (table_column(table, id) != NO_COLUMN)
			id = table_format(table, "%s:%d", id, i + 1);
		enum unit unit = unit_of(answer, statement, i);
		table_add_columns(
			table, &(struct column){ id, id, "", unit, .largest_first = unit > UNIT_ID, .mixed = true }, 1);
	}
	for (size_t first = 0; first < answer->cells.count; first += count) {
		union cell *row = table_add_row(table);
		for (size_t i = 0; i < count; i++)
			row[i] = converted(table, answer->cells.items[first + i], answer->types.items[first + i],
					   table->columns.items[i].unit);
	}
}

static int run_statement(struct table *table, sqlite3_stmt *statement)
{
	struct answer answer = { 0 };
	int status;
	while ((status = sqlite3_step(statement)) == SQLITE_ROW && answer.cells.count < CELL_LIMIT &&
	       answer.text_bytes < TEXT_LIMIT_MIB * MIB)
		for (int i = 0; i < sqlite3_column_count(statement); i++)
			take_value(&answer, table, statement, i);
	if (status == SQLITE_ROW)
		table_fail(table, OUTCOME_NO_DATA,
			   _("The result passes the limit of %d cells or %d MiB of text; add a LIMIT."), CELL_LIMIT,
			   TEXT_LIMIT_MIB);
	else if (status == SQLITE_DONE)
		fill_table(table, &answer, statement);
	free(answer.cells.items);
	free(answer.types.items);
	return status == SQLITE_DONE ? SQLITE_OK : status;
}

static void refuse_statement(struct table *table, const char *statement, const char *reason)
{
	bool of_table = starts_with(reason, "no such table: "), of_column = starts_with(reason, "no such column: ");
	struct buffer known = { 0 };
	for (size_t i = 0; i < view_count; i++) {
		char *name = sql_table_name(views[i]);
		if (of_table)
			buffer_format(&known, " %s", name);
		if (of_column && ascii_casestr(statement, name)) {
			add_column_ids(&known, views[i]->keys, views[i]->key_count);
			add_column_ids(&known, views[i]->columns, views[i]->column_count);
		}
		free(name);
	}
	const char *word = reason + strlen(reason);
	while (word > reason && !strchr(" .", word[-1]))
		word--;
	char *suggestion = suggestion_for(word, strlen(word), list_has(known.bytes, word) ? NULL : known.bytes);
	table_fail(table, OUTCOME_USAGE, _("SQL: %s.%s The tables are the views, with _ for -."), reason, suggestion);
	free(suggestion);
	buffer_free(&known);
}

static void build(const struct request *request)
{
	struct table *table = request->table;
	sqlite3 *database;
	sqlite3_stmt *statement = NULL, *second = NULL;
	const char *rest;
	sqlite3_open_v2(":memory:", &database, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, NULL);
	sqlite3_exec(allocated(database), "pragma temp_store = memory", NULL, NULL, NULL);
	sqlite3_db_config(database, SQLITE_DBCONFIG_DQS_DML, 0, NULL);
	sqlite3_limit(database, SQLITE_LIMIT_ATTACHED, 0);
	sqlite3_limit(database, SQLITE_LIMIT_LENGTH, VALUE_LIMIT_MIB * MIB);
	sqlite3_set_authorizer(database, authorise, NULL);
	sqlite3_progress_handler(database, STEPS_BETWEEN_CHECKS, on_progress, (void *)request->selection->job);
	sql_add_tables(database, request);
	int status = sqlite3_prepare_v2(database, request->query->statement, -1, &statement, &rest);
	if (status == SQLITE_OK)
		status = sqlite3_prepare_v2(database, rest, -1, &second, NULL);
	if (status == SQLITE_AUTH ||
	    (status == SQLITE_OK &&
	     (!statement || second || !sqlite3_stmt_readonly(statement) || !sqlite3_column_count(statement))))
		table_fail(table, OUTCOME_USAGE, _("Give one SELECT statement: nothing can be written or attached."));
	else if ((status != SQLITE_OK || run_statement(table, statement) != SQLITE_OK) &&
		 table->outcome == OUTCOME_DONE)
		refuse_statement(table, request->query->statement, sqlite3_errmsg(database));
	table->when_empty = _("The query gave no rows.");
	sqlite3_finalize(statement);
	sqlite3_finalize(second);
	sqlite3_close(database);
}

const struct view sql_view = {
	.name = "sql",
	.title = "SQL",
	.help = N_("The result of a query in which each view is a table"),
	.build = build,
};
