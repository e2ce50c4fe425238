#include "digest/read/captures.h"

#include "base/text.h"
#include "digest/read/file.h"
#include "records/kernels.h"

/* A communicator with more ranks than this is taken for damage. */
enum { MEMBER_LIMIT = 1 << 20 };

typedef VECTOR(int32_t) member_list;

static int64_t header_value(struct digest *digest, const char *pragma)
{
	sqlite3_stmt *statement = NULL;
	sqlite3_prepare_v2(digest->unpacker.database.handle, pragma, -1, &statement, NULL);

	int64_t value = NONE;
	if (statement && sqlite3_step(statement) == SQLITE_ROW)
		value = sqlite3_column_int64(statement, 0);

	sqlite3_finalize(statement);
	return value;
}

static bool check_header(struct digest *digest)
{
	int64_t version = header_value(digest, "pragma user_version");
	int64_t application = header_value(digest, "pragma application_id");

	if (application != DIGEST_APPLICATION_ID || version < 1) {
		reading_note(&digest->reading, SEVERITY_ERROR, _("not a digest; npuscope digest makes them"));
		return false;
	}
	if (version > DIGEST_VERSION) {
		reading_note(&digest->reading, SEVERITY_ERROR,
			     _("a digest of version %" PRId64 ", and this npuscope reads up to %d; use a newer one"),
			     version, DIGEST_VERSION);
		return false;
	}

	digest->version = version;
	digest->unpacker.version = version;
	return true;
}

/* Reads a table that has exactly one row for that capture. After a fault, `row` is left as it was. */
static void read_only_row(struct digest *digest, const struct packed_table *table, int64_t number, void *row)
{
	struct any_vector rows;
	unpack_rows(&digest->unpacker, table, number, &rows);
	if (rows.count != 1)
		unpacker_refuse(&digest->unpacker, table->name, "n");

	if (rows.items && !digest_failed(digest))
		memcpy(row, rows.items, table->row_size);
	free(rows.items);
}

/* Expands a list such as "0-7,16". It stops once it has passed MEMBER_LIMIT. */
static member_list expand_members(const char *text)
{
	member_list members = { 0 };

	while (*text && members.count <= MEMBER_LIMIT) {
		char *end;
		int64_t first = strtoll(text, &end, 10);
		int64_t last = first;
		if (*end == '-')
			last = strtoll(end + 1, &end, 10);

		for (int64_t rank = first; rank <= MIN(last, INT32_MAX) && members.count <= MEMBER_LIMIT; rank++)
			VECTOR_PUSH(members, small_id(rank));

		text = *end ? end + 1 : end;
	}

	return members;
}

/* Returns NULL for an empty array. */
static const void *intern_array(struct text_pool *pool, const void *items, size_t count, size_t size)
{
	return count ? intern_bytes(pool, items, count * size) : NULL;
}

static struct communicator expand_communicator(struct digest *digest, const struct communicator_row *row)
{
	member_list members = expand_members(row->members);
	if (!members.count || members.count > MEMBER_LIMIT)
		unpacker_refuse(&digest->unpacker, communicator_table.name, "members");

	struct communicator communicator = {
		.hash = row->hash,
		.name = row->name,
		.members = intern_array(digest->reading.pool, members.items, members.count, sizeof(*members.items)),
		.size = members.count,
	};
	free(members.items);
	return communicator;
}

static struct communicators read_communicators(struct digest *digest, int64_t number)
{
	VECTOR(struct communicator_row) rows;
	unpack_rows(&digest->unpacker, &communicator_table, number, &rows);

	VECTOR(struct communicator) list = { 0 };
	EACH(row, rows)
		if (!digest_failed(digest))
			VECTOR_PUSH(list, expand_communicator(digest, row));
	free(rows.items);

	struct communicators communicators = {
		.items = intern_array(digest->reading.pool, list.items, list.count, sizeof(*list.items)),
		.count = list.count,
	};
	free(list.items);
	return communicators;
}

static void read_part_rows(struct digest_entry *entry)
{
	VECTOR(struct part_row) rows;
	unpack_rows(&entry->digest->unpacker, &part_table, entry->number, &rows);

	EACH(row, rows)
		for (size_t i = 0; i < DIGEST_PART_COUNT; i++)
			if (text_equal(row->name, digest_parts[i].name))
				entry->parts[i] = *row;

	free(rows.items);
}

static struct digest_entry *entry_new(struct digest *digest, int64_t number)
{
	struct digest_entry *entry = allocate(1, sizeof(*entry));
	*entry = (struct digest_entry){ .digest = digest, .number = number };
	digest->entries++;
	return entry;
}

static void entry_free(struct digest_entry *entry)
{
	entry->digest->entries--;
	if (!entry->digest->entries)
		digest_free(entry->digest);

	free(entry);
}

static struct capture *read_capture(struct digest *digest, int64_t number)
{
	struct capture *capture = capture_new(CAPTURE_FILES, NULL);
	read_only_row(digest, &capture_table, number, capture);

	const char *name = capture->name ? capture->name : "";
	capture->path = intern_format(digest->reading.pool, "%s/%s", digest->reading.path, name);
	capture->digest = entry_new(digest, number);
	capture->free_digest = entry_free;

	unpack_rows(&digest->unpacker, &device_table, number, &capture->devices);
	unpack_rows(&digest->unpacker, &file_table, number, &capture->files);
	EACH(file, capture->files)
		file->label = "";

	capture->settings.groups = read_communicators(digest, number);
	digest_read_notes(digest, number, NULL, &capture->notes);
	read_part_rows(capture->digest);
	return capture;
}

void digest_read_captures(struct digest_list *list, const char *path, struct text_pool *pool)
{
	struct digest *digest = digest_new(path, pool, &list->notes);
	if (digest_open(digest) && check_header(digest)) {
		read_only_row(digest, &about_table, WHOLE_DIGEST, &digest->about);
		digest_read_notes(digest, WHOLE_DIGEST, NULL, &list->notes);
	}

	for (int64_t number = 1; number <= digest->about.captures && !digest_failed(digest); number++)
		VECTOR_PUSH(list->captures, read_capture(digest, number));

	bool failed = digest_failed(digest);
	digest_close(digest);

	if (!digest->entries) {
		digest_free(digest);
	} else if (failed) {
		EACH(capture, list->captures)
			capture_free(*capture);
		list->captures.count = 0;
	}
}

int64_t digest_made_at(const struct capture *capture)
{
	return capture->digest->digest->about.made_at;
}
