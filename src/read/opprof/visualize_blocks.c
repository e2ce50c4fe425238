#include "read/opprof/visualize_blocks.h"

#include <endian.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "read/syntax/stream.h"

/* A header starts with the payload's size in 8 bytes. A source file's path lies between it and the payload. */
enum { TYPE_AT = 8, PADDING_AT = 9, HEADER_BYTES = 12, PATH_BYTES = 4096 };

enum { PADDING_LIMIT = 3, BLOCK_LIMIT_MIB = 256, BITS_IN_A_SET = 32 };

struct block_header {
	unsigned type;
	int64_t payload; /* its offset */
	int64_t length; /* of the payload, without its padding */
	int64_t end; /* the offset of the next block */
};

/* Returns false if there is no header at that offset whose block fits the file. */
static bool read_header(int file, int64_t offset, int64_t file_size, struct block_header *header)
{
	unsigned char bytes[HEADER_BYTES];
	if (pread(file, bytes, sizeof(bytes), offset) != HEADER_BYTES)
		return false;

	uint64_t size;
	memcpy(&size, bytes, sizeof(size));
	size = le64toh(size);
	unsigned type = bytes[TYPE_AT];
	unsigned padding = bytes[PADDING_AT];

	int64_t payload = offset + HEADER_BYTES;
	if (type == BLOCK_SOURCE)
		payload += PATH_BYTES;

	bool fits = payload <= file_size && size <= (uint64_t)(file_size - payload);
	bool zeroed = !size && !type;
	if (!fits || zeroed || padding > MIN(size, PADDING_LIMIT))
		return false;

	*header = (struct block_header){
		.type = type,
		.payload = payload,
		.length = (int64_t)size - padding,
		.end = payload + (int64_t)size,
	};
	return true;
}

/* The caller frees it. Returns NULL if it is over the limit, or if the file has shrunk. */
static char *read_text(int file, int64_t offset, int64_t length)
{
	if (length > BLOCK_LIMIT_MIB * MIB)
		return NULL;

	char *text = allocate((size_t)length + 1, 1);
	if (pread(file, text, (size_t)length, offset) == length)
		return text;

	free(text);
	return NULL;
}

/* Returns false if the block cannot be read. */
static bool pass_block(struct reading *reading, int file, const struct block_header *header, block_listener *take)
{
	struct visualize_block block = { .type = (enum block_type)header->type, .offset = header->payload };
	if (block.type == BLOCK_TRACE) {
		take(reading, &block);
		return true;
	}

	char *text = read_text(file, header->payload, header->length);
	if (!text)
		return false;

	char *path = NULL;
	cJSON *json = NULL;
	if (block.type == BLOCK_SOURCE)
		path = read_text(file, header->payload - PATH_BYTES, PATH_BYTES);
	else
		json = cJSON_Parse(text);

	bool sound = path || json;
	if (sound) {
		block.path = path;
		block.text = text;
		block.json = json;
		take(reading, &block);
	}

	cJSON_Delete(json);
	free(text);
	free(path);
	return sound;
}

static void note_bad_size(struct reading *reading, int64_t offset)
{
	reading_note(reading, SEVERITY_ERROR,
		     _("byte %" PRId64 ": a block's size does not fit the file, which may be cut short; "
		       "the blocks before it are kept"),
		     offset);
}

static void note_bad_block(struct reading *reading, const struct block_header *header)
{
	reading_note_line(reading, NONE,
			  _("byte %" PRId64 ": a block of type %d is not valid JSON, "
			    "or is over the limit of %d MiB; block skipped"),
			  header->payload, (int)header->type, BLOCK_LIMIT_MIB);
}

enum read_result visualize_each(struct reading *reading, unsigned types, block_listener *take)
{
	int file = open_regular(reading);
	if (file < 0)
		return READ_FAILED;

	struct stat status;
	int64_t file_size = fstat(file, &status) == 0 ? status.st_size : 0;
	bool found = false;
	bool faulty = false;

	for (int64_t at = 0; at < file_size && !job_cancelled(reading->job);) {
		struct block_header header;
		if (!read_header(file, at, file_size, &header)) {
			note_bad_size(reading, at);
			faulty = true;
			break;
		}

		at = header.end;
		bool wanted = header.type < BITS_IN_A_SET && (types & BLOCK_BIT(header.type));
		if (!wanted)
			continue;

		if (pass_block(reading, file, &header, take)) {
			found = true;
		} else {
			note_bad_block(reading, &header);
			faulty = true;
		}

		if (reading->progress)
			*reading->progress += header.length;
	}

	close(file);
	if (found)
		return READ_DONE;
	return faulty ? READ_FAILED : READ_ABSENT;
}
