#include "read/opprof/visualize_blocks.h"

#include <endian.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "read/syntax/stream.h"

enum { HEADER_BYTES = 12, PATH_BYTES = 4096, BLOCK_LIMIT_MIB = 256 };

/* The caller frees it. NULL if the file has shrunk. */
static char *read_text(int file, int64_t offset, int64_t length)
{
	char *text = allocate((size_t)length + 1, 1);
	if (pread(file, text, (size_t)length, offset) == length)
		return text;
	free(text);
	return NULL;
}

static bool pass_block(struct reading *reading, int file, struct visualize_block block, int64_t length,
		       void (*take)(struct reading *reading, const struct visualize_block *block))
{
	bool wanted = block.type != BLOCK_TRACE && length <= BLOCK_LIMIT_MIB * MIB;
	char *text = wanted ? read_text(file, block.offset, length) : NULL;
	char *path = block.type == BLOCK_SOURCE ? read_text(file, block.offset - PATH_BYTES, PATH_BYTES) : NULL;
	cJSON *json = text && block.type != BLOCK_SOURCE ? cJSON_Parse(text) : NULL;
	bool sound = block.type == BLOCK_TRACE || json || (text && path);
	if (sound)
		take(reading, &(struct visualize_block){ block.type, block.offset, path, text, json });
	else
		reading_note_line(
			reading, NONE,
			_("byte %" PRId64
			  ": a block of type %d is not valid JSON, or is over the limit of %d MiB; block skipped"),
			block.offset, block.type, BLOCK_LIMIT_MIB);
	if (reading->progress)
		*reading->progress += length;
	cJSON_Delete(json);
	free(text);
	free(path);
	return sound;
}

enum read_result visualize_each(struct reading *reading, unsigned types,
				void (*take)(struct reading *reading, const struct visualize_block *block))
{
	struct stat status;
	int file = open_regular(reading);
	if (file < 0)
		return READ_FAILED;
	int64_t end = fstat(file, &status) == 0 ? status.st_size : 0;
	bool found = false, faulty = false;
	for (int64_t at = 0; at < end && !job_cancelled(reading->job);) {
		unsigned char header[HEADER_BYTES] = { 0 };
		uint64_t size;
		bool whole = pread(file, header, sizeof(header), at) == HEADER_BYTES;
		memcpy(&size, header, sizeof(size));
		size = le64toh(size);
		unsigned type = header[8], padding = header[9];
		int64_t payload = at + HEADER_BYTES + (type == BLOCK_SOURCE ? PATH_BYTES : 0);
		if (!whole || payload > end || size > (uint64_t)(end - payload) || padding > MIN(size, 3) ||
		    (!size && !type)) {
			reading_note(reading, SEVERITY_ERROR,
				     _("byte %" PRId64 ": a block's size does not fit the file, which may be cut "
				       "short; the blocks before it are kept"),
				     at);
			faulty = true;
			break;
		}
		if (type < 32 && types & 1U << type)
			*(pass_block(reading, file, (struct visualize_block){ (enum block_type)type, payload },
				     (int64_t)size - padding, take) ?
				  &found :
				  &faulty) = true;
		at = payload + (int64_t)size;
	}
	close(file);
	return found ? READ_DONE : faulty ? READ_FAILED : READ_ABSENT;
}
