#include "read/syntax/stream.h"

#include <errno.h>
#include <fcntl.h>
#include <iconv.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "read/syntax/characters.h"

/* Real traces unpack to about 20 times their size; deflate cannot pass 1,032. */
enum { UNPACK_RATIO_LIMIT = 500 };
#define UNPACK_RATIO_FROM (16 * MIB)

/* The least room that stream_read needs. */
enum { SMALLEST_READ = 16 };

struct stream {
	struct reading *reading;
	gzFile file;
	int descriptor; /* belongs to `file` */
	int64_t reported; /* bytes on disk added to the progress */
	bool broken;

	const char *encoding; /* NULL if nothing is converted */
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
	return stream_open_descriptor(reading, open_regular(reading), encoding);
}

struct stream *stream_open_descriptor(struct reading *reading, int descriptor, const char *encoding)
{
	if (descriptor < 0)
		return NULL;

	struct stream *stream = allocate(1, sizeof(*stream));
	stream->reading = reading;
	stream->descriptor = descriptor;
	stream->file = allocated(gzdopen(descriptor, "rb"));
	if (!encoding)
		return stream;

	stream->converter = iconv_open("UTF-8", encoding);
	if ((intptr_t)stream->converter == -1) {
		reading_note(reading, SEVERITY_ERROR, _("iconv knows no encoding %s"), encoding);
		stream_close(stream);
		return NULL;
	}

	stream->encoding = encoding;
	return stream;
}

/* Judges a gzread that returned `count`, with `packed` bytes taken from disk so far. A failure gets a note. */
static bool read_went_well(struct stream *stream, int count, int64_t packed)
{
	int error = Z_OK;
	gzerror(stream->file, &error);
	int64_t unpacked = gztell(stream->file);

	if (error == Z_ERRNO) {
		reading_note(stream->reading, SEVERITY_ERROR, _("cannot be read: %s"), error_text(errno));
		return false;
	}

	if (count <= 0 && error != Z_OK) {
		reading_note(stream->reading, SEVERITY_ERROR,
			     _("the gzip data is cut short or damaged near byte %" PRId64 "; the rest is lost"),
			     packed);
		return false;
	}

	if (unpacked > UNPACK_RATIO_FROM && unpacked / UNPACK_RATIO_LIMIT > packed) {
		reading_note(stream->reading, SEVERITY_ERROR,
			     _("unpacks to over %d times its size, which is the limit; gunzip it if it is real"),
			     UNPACK_RATIO_LIMIT);
		return false;
	}

	return true;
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
	if (job_cancelled(stream->reading->job))
		stream->broken = true;
	if (stream->broken)
		return 0;

	int count = gzread(stream->file, bytes, (unsigned)size);

	/* gzoffset costs a system call, which a file that is not packed can do without. */
	int64_t taken = gzdirect(stream->file) ? gztell(stream->file) : gzoffset(stream->file);
	stream->broken = !read_went_well(stream, count, taken);
	stream_report(stream, taken);
	return stream->broken ? 0 : (size_t)count;
}

static void refuse_encoding(struct stream *stream)
{
	int64_t offset = (int64_t)gztell(stream->file) - (int64_t)stream->raw_count;
	reading_note(stream->reading, SEVERITY_ERROR, _("not %s text from byte %" PRId64 " on; check --encoding"),
		     stream->encoding, offset);
	stream->broken = true;
}

/* Reads until something has been converted, since the bytes at hand may be only part of a character. */
static size_t read_converted(struct stream *stream, char *bytes, size_t size)
{
	size_t room = size;

	while (room == size && !stream->broken) {
		size_t raw_room = sizeof(stream->raw) - stream->raw_count;
		size_t fresh = read_raw(stream, stream->raw + stream->raw_count, raw_room);
		stream->raw_count += fresh;
		if (!stream->raw_count)
			break;

		char *raw = stream->raw;
		size_t outcome = iconv(stream->converter, &raw, &stream->raw_count, &bytes, &room);
		bool stuck = outcome == (size_t)-1 && room == size;
		if (stuck && errno == E2BIG)
			break;
		if (stuck && (errno == EILSEQ || !fresh) && !stream->broken)
			refuse_encoding(stream);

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
	if (!stream->encoding) {
		stream->broken = gzseek(stream->file, offset, SEEK_SET) < 0;
		return;
	}

	/* An offset in converted text can only be reached by converting from the start. */
	stream->broken = gzseek(stream->file, 0, SEEK_SET) < 0;
	stream->raw_count = 0;
	iconv(stream->converter, NULL, NULL, NULL, NULL);

	while (offset > 0) {
		char skipped[4096];
		size_t count = read_converted(stream, skipped, (size_t)MIN(offset, (int64_t)sizeof(skipped)));
		if (!count)
			break;
		offset -= (int64_t)count;
	}
}

int64_t stream_plain_size(struct stream *stream)
{
	if (!stream->reading->threads || stream->encoding || stream->broken || !gzdirect(stream->file))
		return 0;

	struct stat status;
	return fstat(stream->descriptor, &status) == 0 ? status.st_size : 0;
}

size_t stream_read_at(const struct stream *stream, int64_t offset, char *bytes, size_t size)
{
	if (job_cancelled(stream->reading->job))
		return 0;

	ssize_t count = pread(stream->descriptor, bytes, size, offset);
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
	char *head = allocate(size + 1, 1);
	struct reading silent = *reading;
	silent.notes = NULL;

	struct stream *stream = stream_open(&silent, reading->encoding);
	if (!stream)
		return head;

	for (size_t length = 0; size - length >= SMALLEST_READ;) {
		size_t count = stream_read(stream, head + length, size - length);
		if (!count)
			break;
		length += count;
	}
	stream_close(stream);

	/* A byte order mark becomes empty lines. */
	memset(head, '\n', byte_order_mark_length(head));
	return head;
}
