#include "read/syntax/lines.h"

#include <inttypes.h>
#include <string.h>

#include "base/buffer.h"
#include "read/syntax/characters.h"
#include "read/syntax/stream.h"

enum { LINE_LIMIT_MIB = 4 };

struct line_splitter {
	line_listener *listener;
	void *context;
	struct buffer line; /* as much of the next line as has been read */
	int64_t count; /* of the lines passed on */
	bool stopped;
};

static bool is_line_end(char character)
{
	return character == '\n' || character == '\r';
}

static void pass_line(struct line_splitter *splitter)
{
	struct buffer *line = &splitter->line;
	while (line->length && is_line_end(line->bytes[line->length - 1]))
		buffer_truncate(line, line->length - 1);

	char *text = line->bytes;
	splitter->count++;
	if (splitter->count == 1)
		text += byte_order_mark_length(text);

	splitter->stopped = !splitter->listener(splitter->context, text, splitter->count);
	buffer_clear(line);
}

static void split_chunk(struct line_splitter *splitter, const char *at, const char *end)
{
	while (at < end && !splitter->stopped) {
		const char *feed = memchr(at, '\n', (size_t)(end - at));
		const char *next = feed ? feed + 1 : end;

		buffer_add_bytes(&splitter->line, at, (size_t)(next - at));
		if (feed)
			pass_line(splitter);
		at = next;
	}
}

enum read_result read_lines(struct reading *reading, line_listener *listener, void *context)
{
	struct stream *stream = stream_open(reading, reading->encoding);
	if (!stream)
		return READ_FAILED;

	struct line_splitter splitter = { .listener = listener, .context = context };
	while (!splitter.stopped) {
		char chunk[16 * 1024];
		size_t length = stream_read(stream, chunk, sizeof(chunk));
		if (!length)
			break;

		split_chunk(&splitter, chunk, chunk + length);
		if (splitter.line.length > LINE_LIMIT_MIB * MIB) {
			reading_note(
				reading, SEVERITY_ERROR,
				_("line %" PRId64 ": it passes the limit of %d MiB; the rest of the file is not read"),
				splitter.count + 1, LINE_LIMIT_MIB);
			splitter.stopped = true;
		}
	}

	/* The last line may have no line end. */
	if (!splitter.stopped && splitter.line.length && !stream_broken(stream))
		pass_line(&splitter);

	buffer_free(&splitter.line);
	stream_close(stream);
	return splitter.count ? READ_DONE : READ_FAILED;
}
