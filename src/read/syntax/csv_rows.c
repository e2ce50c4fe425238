#include "read/syntax/csv_rows.h"

#include <inttypes.h>
#include <string.h>

#include "base/text.h"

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
	rows->text.length++;
}

static void end_row(int terminator, void *context)
{
	(void)terminator;
	((struct csv_rows *)context)->row_done = true;
}

static void start_parser(struct csv_rows *rows, char delimiter)
{
	csv_init(&rows->parser, 0);
	csv_set_delim(&rows->parser, (unsigned char)delimiter);
	csv_set_blk_size(&rows->parser, CHUNK_SIZE);
}

bool csv_rows_open(struct csv_rows *rows, struct reading *reading)
{
	*rows = (struct csv_rows){ .reading = reading, .stream = stream_open(reading, reading->encoding), .line = 1 };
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
	bool inside_line_end = rows->after_return && rows->chunk[rows->chunk_at] == '\n';
	return (struct csv_position){ rows->chunk_offset + (int64_t)rows->chunk_at + inside_line_end, rows->line };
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
		rows->chunk_at = rows->chunk_length = 0;
		rows->chunk[0] = '\0';
	}
	rows->line = position.line;
	rows->after_return = rows->too_large = false;
}

static bool refill(struct csv_rows *rows)
{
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
	static const char byte_order_mark[] = "\xef\xbb\xbf";
	if (rows->chunk_offset == 0 && rows->chunk_at == 0 && starts_with(rows->chunk, byte_order_mark))
		rows->chunk_at = strlen(byte_order_mark);
	const char *line = rows->chunk + rows->chunk_at;
	size_t content = strcspn(line, "\r\n");
	bool whole = rows->chunk_at + content < rows->chunk_length;
	if (whole) {
		rows->has_nul |= line[content] == '\0';
		rows->line += line[content] == '\r' || (line[content] == '\n' && (content || !rows->after_return));
	}
	rows->after_return = whole && line[content] == '\r';
	rows->chunk_at += content + whole;
	if (csv_parse(&rows->parser, line, content + whole, take_cell, end_row, rows) != content + whole)
		allocated(NULL);
}

static void skip_line_ends(struct csv_rows *rows)
{
	while ((rows->chunk_at < rows->chunk_length || refill(rows)) &&
	       (rows->chunk[rows->chunk_at] == '\n' || rows->chunk[rows->chunk_at] == '\r'))
		feed_line(rows);
}

static bool read_row(struct csv_rows *rows)
{
	skip_line_ends(rows);
	rows->start = csv_rows_tell(rows);
	rows->cells.count = rows->text.length = 0;
	rows->row_done = rows->has_nul = rows->unended = false;
	while (!rows->row_done) {
		if (rows->chunk_at == rows->chunk_length && !refill(rows)) {
			if (!stream_broken(rows->stream))
				csv_fini(&rows->parser, take_cell, end_row, rows);
			rows->unended = rows->row_done;
			return rows->row_done;
		}
		feed_line(rows);
		rows->too_large = csv_rows_tell(rows).offset - rows->start.offset > ROW_LIMIT_MIB * MIB ||
				  rows->cells.count > CELL_LIMIT;
		if (rows->too_large) {
			reading_note(rows->reading, SEVERITY_ERROR,
				     _("line %" PRId64
				       ": a row passes the limit of %d MiB or %d cells, perhaps from an "
				       "unclosed quote; the rest of the file is not read"),
				     rows->start.line, ROW_LIMIT_MIB, CELL_LIMIT);
			return false;
		}
	}
	return true;
}

bool csv_rows_next(struct csv_rows *rows)
{
	while (!rows->too_large && read_row(rows))
		if (rows->text.length > rows->cells.count)
			return true;
	return false;
}
