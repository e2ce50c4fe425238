#include "records/spill.h"

#include <fcntl.h>
#include <linux/magic.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/statfs.h>
#include <unistd.h>

enum { LEAST_VECTOR_BYTES = 4 * KIB, LEAST_SPILLED_BYTES = 64 * KIB, VECTOR_ALIGNMENT = 64 };

/* A file system in memory would gain nothing. The job on this host needs its disk too, so half is left alone. */
static void open_file(struct spill_file *file)
{
	const char *directory = getenv("TMPDIR");
	file->tried = true;
	file->descriptor = open(directory && *directory ? directory : "/var/tmp", O_TMPFILE | O_RDWR | O_CLOEXEC, 0600);

	struct statfs system;
	if (file->descriptor < 0 || fstatfs(file->descriptor, &system) != 0)
		return;
	if (system.f_type != TMPFS_MAGIC && system.f_type != RAMFS_MAGIC)
		file->room = (int64_t)(system.f_bavail / 2) * (int64_t)system.f_bsize;

	struct rlimit limit;
	if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur < (rlim_t)file->room)
		file->room = (int64_t)limit.rlim_cur;
}

static size_t rounded_up(size_t bytes, size_t unit)
{
	return (bytes + unit - 1) / unit * unit;
}

/* Where in the file so many bytes may go, or NONE. */
static int64_t reserve(struct spill_file *file, size_t bytes)
{
	int64_t whole_pages = (int64_t)rounded_up(bytes, (size_t)sysconf(_SC_PAGESIZE));
	int64_t offset = NONE;

	pthread_mutex_lock(&file->lock);
	if (!file->tried)
		open_file(file);
	if (file->length + whole_pages <= file->room) {
		offset = file->length;
		file->length += whole_pages;
	}
	pthread_mutex_unlock(&file->lock);

	return offset;
}

/* 0 for a vector that stays in memory. */
static size_t spilled_bytes(const struct records *records, const struct record_type *type)
{
	size_t bytes = records_any_vector(records, type).count * type->size;
	return bytes < LEAST_VECTOR_BYTES ? 0 : bytes;
}

static bool write_whole(int descriptor, const char *bytes, size_t length, int64_t offset)
{
	for (size_t done = 0; done < length;) {
		ssize_t written = pwrite(descriptor, bytes + done, length - done, offset + (int64_t)done);
		if (written <= 0)
			return false;
		done += (size_t)written;
	}

	return true;
}

static bool write_vectors(int descriptor, const struct records *records, int64_t offset)
{
	EACH(held, records->vectors) {
		size_t bytes = spilled_bytes(records, held->type);
		if (!write_whole(descriptor, records_any_vector(records, held->type).items, bytes, offset))
			return false;
		offset += (int64_t)rounded_up(bytes, VECTOR_ALIGNMENT);
	}

	return true;
}

static void move_vectors(struct records *records)
{
	char *place = records->mapping;
	EACH(held, records->vectors) {
		size_t bytes = spilled_bytes(records, held->type);
		if (!bytes)
			continue;

		struct any_vector vector = records_any_vector(records, held->type);
		free(vector.items);
		vector.items = place;
		memcpy(held->vector, &vector, sizeof(vector));

		held->is_mapped = true;
		place += rounded_up(bytes, VECTOR_ALIGNMENT);
	}
}

bool spill_records(struct spill_file *file, struct records *records)
{
	if (records->mapping)
		return madvise(records->mapping, records->mapped_bytes, MADV_DONTNEED) == 0;

	size_t bytes = 0;
	EACH(held, records->vectors)
		bytes += rounded_up(spilled_bytes(records, held->type), VECTOR_ALIGNMENT);

	bool is_most = 4 * (int64_t)bytes >= 3 * records_bytes(records);
	int64_t offset = is_most && bytes >= LEAST_SPILLED_BYTES ? reserve(file, bytes) : NONE;
	if (offset == NONE || !write_vectors(file->descriptor, records, offset))
		return false;

	void *mapping = mmap(NULL, bytes, PROT_READ, MAP_SHARED, file->descriptor, offset);
	if (mapping == MAP_FAILED)
		return false;

	records->mapping = mapping;
	records->mapped_bytes = bytes;
	move_vectors(records);
	return true;
}

void spill_file_close(struct spill_file *file)
{
	if (file->tried && file->descriptor >= 0)
		close(file->descriptor);

	pthread_mutex_destroy(&file->lock);
}
