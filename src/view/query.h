/* Running a query, and arranging the rows of its table. */
#pragma once

#include "view/view.h"

/* The answer to a query. Zeroed, it is empty. */
struct result {
	struct table *table;
	struct rows rows;
	size_t folded; /* rows that passed the filters, but are folded away */
	char *refusal; /* why the query's sort or filters do not suit the table */
};

/* The query that runs an SQL statement, whose tables are the views of that scope. */
struct query sql_query(const char *statement, struct scope scope);

/* The query that compares a scope with a base, which is of the context's base dataset if it has one. */
struct query comparison_query(struct scope scope, struct scope base);

/* Builds the query's table and arranges its rows. The job may be NULL. */
struct result query_run(const struct query *query, const struct context *context, const struct job *job);

/* Sorts and filters a table that an equivalent query built. */
struct result query_arrange(const struct query *query, struct table *table);

/* Whether the two differ only in how they arrange the rows. */
bool queries_share_table(const struct query *a, const struct query *b);

void result_free(struct result *result);

enum outcome result_outcome(const struct result *result);

/* Why there is no answer, or NULL if there is one. */
const char *result_problem(const struct result *result);

/* The column that the rows are in order of, or NO_COLUMN. */
size_t query_sort_column(const struct query *query, const struct table *table, bool *descending);

/* Adds the command line that asks the query. `input` is the input as that line spells it, or NULL for ".". */
void add_query_command(struct buffer *out, const struct query *query, const char *input);

/* The keys that the query groups by, which may be the view's default; NULL if the view has none. */
const char *query_keys(const struct query *query);

/* Adds the id of each column that has values, with a space before it. */
void add_column_ids(struct buffer *out, const struct column *columns, size_t count);

/* Says that the table has no such column, and which it has. The caller frees it. */
char *column_refusal(const struct view *view, const struct table *table, const char *id);

/* The flags of enum call_need for the call keys that the query groups or filters by. */
unsigned query_needs(const struct query *query);
