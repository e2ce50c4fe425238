#include "read/syntax/lines.h"

#include <inttypes.h>
#include <string.h>

#include "base/buffer.h"
#include "base/text.h"
#include "read/syntax/stream.h"

enum { LINE_LIMIT_MIB = 4 };

static bool pass_line(struct buffer *line, int64_t number, line_listener *listener, void *context)
{
	static const char byte_order_mark[] = "\xef\xbb\xbf";
	while (line->length && (line->bytes[line->length - 1] == '\n' || line->bytes[line->length - 1] == '\r'))
		buffer_truncate(line, line->length - 1);
	bool marked = number == 1 && starts_with(line->bytes, byte_order_mark);
	bool more = listener(context, line->bytes + (marked ? strlen(byte_order_mark) : 0), number);
	buffer_clear(line);
	return more;
}

enum read_result read_lines(struct reading *reading, line_listener *listener, void *context)
{
	struct stream *stream = stream_open(reading, reading->encoding);
	if (!stream)
		return READ_FAILED;
	struct buffer line = { 0 };
	char chunk[16 * 1024];
	int64_t count = 0;
	bool more = true;
	for (size_t length; more && (length = stream_read(stream, chunk, sizeof(chunk)));) {
		for (const char *at = chunk, *next; more && at < chunk + length; at = next) {
			const char *end = memchr(at, '\n', (size_t)(chunk + length - at));
			next = end ? end + 1 : chunk + length;
			buffer_add_bytes(&line, at, (size_t)(next - at));
			more = !end || pass_line(&line, ++count, listener, context);
		}
		if (more && line.length > LINE_LIMIT_MIB * MIB) {
			reading_note(
				reading, SEVERITY_ERROR,
				_("line %" PRId64 ": it passes the limit of %d MiB; the rest of the file is not read"),
				count + 1, LINE_LIMIT_MIB);
			more = false;
		}
	}
	if (more && line.length && !stream_broken(stream))
		pass_line(&line, ++count, listener, context);
	buffer_free(&line);
	stream_close(stream);
	return count ? READ_DONE : READ_FAILED;
}
