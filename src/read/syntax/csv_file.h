/* A CSV file read by column name, however it was saved: any delimiter, decimal mark, title rows or header case. */
#pragma once

#include "read/syntax/csv_rows.h"

enum { CSV_SPELLING_LIMIT = 4 };

struct csv_field {
	const char *names[CSV_SPELLING_LIMIT]; /* matched ignoring case, spaces and underscores */
	bool required;
	bool numeric; /* its cells can show the file's decimal mark */
};

struct csv_file {
	struct csv_rows rows;
	const struct csv_field *fields;
	size_t field_count;
	size_t *columns; /* of each field, or SIZE_MAX */
	size_t *spellings; /* which of its names each field had */
	VECTOR(char *) header;

	char delimiter;
	char decimal_mark; /* 0 if the file does not settle it */
	bool row_bad; /* the current row has been rejected */
	bool last_cell_filled; /* in every row so far */
	struct buffer number; /* room to rewrite a number in */

	size_t mangled_instants; /* how many start times a spreadsheet has cut short */
	int64_t first_mangled_line;
};

/*
 * Finds the header that has the required fields or, given no fields, the first row that looks like one.
 * On failure there is a note and nothing to close.
 */
bool csv_file_open(struct csv_file *file, struct reading *reading, const struct csv_field *fields, size_t count);
void csv_file_close(struct csv_file *file);

/* Whether csv_file_open would succeed. */
bool csv_file_has_fields(struct reading *reading, const struct csv_field *fields, size_t count);

/* Calls `take` for each row. Fails if there were faults and it took none. */
enum read_result csv_file_each(struct reading *reading, const struct csv_field *fields, size_t count,
			       void (*take)(struct csv_file *file, struct reading *reading));

/* Whether a row or the rest of the file was lost. */
bool csv_file_spoilt(const struct csv_file *file);

/* Moves to the next row. One whose cells do not match the header's is skipped, with a note. */
bool csv_file_next(struct csv_file *file);

/* Makes the row at `offset` current. */
bool csv_file_row_at(struct csv_file *file, int64_t offset);

/* Passes on each cell of the current row, with its column's title. */
void csv_file_give_row(const struct csv_file *file, field_sink *sink, void *context);

/* Whether the header has a column for that field. */
bool csv_file_has(const struct csv_file *file, size_t field);

/* NULL if the column is absent or the cell says nothing. Valid until the next row. */
const char *csv_file_text(const struct csv_file *file, size_t field);

/*
 * A count of 10^-decimals, or NONE. A cell that is not a number gets a note; in a required field that, or a
 * missing value, sets `row_bad`.
 */
int64_t csv_file_fixed(struct csv_file *file, size_t field, int decimals);

/* Reads a number as csv_file_fixed does, but by its column's place. It is never required. */
int64_t csv_file_cell_fixed(struct csv_file *file, size_t column, int decimals);

/* Reads microseconds as ns. One that a spreadsheet has cut to scientific notation is NONE; closing notes how many. */
int64_t csv_file_instant(struct csv_file *file, size_t field);

/* Sets `row_bad`, with a note unless it is set already. */
void csv_file_reject(struct csv_file *file, const char *format, ...) PRINTF_LIKE(2, 3);

/* Rejects a row of totals whose figures are impossible. Returns whether the row is good. */
bool csv_file_admit_total(struct csv_file *file, int64_t calls, int64_t total);

/* Whether this is a line of sums that someone added in a spreadsheet. */
bool is_total_label(const char *text);

/* Whether a cell is empty, or says "N/A" or the like. */
bool is_missing_text(const char *text);

/* Compares two column titles, ignoring case, spaces and underscores. */
bool csv_names_match(const char *a, const char *b);

/* Whether the title lies anywhere in the text, compared as csv_names_match does. */
bool csv_text_has_name(const char *text, const char *name);
