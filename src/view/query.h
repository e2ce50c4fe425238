/* Running a query, and getting from its rows to the next. */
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

struct drill drill_start(const struct query *query, const struct table *table, size_t row, struct text_pool *pool);

/* Narrows the next query to the row's value in that column, and adds the value to the label. */
void drill_into(struct drill *drill, const char *id);

/* Carries the query's filters on call keys over to the next. */
void drill_keep_call_filters(struct drill *drill);
/* For a table of groups: those, and the row's keys, and compute calls only. */
void drill_into_group(struct drill *drill);
/* Narrows the next query's scope to the row's capture, rank and device. */
void drill_to_rank(struct drill *drill);
/* Leads to the timeline of the row's rank at the row's moment, as far as it has them. There need be no table or row. */
void drill_to_timeline(struct drill *drill);

/* Those asked for, or the default; NULL if the view has none. */
const char *query_keys(const struct query *query);

/* For builders: selection_visit on the records that the view needs, with the request as the context. */
bool request_visit(const struct request *request, records_visitor *visit);
/* Likewise on the host files that have such records. */
bool request_visit_holders(const struct request *request, enum record_kind kind, records_visitor *visit);

/* Adds a row that starts with PLACE_COLUMNS, or returns NULL if that device is out of scope. */
union cell *add_placed_row(const struct request *request, const struct capture *capture, int64_t device);

enum { PLACE_CAPTURE, PLACE_RANK, PLACE_DEVICE, PLACE_COLUMN_COUNT };

#define PLACE_COLUMNS \
	{ "capture", N_("Capture"), N_("The capture's path below the input"), UNIT_PATH, .key = true }, \
		{ "rank", N_("Rank"), N_("Global rank"), UNIT_ID, .key = true }, \
	{ \
		"device", N_("Device"), N_("Device number on its host"), UNIT_ID, .key = true \
	}

/* A space before each. */
void add_column_ids(struct buffer *out, const struct column *columns, size_t count);

/* Says that the table has no such column, and which it has. The caller frees it. */
char *column_refusal(const struct view *view, const struct table *table, const char *id);
