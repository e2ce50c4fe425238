#include "view/overview/sql_tables.h"

#include <string.h>

#include "view/query.h"

/* A declared type ends in this and the number of its unit, which so comes back with the result. */
#define UNIT_MARK " UNIT"

/* What SQLite hands back when a statement first names a view. */
struct table_source {
	const struct view *view;
	const struct request *request;
};

/* SQLite knows this struct and the next only by their first members. */
struct view_table {
	sqlite3_vtab base;
	struct result result;
	VECTOR(size_t) columns; /* the result's column for each that SQL has */
};

struct row_cursor {
	sqlite3_vtab_cursor base;
	size_t position; /* among the result's rows */
};

static struct view_table *as_view_table(sqlite3_vtab *table)
{
	return (struct view_table *)table;
}

static struct row_cursor *as_row_cursor(sqlite3_vtab_cursor *cursor)
{
	return (struct row_cursor *)cursor;
}

bool sql_unit_is_time(enum unit unit)
{
	return unit == UNIT_TIME || unit == UNIT_INSTANT;
}

static const char *sql_type_name(enum unit unit)
{
	static const char *const names[] = {
		[STORED_TEXT] = "TEXT",
		[STORED_INTEGER] = "INTEGER",
		[STORED_REAL] = "REAL",
	};

	return sql_unit_is_time(unit) ? names[STORED_REAL] : names[unit_storage(unit)];
}

static int declare_columns(sqlite3 *database, struct view_table *view_table)
{
	const struct table *table = view_table->result.table;
	sqlite3_str *text = sqlite3_str_new(database);

	for (size_t i = 0; i < table->columns.count; i++) {
		const struct column *column = &table->columns.items[i];
		if (!column->id || column->unit == UNIT_BAR)
			continue;

		sqlite3_str_appendall(text, view_table->columns.count ? ", " : "create table x(");
		sqlite3_str_appendf(text, "\"%w\" %s" UNIT_MARK "%d", column->id, sql_type_name(column->unit),
				    column->unit);
		VECTOR_PUSH(view_table->columns, i);
	}
	sqlite3_str_appendall(text, ")");

	char *statement = allocated(sqlite3_str_finish(text));
	int status = sqlite3_declare_vtab(database, statement);
	sqlite3_free(statement);
	return status;
}

enum unit sql_column_unit(sqlite3_stmt *statement, int column)
{
	const char *type = sqlite3_column_decltype(statement, column);
	const char *mark = type ? strstr(type, UNIT_MARK) : NULL;
	if (!mark)
		return UNIT_TEXT;

	return (enum unit)strtol(mark + strlen(UNIT_MARK), NULL, 10);
}

static int disconnect_view(sqlite3_vtab *table)
{
	struct view_table *view_table = as_view_table(table);

	result_free(&view_table->result);
	free(view_table->columns.items);
	free(view_table);
	return SQLITE_OK;
}

/* The view's notes, coverage and any failure go to the statement's table. */
static struct result run_view(const struct view *view, const struct request *request)
{
	struct table *table = request->table;
	struct scope scope = request->query->scope;
	struct query query = { .view = view, .scope = scope, .base = scope, .unfolded = true };
	struct result result = query_run(&query, request->context, request->selection->job);

	notes_append(&table->notes, &result.table->notes);
	if (result_problem(&result))
		table_fail(table, result_outcome(&result), _("%s: %s"), view->name, result_problem(&result));
	if (result.table->coverage)
		table->coverage = table_text(table, result.table->coverage);

	return result;
}

static int connect_view(sqlite3 *database, void *context, int count, const char *const *words, sqlite3_vtab **table,
			char **error)
{
	const struct table_source *source = context;
	(void)count, (void)words;
	*table = NULL;
	*error = NULL;

	struct view_table *view_table = allocate(1, sizeof(*view_table));
	view_table->result = run_view(source->view, source->request);

	int status = result_problem(&view_table->result) ? SQLITE_ERROR : declare_columns(database, view_table);
	if (status == SQLITE_OK)
		*table = &view_table->base;
	else
		disconnect_view(&view_table->base);

	return status;
}

