#include "read/syntax/csv_rows.h"

#include <inttypes.h>
#include <string.h>

#include "read/syntax/characters.h"
#include "read/syntax/json_table.h"

enum { CHUNK_SIZE = 60 * 1024, ROW_LIMIT_MIB = 4, CELL_LIMIT = 16384 };

static bool is_blank(char c)
{
	return c == ' ' || c == '\t' || c == '\r' || c == '\n';
}

static void take_cell(void *bytes, size_t length, void *context)
{
	struct csv_rows *rows = context;
	const char *text = bytes;

	while (length && is_blank(text[length - 1]))
		length--;
	for (; length && is_blank(*text); length--)
		text++;

	VECTOR_PUSH(rows->cells, (uint32_t)rows->text.length);
	buffer_add_bytes(&rows->text, text, length);
	rows->text.length++; /* The buffer's NUL stays, as the end of this cell. */
}

static void end_row(int terminator, void *context)
{
	struct csv_rows *rows = context;
	(void)terminator;
	rows->row_done = true;
}

static void start_parser(struct csv_rows *rows, char delimiter)
{
	csv_init(&rows->parser, 0);
	csv_set_delim(&rows->parser, (unsigned char)delimiter);
	csv_set_blk_size(&rows->parser, CHUNK_SIZE);
}

bool csv_rows_open(struct csv_rows *rows, struct reading *reading)
{
	*rows = (struct csv_rows){ .reading = reading, .line = 1 };
	if (path_is_json_table(reading->path))
		rows->stream = stream_open_descriptor(reading, json_table_as_csv(reading), NULL);
	else
		rows->stream = stream_open(reading, reading->encoding);
	if (!rows->stream)
		return false;

	rows->chunk = reallocate(NULL, CHUNK_SIZE + 1, 1);
	start_parser(rows, ',');
	return true;
}

void csv_rows_close(struct csv_rows *rows)
{
	csv_free(&rows->parser);
	stream_close(rows->stream);
	buffer_free(&rows->text);
	free(rows->cells.items);
	free(rows->chunk);
}

struct csv_position csv_rows_tell(const struct csv_rows *rows)
{
	int64_t offset = rows->chunk_offset + (int64_t)rows->chunk_at;

	/* The LF of a CRLF belongs to the row before. */
	if (rows->after_return && rows->chunk[rows->chunk_at] == '\n')
		offset++;

	return (struct csv_position){ .offset = offset, .line = rows->line };
}

void csv_rows_restart(struct csv_rows *rows, struct csv_position position, char delimiter)
{
	csv_free(&rows->parser);
	start_parser(rows, delimiter);

	int64_t within = position.offset - rows->chunk_offset;
	if (within >= 0 && within <= (int64_t)rows->chunk_length) {
		rows->chunk_at = (size_t)within;
	} else {
		stream_seek(rows->stream, position.offset);
		rows->chunk_offset = position.offset;
		rows->chunk_at = 0;
		rows->chunk_length = 0;
		rows->chunk[0] = '\0';
	}

	rows->line = position.line;
	rows->after_return = false;
	rows->too_large = false;
}

/* Reads the next chunk if this one is used up. Returns false if no byte is left. */
static bool ensure_bytes(struct csv_rows *rows)
{
	if (rows->chunk_at < rows->chunk_length)
		return true;

	/* At the true end the last chunk is kept, so that a restart within it need not seek. */
	size_t length = stream_read(rows->stream, rows->chunk, CHUNK_SIZE);
	if (!length && !stream_broken(rows->stream))
		return false;

	rows->chunk_offset += (int64_t)rows->chunk_length;
	rows->chunk_length = length;
	rows->chunk_at = 0;
	rows->chunk[length] = '\0';
	return length > 0;
}

/* libcsv reports no positions, so it gets one line at a time and we count. */
static void feed_line(struct csv_rows *rows)
{
	if (rows->chunk_offset == 0 && rows->chunk_at == 0)
		rows->chunk_at = byte_order_mark_length(rows->chunk);

	const char *line = rows->chunk + rows->chunk_at;
	size_t length = strcspn(line, "\r\n");
	char stop = line[length];

	/* Unless the chunk ended first, the line stops at a CR, an LF or a NUL of the file's. */
	if (rows->chunk_at + length < rows->chunk_length) {
		bool completes_crlf = stop == '\n' && !length && rows->after_return;
		if (!stop)
			rows->has_nul = true;
		else if (!completes_crlf)
			rows->line++;
		length++;
	}

	rows->after_return = stop == '\r';
	rows->chunk_at += length;

	/* libcsv stops short only when it runs out of memory. */
	if (csv_parse(&rows->parser, line, length, take_cell, end_row, rows) != length)
		allocated(NULL);
}

static void skip_line_ends(struct csv_rows *rows)
{
	while (ensure_bytes(rows)) {
		char next = rows->chunk[rows->chunk_at];
		if (next != '\n' && next != '\r')
			return;
		feed_line(rows);
	}
}

/* Ends a row that the end of the file has cut off. Returns whether there was one. */
static bool finish_last_row(struct csv_rows *rows)
{
	if (!stream_broken(rows->stream))
		csv_fini(&rows->parser, take_cell, end_row, rows);

	rows->unended = rows->row_done;
	return rows->row_done;
}

static bool read_row(struct csv_rows *rows)
{
	skip_line_ends(rows);
	rows->start = csv_rows_tell(rows);
	rows->cells.count = 0;
	rows->text.length = 0;
	rows->row_done = false;
	rows->has_nul = false;
	rows->unended = false;

	while (!rows->row_done) {
		if (!ensure_bytes(rows))
			return finish_last_row(rows);
		feed_line(rows);

		int64_t size = csv_rows_tell(rows).offset - rows->start.offset;
		rows->too_large = size > ROW_LIMIT_MIB * MIB || rows->cells.count > CELL_LIMIT;
		if (rows->too_large) {
			reading_note(rows->reading, SEVERITY_ERROR,
				     _("line %" PRId64 ": a row passes the limit of %d MiB or %d cells, "
				       "perhaps from an unclosed quote; the rest of the file is not read"),
				     rows->start.line, ROW_LIMIT_MIB, CELL_LIMIT);
			return false;
		}
	}

	return true;
}

bool csv_rows_next(struct csv_rows *rows)
{
	while (!rows->too_large && read_row(rows)) {
		/* An empty cell adds only its NUL to the text. */
		bool has_content = rows->text.length > rows->cells.count;
		if (has_content)
			return true;
	}

	return false;
}

bool csv_rows_cut_short(const struct csv_rows *rows)
{
	return rows->too_large || stream_broken(rows->stream);
}
