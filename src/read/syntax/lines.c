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
	bool after_return; /* the last line ended in a CR */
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

/* The first CR or LF, or NULL. */
static const char *find_line_end(const char *at, const char *end)
{
	const char *feed = memchr(at, '\n', (size_t)(end - at));
	const char *carriage_return = memchr(at, '\r', (size_t)((feed ? feed : end) - at));
	return carriage_return ? carriage_return : feed;
}

static void split_chunk(struct line_splitter *splitter, const char *at, const char *end)
{
	while (at < end && !splitter->stopped) {
		/* The LF of a CRLF belongs to the line before. */
		bool completes_crlf = splitter->after_return && *at == '\n';
		const char *line_end = find_line_end(at, end);
		const char *next = line_end ? line_end + 1 : end;
		splitter->after_return = line_end && *line_end == '\r';

		if (!completes_crlf)
			buffer_add_bytes(&splitter->line, at, (size_t)(next - at));
		if (!completes_crlf && line_end)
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

bool any_line(const char *head, bool (*test)(char *line))
{
	char *copy = copy_text(head);
	bool found = false;

	for (char *rest = copy; rest && !found;) {
		char *line = strsep(&rest, "\r\n");
		found = test(line);
	}

	free(copy);
	return found;
}
