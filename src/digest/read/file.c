#include "digest/read/file.h"

#include "base/text.h"

/* A job may have more digests than a process may have open files. */
enum { OPEN_LIMIT = 64 };

static atomic_int open_count;

struct digest *digest_new(const char *path, struct text_pool *pool, struct notes *notes)
{
	struct digest *digest = allocate(1, sizeof(*digest));
	digest->reading = (struct reading){ .path = path, .pool = pool, .notes = notes };
	pthread_mutex_init(&digest->lock, NULL);
	return digest;
}

void digest_free(struct digest *digest)
{
	digest_close(digest);
	pthread_mutex_destroy(&digest->lock);
	free(digest);
}

static bool has_changed(const struct stat *before, const struct stat *now)
{
	return now->st_size != before->st_size || now->st_mtim.tv_sec != before->st_mtim.tv_sec ||
	       now->st_mtim.tv_nsec != before->st_mtim.tv_nsec;
}

bool digest_open(struct digest *digest)
{
	if (digest->unpacker.database.handle)
		return true;

	struct stat now = { 0 };
	bool exists = stat(digest->reading.path, &now) == 0;
	bool first_time = digest->status.st_size == 0;
	if (first_time) {
		digest->status = now;
	} else if (exists && has_changed(&digest->status, &now)) {
		reading_note(&digest->reading, SEVERITY_ERROR, _("has changed since it was opened; open it again"));
		return false;
	}

	if (!database_open(&digest->unpacker.database, &digest->reading)) {
		digest->unpacker = (struct unpacker){ 0 };
		return false;
	}

	digest->unpacker.version = digest->version;
	open_count++;
	return true;
}

void digest_close(struct digest *digest)
{
	if (digest->unpacker.database.handle)
		open_count--;

	unpacker_close(&digest->unpacker);
}

bool too_many_digests_open(void)
{
	return open_count > OPEN_LIMIT;
}

bool digest_failed(const struct digest *digest)
{
	return digest->unpacker.database.failed;
}

void digest_read_notes(struct digest *digest, int64_t number, const char *part, struct notes *notes)
{
	VECTOR(struct note_row) rows;
	unpack_rows(&digest->unpacker, &note_table, number, &rows);

	EACH(row, rows) {
		if (digest_failed(digest) || !text_equal(row->part, part))
			continue;

		struct note note = {
			.severity = row->severity,
			.path = row->path ? copy_text(row->path) : NULL,
			.line = row->line,
			.message = copy_text(row->message),
		};
		VECTOR_PUSH(notes->list, note);
	}

	free(rows.items);
}