/* There are no indexes, so every plan reads all the rows. */
static int estimate_cost(sqlite3_vtab *table, sqlite3_index_info *index)
{
	size_t row_count = as_view_table(table)->result.rows.count;

	index->estimatedRows = (sqlite3_int64)row_count;
	index->estimatedCost = (double)row_count + 1;
	return SQLITE_OK;
}

static int open_cursor(sqlite3_vtab *table, sqlite3_vtab_cursor **cursor)
{
	(void)table;
	*cursor = allocate(1, sizeof(struct row_cursor));
	return SQLITE_OK;
}

static int close_cursor(sqlite3_vtab_cursor *cursor)
{
	free(cursor);
	return SQLITE_OK;
}

static int rewind_cursor(sqlite3_vtab_cursor *cursor, int index, const char *index_name, int count,
			 sqlite3_value **values)
{
	(void)index, (void)index_name, (void)count, (void)values;
	as_row_cursor(cursor)->position = 0;
	return SQLITE_OK;
}

static int advance_cursor(sqlite3_vtab_cursor *cursor)
{
	as_row_cursor(cursor)->position++;
	return SQLITE_OK;
}

static int is_at_end(sqlite3_vtab_cursor *cursor)
{
	return as_row_cursor(cursor)->position >= as_view_table(cursor->pVtab)->result.rows.count;
}

static int give_cell(sqlite3_vtab_cursor *cursor, sqlite3_context *answer, int index)
{
	const struct view_table *view_table = as_view_table(cursor->pVtab);
	const struct result *result = &view_table->result;
	size_t row = result->rows.items[as_row_cursor(cursor)->position];
	size_t column = view_table->columns.items[index];

	enum unit unit = result->table->columns.items[column].unit;
	union cell cell = table_cell(result->table, row, column);

	if (cell_is_missing(unit, cell))
		sqlite3_result_null(answer);
	else if (sql_unit_is_time(unit))
		sqlite3_result_double(answer, (double)cell.integer / 1e3);
	else if (unit_storage(unit) == STORED_TEXT)
		sqlite3_result_text(answer, cell.text, -1, SQLITE_STATIC);
	else if (unit_storage(unit) == STORED_REAL)
		sqlite3_result_double(answer, cell.real);
	else
		sqlite3_result_int64(answer, cell.integer);

	return SQLITE_OK;
}

static int give_row_id(sqlite3_vtab_cursor *cursor, sqlite3_int64 *id)
{
	*id = (sqlite3_int64)as_row_cursor(cursor)->position + 1;
	return SQLITE_OK;
}

/* Having no xCreate, it gives a table of the module's name without any CREATE statement. */
static const sqlite3_module view_module = {
	.xConnect = connect_view,
	.xBestIndex = estimate_cost,
	.xDisconnect = disconnect_view,
	.xOpen = open_cursor,
	.xClose = close_cursor,
	.xFilter = rewind_cursor,
	.xNext = advance_cursor,
	.xEof = is_at_end,
	.xColumn = give_cell,
	.xRowid = give_row_id,
};

char *sql_table_name(const struct view *view)
{
	char *name = copy_text(view->name);
	for (char *letter = name; *letter; letter++)
		if (*letter == '-')
			*letter = '_';

	return name;
}

void sql_add_tables(sqlite3 *database, const struct request *request)
{
	for (size_t i = 0; i < view_count; i++) {
		struct table_source *source = allocate(1, sizeof(*source));
		*source = (struct table_source){ .view = views[i], .request = request };

		char *name = sql_table_name(views[i]);
		sqlite3_create_module_v2(database, name, &view_module, source, free);
		free(name);
	}
}
