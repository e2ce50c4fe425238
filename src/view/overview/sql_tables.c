#include "view/overview/sql_tables.h"

#include <string.h>

#include "view/query.h"

struct source {
	const struct view *view;
	const struct request *request;
};

struct view_table {
	sqlite3_vtab base;
	struct result result;
	VECTOR(size_t) columns;
};

struct row_cursor {
	sqlite3_vtab_cursor base;
	size_t at;
};

static bool is_time(enum unit unit)
{
	return unit == UNIT_TIME || unit == UNIT_INSTANT;
}

/* A declared type ends in the number of its unit, which so comes back with the result. */
static int declare(sqlite3 *database, struct view_table *own)
{
	static const char *const types[] = {
		[STORED_TEXT] = "TEXT", [STORED_INTEGER] = "INTEGER", [STORED_REAL] = "REAL"
	};
	sqlite3_str *text = sqlite3_str_new(database);
	EACH(column, own->result.table->columns) {
		if (!column->id || column->unit == UNIT_BAR)
			continue;
		sqlite3_str_appendf(text, "%s\"%w\" %s UNIT%d", own->columns.count ? ", " : "create table x(",
				    column->id, types[is_time(column->unit) ? STORED_REAL : unit_storage(column->unit)],
				    column->unit);
		VECTOR_PUSH(own->columns, (size_t)(column - own->result.table->columns.items));
	}
	sqlite3_str_appendall(text, ")");
	char *statement = allocated(sqlite3_str_finish(text));
	int status = sqlite3_declare_vtab(database, statement);
	sqlite3_free(statement);
	return status;
}

enum unit sql_column_unit(sqlite3_stmt *statement, int column)
{
	const char *type = sqlite3_column_decltype(statement, column), *unit = type ? strstr(type, " UNIT") : NULL;
	return unit ? (enum unit)strtol(unit + strlen(" UNIT"), NULL, 10) : UNIT_BAR;
}

static int disconnect(sqlite3_vtab *table)
{
	struct view_table *own = (struct view_table *)table;
	result_free(&own->result);
	free(own->columns.items);
	free(own);
	return SQLITE_OK;
}

static int connect_view(sqlite3 *database, void *context, int count, const char *const *words, sqlite3_vtab **table,
			char **error)
{
	const struct source *source = context;
	const struct request *request = source->request;
	struct view_table *own = allocate(1, sizeof(*own));
	(void)count, (void)words;
	own->result = query_run(
		&(struct query){ source->view, request->query->scope, .base = request->query->scope, .unfolded = true },
		request->context, request->selection->job);
	notes_append(&request->table->notes, &own->result.table->notes);
	int status = result_problem(&own->result) ? SQLITE_ERROR : declare(database, own);
	if (result_problem(&own->result))
		table_fail(request->table, result_outcome(&own->result), _("%s: %s"), source->view->name,
			   result_problem(&own->result));
	if (own->result.table->coverage)
		request->table->coverage = table_text(request->table, own->result.table->coverage);
	*error = NULL;
	*table = status == SQLITE_OK ? &own->base : NULL;
	if (status != SQLITE_OK)
		disconnect(&own->base);
	return status;
}

static int plan(sqlite3_vtab *table, sqlite3_index_info *index)
{
	index->estimatedRows = (sqlite3_int64)((struct view_table *)table)->result.rows.count;
	index->estimatedCost = (double)index->estimatedRows + 1;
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
	((struct row_cursor *)cursor)->at = 0;
	return SQLITE_OK;
}

static int advance(sqlite3_vtab_cursor *cursor)
{
	((struct row_cursor *)cursor)->at++;
	return SQLITE_OK;
}

static int is_at_end(sqlite3_vtab_cursor *cursor)
{
	return ((struct row_cursor *)cursor)->at >= ((struct view_table *)cursor->pVtab)->result.rows.count;
}

static int give_cell(sqlite3_vtab_cursor *cursor, sqlite3_context *answer, int index)
{
	const struct view_table *own = (struct view_table *)cursor->pVtab;
	enum unit unit = own->result.table->columns.items[own->columns.items[index]].unit;
	union cell cell = table_cell(own->result.table, own->result.rows.items[((struct row_cursor *)cursor)->at],
				     own->columns.items[index]);
	if (cell_is_missing(unit, cell))
		sqlite3_result_null(answer);
	else if (unit_storage(unit) == STORED_TEXT)
		sqlite3_result_text(answer, cell.text, -1, SQLITE_STATIC);
	else if (unit_storage(unit) == STORED_REAL || is_time(unit))
		sqlite3_result_double(answer, is_time(unit) ? (double)cell.integer / 1e3 : cell.real);
	else
		sqlite3_result_int64(answer, cell.integer);
	return SQLITE_OK;
}

static int give_row_id(sqlite3_vtab_cursor *cursor, sqlite3_int64 *id)
{
	*id = (sqlite3_int64)((struct row_cursor *)cursor)->at + 1;
	return SQLITE_OK;
}

char *sql_table_name(const struct view *view)
{
	char *name = copy_text(view->name);
	for (char *dash; (dash = strchr(name, '-'));)
		*dash = '_';
	return name;
}

void sql_add_tables(sqlite3 *database, const struct request *request)
{
	static const sqlite3_module module = { .xConnect = connect_view,
					       .xBestIndex = plan,
					       .xDisconnect = disconnect,
					       .xOpen = open_cursor,
					       .xClose = close_cursor,
					       .xFilter = rewind_cursor,
					       .xNext = advance,
					       .xEof = is_at_end,
					       .xColumn = give_cell,
					       .xRowid = give_row_id };
	for (size_t i = 0; i < view_count; i++) {
		struct source *source = allocate(1, sizeof(*source));
		char *name = sql_table_name(views[i]);
		*source = (struct source){ views[i], request };
		sqlite3_create_module_v2(database, name, &module, source, free);
		free(name);
	}
}
