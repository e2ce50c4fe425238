#include "scan/digest_file.h"

#include <sys/stat.h>

#include "base/text.h"
#include "records/groups.h"
#include "records/host.h"
#include "records/kernels.h"
#include "records/tracks.h"
#include "scan/digest_format.h"

enum { OPEN_LIMIT = 64, MEMBER_LIMIT = 1 << 20 };

struct digest {
	pthread_mutex_t lock;
	struct reading reading;
	struct unpacker unpacker; /* stays open from one capture's records to the next's */
	struct stat status; /* when it was first read */
	struct digest_about about;
	size_t entries, served;
};

struct digest_entry {
	struct digest *digest;
	int64_t number;
	struct digest_part parts[DIGEST_KIND_COUNT];
};

static atomic_int open_count;

static size_t place_of(enum record_kind kind)
{
	size_t place = 0;
	while (place < DIGEST_KIND_COUNT && digest_kinds[place].kind != kind)
		place++;
	return place;
}

bool digest_keeps(enum record_kind kind)
{
	return place_of(kind) < DIGEST_KIND_COUNT;
}

static bool open_digest(struct digest *digest)
{
	struct stat now = { 0 }, *then = &digest->status;
	if (digest->unpacker.database.handle)
		return true;
	if (stat(digest->reading.path, &now) == 0 && then->st_size &&
	    (now.st_size != then->st_size || memcmp(&now.st_mtim, &then->st_mtim, sizeof(now.st_mtim)) != 0)) {
		reading_note(&digest->reading, SEVERITY_ERROR, _("has changed since it was opened; open it again"));
		return false;
	}
	if (!then->st_size)
		*then = now;
	if (!database_open(&digest->unpacker.database, &digest->reading)) {
		digest->unpacker = (struct unpacker){ 0 };
		return false;
	}
	open_count++;
	return true;
}

static void close_digest(struct digest *digest)
{
	open_count -= digest->unpacker.database.handle != NULL;
	unpacker_close(&digest->unpacker);
}

static void free_digest(struct digest *digest)
{
	close_digest(digest);
	pthread_mutex_destroy(&digest->lock);
	free(digest);
}

void digest_entry_free(struct digest_entry *entry)
{
	if (entry && !--entry->digest->entries)
		free_digest(entry->digest);
	free(entry);
}

static int64_t header_value(struct digest *digest, const char *pragma)
{
	sqlite3_stmt *statement = NULL;
	sqlite3_prepare_v2(digest->unpacker.database.handle, pragma, -1, &statement, NULL);
	int64_t value = statement && sqlite3_step(statement) == SQLITE_ROW ? sqlite3_column_int64(statement, 0) : NONE;
	sqlite3_finalize(statement);
	return value;
}

static bool check_header(struct digest *digest)
{
	int64_t version = header_value(digest, "pragma user_version");
	if (header_value(digest, "pragma application_id") != DIGEST_APPLICATION_ID || version < 1)
		reading_note(&digest->reading, SEVERITY_ERROR, _("not a digest; npuscope digest makes them"));
	else if (version > DIGEST_VERSION)
		reading_note(&digest->reading, SEVERITY_ERROR,
			     _("a digest of version %" PRId64 ", and this npuscope reads up to %d; use a newer one"),
			     version, DIGEST_VERSION);
	else
		return true;
	return false;
}

static void read_notes(struct digest *digest, int64_t number, const char *part, struct notes *notes)
{
	VECTOR(struct digest_note) rows;
	unpack_rows(&digest->unpacker, &note_table, number, &rows);
	EACH(row, rows)
		if (!digest->unpacker.database.failed && text_equal(row->part, part))
			VECTOR_PUSH(notes->list, (struct note){ row->severity, row->path ? copy_text(row->path) : NULL,
								row->line, copy_text(row->message) });
	free(rows.items);
}

