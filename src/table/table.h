/* The result of every view. Once built it never changes, so threads share it freely. */
#pragma once

#include <stdatomic.h>

#include "base/dictionary.h"
#include "table/column.h"
#include "table/notes.h"

/* Tells the screen which widget draws a table. */
enum shape {
	SHAPE_ROWS,
	SHAPE_TREE, /* parents before their children; the columns start with enum tree_column */
	SHAPE_FIELDS, /* a label and a value to a row; the columns are field_columns */
	SHAPE_SPANS, /* events in lanes; source.context is a struct timeline */
};

enum tree_column { TREE_NAME, TREE_PATH, TREE_DEPTH, TREE_FOLDED, TREE_STATUS, TREE_BYTES, TREE_COLUMN_COUNT };
enum field_column { FIELD_LABEL, FIELD_VALUE, FIELD_TONE, FIELD_COLUMN_COUNT };
enum tone { TONE_PLAIN, TONE_QUIET, TONE_HEADING, TONE_GOOD, TONE_WARNING, TONE_BAD, TONE_COMMAND };

/* Each but OUTCOME_CANCELLED is also an exit status. */
enum outcome { OUTCOME_DONE, OUTCOME_NO_DATA, OUTCOME_USAGE, OUTCOME_INVALID, OUTCOME_UNPARSED, OUTCOME_CANCELLED };

/* Rows that are read from records when asked for, because there are too many to copy. */
struct row_source {
	union cell (*cell)(const void *context, size_t row, size_t column);
	void (*release)(void *context);
	void *context;
};

/* A chart that goes above the rows, drawn from their columns. */
struct plot {
	const char *x, *y; /* column ids; NULL if there is no chart */
	const char *series, *second; /* rows with `second` in column `series` get another mark; may be NULL */
	enum colour colour; /* of the first series */
	bool logarithmic;
	bool is_curve; /* each value holds until the next, and the area below is filled */
	const char *curve_keys; /* ids of texts that tell curves apart; the rows of several are drawn as points */
	const char *heat; /* makes it a heat map of this column over two columns of ids */
	bool is_schedule; /* makes it the lanes and blocks of output/schedule_chart.h */
	bool is_rank_map; /* makes it the cells of output/rank_map.h */
	bool yields_to_rows; /* the screen gives it only the lines that the rows leave */
	double slope, ceiling; /* of a roof over the points; 0 for none */
};

struct table {
	atomic_int references;
	enum shape shape;
	VECTOR(struct column) columns;

	size_t row_count, row_capacity;
	union cell *cells; /* row after row; unused when `source.cell` is set */
	struct row_source source;
	struct dictionary texts; /* what table_text copied; other texts must outlive the table */

	enum outcome outcome;
	const char *problem; /* why there is no result, and the way out */

	const char *lead; /* ids of the columns that people see first, in order */
	const char *pinned; /* the id, spaces and all, of a column that goes before those in `lead` */
	const char *order; /* the order of the rows as a sort, such as "-total_us", if it is one */
	const char *root; /* the directory that paths are shown below */
	const char *coverage; /* "2 of 4 ranks", if not all in scope are included */
	const char *caption; /* how to read the table, for people */
	bool exports_caption; /* it is a result itself, so JSON has it too */
	const char *when_empty; /* what having no rows means */

	enum colour (*colour_of_row)(const struct table *table, size_t row); /* of its bars, if not the column's */
	struct plot plot;
	size_t first_row; /* where the cursor starts */
	bool has_figures; /* a tree shows its columns from TREE_COLUMN_COUNT on beside the names */
	bool flame; /* the screen draws the tree as a flame graph of its column total_pct */

	bool provisional; /* something was left out to answer quickly, so the query should be asked again in full */
	int64_t deferred_bytes; /* left unread to keep within a budget */
	struct notes notes;
};

#define NO_COLUMN SIZE_MAX

extern const struct column field_columns[FIELD_COLUMN_COUNT];

/* Starts with one reference. Columns are added before the first row. */
struct table *table_new(enum shape shape);
struct table *table_retain(struct table *table);
void table_release(struct table *table);

void table_add_columns(struct table *table, const struct column *columns, size_t count);

/* Adds a row of missing cells. The pointer is valid until the next row is added. */
union cell *table_add_row(struct table *table);
union cell *table_row(struct table *table, size_t row);

/* These return a copy that lasts as long as the table. The copy of NULL is NULL. */
const char *table_text(struct table *table, const char *text);
const char *table_format(struct table *table, const char *format, ...) PRINTF_LIKE(2, 3);

/* Moves the buffer's text into the table, and frees the buffer. NULL if nothing was added to it. */
const char *table_take_text(struct table *table, struct buffer *text);

/* The name, cut to fit in a headline. The table owns the text. */
const char *brief_name(struct table *table, const char *name);

/* A text such as "147.6 ms", which the table owns. */
const char *duration_text(struct table *table, int64_t ns);

/* Sets the table's outcome and problem. */
void table_fail(struct table *table, enum outcome outcome, const char *format, ...) PRINTF_LIKE(3, 4);

/* A table of SHAPE_FIELDS, with its columns. */
struct table *table_new_fields(void);

/* Copies both texts; either may be NULL. */
void table_add_field(struct table *table, const char *label, const char *value, enum tone tone);

union cell table_cell(const struct table *table, size_t row, size_t column);

/* The colour of one part of a row's bar. */
enum colour bar_colour(const struct table *table, size_t row, const struct column *bar, size_t part);

/* The number of the column with that id, or NO_COLUMN. */
size_t table_column(const struct table *table, const char *id);

/* These give a missing value if no column has that id and that storage. */
const char *table_text_at(const struct table *table, size_t row, const char *id);
int64_t table_integer_at(const struct table *table, size_t row, const char *id);
double table_real_at(const struct table *table, size_t row, const char *id);
