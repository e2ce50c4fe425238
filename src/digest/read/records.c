#include "digest/read/records.h"

#include "digest/read/file.h"
#include "records/groups.h"
#include "records/host.h"
#include "records/kernels.h"
#include "records/tracks.h"

/* Returns NULL if digests hold no such records. */
static const struct digest_part *part_of_kind(enum record_kind kind)
{
	for (size_t i = 0; i < DIGEST_PART_COUNT; i++)
		if (digest_parts[i].kind == kind)
			return &digest_parts[i];

	return NULL;
}

/* Returns NULL if the capture's digest says nothing of such records. */
static const struct part_row *stored_part(const struct capture *capture, enum record_kind kind)
{
	const struct digest_part *part = part_of_kind(kind);
	if (!part)
		return NULL;

	const struct part_row *row = &capture->digest->parts[part - digest_parts];
	return row->name ? row : NULL;
}

bool digest_keeps(enum record_kind kind)
{
	return part_of_kind(kind) != NULL;
}

/* Fills in what is not stored of the call that stands for each group. */
static void complete_groups(struct records *records)
{
	EACH(group, call_groups_in(records)) {
		group->like.start = NONE;
		group->like.duration = group->tally.total;
	}
}

static void check_operators(struct unpacker *unpacker, const struct records *records)
{
	size_t signatures = signatures_in(records).count;

	EACH(group, call_groups_in(records)) {
		const struct tally *tally = &group->tally;
		if (group->like.signature >= signatures)
			unpacker_refuse(unpacker, "operators", "signature");
		if (!tally->calls || tally->calls != histogram_count(&tally->durations))
			unpacker_refuse(unpacker, "operators", "calls");

		for (size_t pipe = 0; pipe < PIPE_COUNT; pipe++)
			if (tally->pipes[pipe].time > tally->total)
				unpacker_refuse(unpacker, "operators", "total_ns");
	}

	EACH(total, kernel_totals_in(records))
		if (total->signature >= signatures)
			unpacker_refuse(unpacker, "operator_totals", "signature");
}

static void check_tracks(struct unpacker *unpacker, const struct records *records)
{
	size_t tracks = track_totals_in(records).count;

	EACH(track, track_totals_in(records))
		if (!track->steps)
			unpacker_refuse(unpacker, "tracks", "steps");

	EACH(gap, gaps_in(records))
		if (gap->track >= tracks)
			unpacker_refuse(unpacker, "gaps", "track");

	EACH(slice, gap_slices_in(records))
		if (slice->gap >= gaps_in(records).count)
			unpacker_refuse(unpacker, "gap_causes", "gap");

	EACH(sequence, sequence_totals_in(records))
		if (sequence->track >= tracks)
			unpacker_refuse(unpacker, "sequences", "track");
}

/* Refuses what no single value shows: a row that points at no other, or figures that cannot be divided by. */
static void check_records(struct unpacker *unpacker, const struct records *records)
{
	check_operators(unpacker, records);
	check_tracks(unpacker, records);

	EACH(total, api_totals_in(records))
		if (!total->calls)
			unpacker_refuse(unpacker, "host_api", "calls");
}

/* The caller holds the digest's lock. Returns false after a fault. */
static bool read_part(const struct digest_entry *entry, const struct digest_part *part, struct records *records)
{
	struct digest *digest = entry->digest;
	if (!digest_open(digest))
		return false;

	digest_read_notes(digest, entry->number, part->name, &records->notes);
	for (size_t i = 0; part->tables[i]; i++) {
		const struct packed_table *table = part->tables[i];
		unpack_rows(&digest->unpacker, table, entry->number, records_writable_vector(records, table->records));
	}
	complete_groups(records);
	check_records(&digest->unpacker, records);

	if (digest_failed(digest)) {
		digest_close(digest);
		return false;
	}

	/* A question mostly reads one part of every capture, so the file stays open until each has had its turn. */
	digest->parts_read++;
	if (digest->parts_read % digest->entries == 0 || too_many_digests_open())
		digest_close(digest);
	return true;
}

/* After a fault the records are failed ones that name the digest, and have no rows. */
static struct records *load_part(const struct digest_entry *entry, const struct digest_part *part,
				 const struct job *job)
{
	struct digest *digest = entry->digest;
	struct records *records = records_new();
	struct notes faults = { 0 };

	pthread_mutex_lock(&digest->lock);
	digest->reading.notes = &faults;
	digest->reading.job = job;
	bool sound = read_part(entry, part, records);
	digest->reading.notes = NULL;
	pthread_mutex_unlock(&digest->lock);

	if (!sound) {
		records_release(records);
		records = records_new();
		records->failed = true;
		VECTOR_PUSH(records->files, digest->reading.path);
	}

	notes_append(&records->notes, &faults);
	notes_free(&faults);
	return records;
}

struct records *digest_records(const struct capture *capture, enum record_kind kind, const struct job *job)
{
	const struct part_row *row = stored_part(capture, kind);
	if (!row)
		return records_new();

	struct records *records = load_part(capture->digest, part_of_kind(kind), job);
	if (!records->failed) {
		records->failed = row->failed;
		if (row->path)
			VECTOR_PUSH(records->files, row->path);
	}

	records->derived = row->derived;
	records->inferred = row->inferred;
	records->names_only = row->names_only;
	records->steps_folded = row->steps_folded;
	records->incomplete = row->incomplete;
	records->clock_mhz = row->clock_mhz;
	return records;
}

int64_t digest_bytes(const struct capture *capture, enum record_kind kind)
{
	const struct part_row *row = stored_part(capture, kind);
	if (!row || !row->path)
		return 0;

	const struct digest *digest = capture->digest->digest;
	return digest->status.st_size / digest->about.captures / DIGEST_PART_COUNT + 1;
}

bool digest_folds_steps(const struct capture *capture)
{
	const struct part_row *row = stored_part(capture, RECORDS_GROUPS);
	return row && row->steps_folded;
}

bool digest_has_parts(const struct capture *capture)
{
	return capture->digest->digest->version >= DIGEST_WITH_PARTS;
}