/* A table that has exactly one row. */
static void read_row(struct digest *digest, const struct packed_table *table, int64_t number, void *row)
{
	struct any_vector rows;
	unpack_rows(&digest->unpacker, table, number, &rows);
	if (rows.count != 1)
		unpacker_refuse(&digest->unpacker, table->name, "n");
	if (rows.items && !digest->unpacker.database.failed)
		memcpy(row, rows.items, table->row_size);
	free(rows.items);
}

static struct communicator expand_group(struct digest *digest, const struct digest_group *group)
{
	VECTOR(int32_t) members = { 0 };
	for (char *at = (char *)group->members; *at && members.count <= MEMBER_LIMIT; at += *at != '\0') {
		int64_t first = strtoll(at, &at, 10), last = *at == '-' ? strtoll(at + 1, &at, 10) : first;
		for (int64_t rank = first; rank <= MIN(last, INT32_MAX) && members.count <= MEMBER_LIMIT; rank++)
			VECTOR_PUSH(members, small_id(rank));
	}
	if (!members.count || members.count > MEMBER_LIMIT)
		unpacker_refuse(&digest->unpacker, group_table.name, "members");
	const void *kept = members.count ? intern_bytes(digest->reading.pool, (const char *)members.items,
							members.count * sizeof(int32_t)) :
					   NULL;
	free(members.items);
	return (struct communicator){ group->hash, group->name, kept, members.count };
}

static struct communicators read_groups(struct digest *digest, int64_t number)
{
	VECTOR(struct digest_group) rows;
	VECTOR(struct communicator) list = { 0 };
	unpack_rows(&digest->unpacker, &group_table, number, &rows);
	EACH(row, rows)
		if (!digest->unpacker.database.failed)
			VECTOR_PUSH(list, expand_group(digest, row));
	const void *kept = list.count ? intern_bytes(digest->reading.pool, (const char *)list.items,
						     list.count * sizeof(*list.items)) :
					NULL;
	free(rows.items);
	free(list.items);
	return (struct communicators){ kept, list.count };
}

static struct capture *read_capture(struct digest *digest, int64_t number)
{
	struct capture *capture = capture_new(CAPTURE_FILES, NULL);
	VECTOR(struct digest_part) parts;
	read_row(digest, &capture_table, number, capture);
	capture->path =
		intern_format(digest->reading.pool, "%s/%s", digest->reading.path, capture->name ? capture->name : "");
	capture->digest = allocate(1, sizeof(*capture->digest));
	*capture->digest = (struct digest_entry){ digest, number };
	digest->entries++;
	unpack_rows(&digest->unpacker, &device_table, number, &capture->devices);
	unpack_rows(&digest->unpacker, &file_table, number, &capture->files);
	EACH(file, capture->files)
		file->label = "";
	capture->settings.groups = read_groups(digest, number);
	read_notes(digest, number, NULL, &capture->notes);
	unpack_rows(&digest->unpacker, &part_table, number, &parts);
	EACH(part, parts)
		for (size_t i = 0; i < DIGEST_KIND_COUNT; i++)
			if (text_equal(part->name, digest_kinds[i].name))
				capture->digest->parts[i] = *part;
	free(parts.items);
	return capture;
}

void digest_read_captures(struct digest_list *list, const char *path, struct text_pool *pool)
{
	struct digest *digest = allocate(1, sizeof(*digest));
	digest->reading = (struct reading){ path, .pool = pool, .notes = &list->notes };
	pthread_mutex_init(&digest->lock, NULL);
	const struct database *database = &digest->unpacker.database;
	if (open_digest(digest) && check_header(digest)) {
		read_row(digest, &about_table, WHOLE_DIGEST, &digest->about);
		read_notes(digest, WHOLE_DIGEST, NULL, &list->notes);
	}
	for (int64_t number = 1; number <= digest->about.captures && !database->failed; number++)
		VECTOR_PUSH(list->captures, read_capture(digest, number));
	bool failed = database->failed;
	close_digest(digest);
	if (!digest->entries) {
		free_digest(digest);
	} else if (failed) {
		EACH(capture, list->captures)
			capture_free(*capture);
		list->captures.count = 0;
	}
}

