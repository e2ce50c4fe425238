/* A CSV file read by column name, however it was saved: any delimiter, decimal mark, title rows or header case. */
#pragma once

#include "read/csv_rows.h"

enum { CSV_SPELLING_LIMIT = 4 };

struct csv_field {
	const char *names[CSV_SPELLING_LIMIT]; /* matched ignoring case, spaces and underscores */
	bool required;
	bool numeric;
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
	bool row_bad;
	struct buffer number;
};

/*
 * Finds the header that has the required fields or, given no fields, the first row that looks like one.
 * On failure there is a note and nothing to close.
 */
bool csv_file_open(struct csv_file *file, struct reading *reading, const struct csv_field *fields, size_t count);
void csv_file_close(struct csv_file *file);

/* Whether csv_file_open would succeed. Leaves no note. */
bool csv_file_has_fields(struct reading *reading, const struct csv_field *fields, size_t count);

/* Skips, with a note, a row whose cells do not match the header's. */
bool csv_file_next(struct csv_file *file);

/* Makes the row at `offset` current. */
bool csv_file_row_at(struct csv_file *file, int64_t offset);

bool csv_file_has(const struct csv_file *file, size_t field);

/* NULL if the column is absent or the cell says nothing. Valid until the next row. */
const char *csv_file_text(const struct csv_file *file, size_t field);

/*
 * A count of 10^-decimals, or NONE. A cell that is not a number gets a note; in a required field that, or a
 * missing value, sets `row_bad`.
 */
int64_t csv_file_fixed(struct csv_file *file, size_t field, int decimals);

/* Sets `row_bad`, with a note unless it is set already. */
void csv_file_reject(struct csv_file *file, const char *format, ...) PRINTF_LIKE(2, 3);

/* Whether this is a line of sums that someone added in a spreadsheet. */
bool is_total_label(const char *text);
bool is_missing_text(const char *text);
