#include "read/syntax/stream.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <iconv.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

/* Real traces unpack to about 20 times their size; deflate cannot pass 1,032. */
enum { UNPACK_RATIO_LIMIT = 500 };
#define UNPACK_RATIO_FROM (16 * MIB)

struct stream {
	struct reading *reading;
	gzFile file;
	int descriptor; /* belongs to `file` */
	int64_t reported; /* bytes on disk added to the progress */
	bool broken;

	const char *encoding;
	iconv_t converter;
	char raw[4096]; /* read, not yet converted */
	size_t raw_count;
};

int open_regular(struct reading *reading)
{
	/* Non-blocking, or a FIFO put in the file's place would hang us. */
	int descriptor = open(reading->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	struct stat status;
	if (descriptor < 0 || fstat(descriptor, &status) != 0)
		reading_note(reading, SEVERITY_ERROR, _("cannot be read: %s"), error_text(errno));
	else if (!S_ISREG(status.st_mode))
		reading_note(reading, SEVERITY_ERROR, _("not a regular file"));
	else if (status.st_size == 0)
		reading_note(reading, SEVERITY_ERROR, _("the file is empty; parse or copy the capture again"));
	else
		return descriptor;
	if (descriptor >= 0)
		close(descriptor);
	return -1;
}

struct stream *stream_open(struct reading *reading, const char *encoding)
{
	int descriptor = open_regular(reading);
	if (descriptor < 0)
		return NULL;
	struct stream *stream = allocate(1, sizeof(*stream));
	stream->reading = reading;
	stream->descriptor = descriptor;
	stream->file = allocated(gzdopen(descriptor, "rb"));
	if (encoding && (intptr_t)(stream->converter = iconv_open("UTF-8", encoding)) == -1) {
		reading_note(reading, SEVERITY_ERROR, _("iconv knows no encoding %s"), encoding);
		stream_close(stream);
		return NULL;
	}
	stream->encoding = encoding;
	return stream;
}

static void check_health(struct stream *stream, int count, int64_t packed)
{
	int error = Z_OK;
	gzerror(stream->file, &error);
	int64_t unpacked = gztell(stream->file);
	if (error == Z_ERRNO)
		reading_note(stream->reading, SEVERITY_ERROR, _("cannot be read: %s"), error_text(errno));
	else if (count <= 0 && error != Z_OK)
		reading_note(stream->reading, SEVERITY_ERROR,
			     _("the gzip data is cut short or damaged near byte %" PRId64 "; the rest is lost"),
			     packed);
	else if (unpacked > UNPACK_RATIO_FROM && unpacked / UNPACK_RATIO_LIMIT > packed)
		reading_note(stream->reading, SEVERITY_ERROR,
			     _("unpacks to over %d times its size, which is the limit; gunzip it if it is real"),
			     UNPACK_RATIO_LIMIT);
	else
		return;
	stream->broken = true;
}

void stream_report(struct stream *stream, int64_t offset)
{
	if (stream->reading->progress && offset > stream->reported) {
		*stream->reading->progress += offset - stream->reported;
		stream->reported = offset;
	}
}

static size_t read_raw(struct stream *stream, char *bytes, size_t size)
{
	stream->broken |= job_cancelled(stream->reading->job);
	if (stream->broken)
		return 0;
	int count = gzread(stream->file, bytes, (unsigned)size);
	/* gzoffset costs a system call. */
	int64_t taken = gzdirect(stream->file) ? gztell(stream->file) : gzoffset(stream->file);
	check_health(stream, count, taken);
	stream_report(stream, taken);
	return stream->broken ? 0 : (size_t)count;
}

static size_t read_converted(struct stream *stream, char *bytes, size_t size)
{
	size_t room = size;
	while (room == size && !stream->broken) {
		size_t fresh =
			read_raw(stream, stream->raw + stream->raw_count, sizeof(stream->raw) - stream->raw_count);
		if (!(stream->raw_count += fresh))
			break;
		char *raw = stream->raw;
		bool stopped = iconv(stream->converter, &raw, &stream->raw_count, &bytes, &room) == (size_t)-1;
		if (stopped && errno == E2BIG && room == size)
			break;
		if (stopped && room == size && (errno == EILSEQ || !fresh) && !stream->broken) {
			reading_note(stream->reading, SEVERITY_ERROR,
				     _("not %s text from byte %" PRId64 " on; check --encoding"), stream->encoding,
				     (int64_t)gztell(stream->file) - (int64_t)stream->raw_count);
			stream->broken = true;
		}
		memmove(stream->raw, raw, stream->raw_count);
	}
	return size - room;
}

size_t stream_read(struct stream *stream, char *bytes, size_t size)
{
	return stream->encoding ? read_converted(stream, bytes, size) : read_raw(stream, bytes, size);
}

void stream_seek(struct stream *stream, int64_t offset)
{
	gzclearerr(stream->file);
	stream->broken = gzseek(stream->file, stream->encoding ? 0 : offset, SEEK_SET) < 0;
	if (!stream->encoding)
		return;
	stream->raw_count = 0;
	iconv(stream->converter, NULL, NULL, NULL, NULL);
	char skipped[4096];
	for (size_t count = 1; offset > 0 && count; offset -= (int64_t)count)
		count = read_converted(stream, skipped, (size_t)MIN(offset, (int64_t)sizeof(skipped)));
}

int64_t stream_plain_size(struct stream *stream)
{
	struct stat status;
	bool plain = stream->reading->threads && !stream->encoding && !stream->broken && gzdirect(stream->file);
	return plain && fstat(stream->descriptor, &status) == 0 ? status.st_size : 0;
}

size_t stream_read_at(const struct stream *stream, int64_t offset, char *bytes, size_t size)
{
	ssize_t count = job_cancelled(stream->reading->job) ? 0 : pread(stream->descriptor, bytes, size, offset);
	return (size_t)MAX(count, 0);
}

bool stream_broken(const struct stream *stream)
{
	return stream->broken;
}

void stream_close(struct stream *stream)
{
	if (stream->encoding)
		iconv_close(stream->converter);
	gzclose(stream->file);
	free(stream);
}

char *stream_head(const struct reading *reading, size_t size)
{
	static const char byte_order_mark[] = "\xef\xbb\xbf";
	struct reading trial = *reading;
	trial.notes = NULL;
	char *head = allocate(size + 1, 1);
	struct stream *stream = stream_open(&trial, reading->encoding);
	if (stream) {
		for (size_t length = 0, count = 1; count && size - length >= 16; length += count)
			count = stream_read(stream, head + length, size - length);
		stream_close(stream);
	}
	if (starts_with(head, byte_order_mark))
		memset(head, '\n', strlen(byte_order_mark));
	return head;
}