/* What no single value shows: a row that points at no other, or figures that cannot be divided by. */
static void check_references(struct unpacker *unpacker, struct records *records)
{
	EACH(group, call_groups_in(records)) {
		group->like.start = NONE;
		group->like.duration = group->tally.total;
		if (group->like.signature >= signatures_in(records).count)
			unpacker_refuse(unpacker, "operators", "signature");
		if (!group->tally.calls || group->tally.calls != histogram_count(&group->tally.durations))
			unpacker_refuse(unpacker, "operators", "calls");
		for (size_t pipe = 0; pipe < PIPE_COUNT; pipe++)
			if (group->tally.pipes[pipe].time > group->tally.total)
				unpacker_refuse(unpacker, "operators", "total_ns");
	}
	EACH(total, kernel_totals_in(records))
		if (total->signature >= signatures_in(records).count)
			unpacker_refuse(unpacker, "operator_totals", "signature");
	EACH(total, api_totals_in(records))
		if (!total->calls)
			unpacker_refuse(unpacker, "host_api", "calls");
	EACH(track, track_totals_in(records))
		if (!track->steps)
			unpacker_refuse(unpacker, "tracks", "steps");
	EACH(gap, gaps_in(records))
		if (gap->track >= track_totals_in(records).count)
			unpacker_refuse(unpacker, "gaps", "track");
	EACH(slice, gap_slices_in(records))
		if (slice->gap >= gaps_in(records).count)
			unpacker_refuse(unpacker, "gap_causes", "gap");
	EACH(sequence, sequence_totals_in(records))
		if (sequence->track >= track_totals_in(records).count)
			unpacker_refuse(unpacker, "sequences", "track");
}

static bool read_part(const struct digest_entry *entry, const struct digest_kind *kind, struct records *records)
{
	struct digest *digest = entry->digest;
	if (!open_digest(digest))
		return false;
	read_notes(digest, entry->number, kind->name, &records->notes);
	for (const struct record_table *const *table = kind->tables; *table; table++)
		unpack_rows(&digest->unpacker, &(*table)->table, entry->number,
			    records_writable_vector(records, (*table)->type));
	check_references(&digest->unpacker, records);
	bool sound = !digest->unpacker.database.failed;
	if (!sound || ++digest->served % digest->entries == 0 || open_count > OPEN_LIMIT)
		close_digest(digest);
	return sound;
}

struct records *digest_records(const struct capture *capture, enum record_kind kind, const struct job *job)
{
	struct records *records = records_new();
	struct digest *digest = capture->digest->digest;
	const struct digest_part *part = digest_keeps(kind) ? &capture->digest->parts[place_of(kind)] : NULL;
	if (!part || !part->name)
		return records;
	struct notes faults = { 0 };
	pthread_mutex_lock(&digest->lock);
	digest->reading.notes = &faults;
	digest->reading.job = job;
	bool sound = read_part(capture->digest, &digest_kinds[place_of(kind)], records);
	digest->reading.notes = NULL;
	pthread_mutex_unlock(&digest->lock);
	if (!sound) {
		records_release(records);
		records = records_new();
	}
	notes_append(&records->notes, &faults);
	notes_free(&faults);
	if (part->path || !sound)
		VECTOR_PUSH(records->files, sound ? part->path : digest->reading.path);
	records->failed = part->failed || !sound;
	records->derived = part->derived;
	records->inferred = part->inferred;
	records->names_only = part->names_only;
	records->steps_folded = part->steps_folded;
	records->clock_mhz = part->clock_mhz;
	return records;
}

int64_t digest_bytes(const struct capture *capture, enum record_kind kind)
{
	const struct digest *digest = capture->digest->digest;
	return digest_keeps(kind) && capture->digest->parts[place_of(kind)].path ?
		       digest->status.st_size / digest->about.captures / DIGEST_KIND_COUNT + 1 :
		       0;
}

bool digest_folds_steps(const struct capture *capture)
{
	return capture->digest->parts[place_of(RECORDS_GROUPS)].steps_folded;
}

int64_t digest_made_at(const struct capture *capture)
{
	return capture->digest->digest->about.made_at;
}
