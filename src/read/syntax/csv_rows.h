/* Splits a file into rows of cells with libcsv, keeping each row's line and offset. Knows nothing of headers. */
#pragma once

#include <csv.h>

#include "base/buffer.h"
#include "read/syntax/stream.h"

struct csv_position {
	int64_t offset, line;
};

struct csv_rows {
	struct reading *reading;
	struct stream *stream;
	struct csv_parser parser;

	char *chunk; /* ends in a NUL */
	size_t chunk_length, chunk_at;
	int64_t chunk_offset; /* in the file */
	int64_t line; /* the one that `chunk_at` is in */
	bool after_return; /* the last byte parsed was a CR */
	bool row_done; /* libcsv has ended the current row */
	bool too_large; /* a row passed the limits, and reading has stopped */

	struct csv_position start; /* of the current row */
	struct buffer text; /* its trimmed cells, each ending in a NUL */
	VECTOR(uint32_t) cells; /* where each starts in `text` */
	bool has_nul;
	bool unended; /* the file ended before the row's line end */
};

/* On failure there is a note and nothing to close. */
bool csv_rows_open(struct csv_rows *rows, struct reading *reading);
void csv_rows_close(struct csv_rows *rows);

/* Where the next row starts. */
struct csv_position csv_rows_tell(const struct csv_rows *rows);

/* Goes to the start of a row, and reads on with that delimiter. */
void csv_rows_restart(struct csv_rows *rows, struct csv_position position, char delimiter);

/* Passes over rows whose cells are all empty. False at the end, and at a row past the limits. */
bool csv_rows_next(struct csv_rows *rows);

/* Whether reading stopped before the end of the file. */
bool csv_rows_cut_short(const struct csv_rows *rows);

static inline const char *csv_rows_cell(const struct csv_rows *rows, size_t index)
{
	return rows->text.bytes + rows->cells.items[index];
}
