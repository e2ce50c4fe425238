/* Running a query. */
#pragma once

#include "view/view.h"

/* Zeroed, it is empty. */
struct result {
	struct table *table;
	struct rows rows;
	size_t folded; /* rows that passed the filters, but are folded away */
	char *refusal; /* why the query's sort or filters do not suit the table */
};

struct result query_run(const struct query *query, const struct context *context, const struct job *job);

/* Sorts and filters a table that an equivalent query built. */
struct result query_arrange(const struct query *query, struct table *table);
bool queries_share_table(const struct query *a, const struct query *b);
void result_free(struct result *result);

enum outcome result_outcome(const struct result *result);

/* NULL if there is none. */
const char *result_problem(const struct result *result);

/* The column that the rows are in order of, or NO_COLUMN. */
size_t query_sort_column(const struct query *query, const struct table *table, bool *descending);

/* The command line that asks it of the input spelt so. */
void add_query_command(struct buffer *out, const struct query *query, const char *input);

/* Those asked for, or the default; NULL if the view has none. */
const char *query_keys(const struct query *query);

/* A space before each. */
void add_column_ids(struct buffer *out, const struct column *columns, size_t count);

/* Says that the table has no such column, and which it has. The caller frees it. */
char *column_refusal(const struct view *view, const struct table *table, const char *id);
