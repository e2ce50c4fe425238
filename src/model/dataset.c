#include "model/dataset.h"

#include <string.h>

#include "digest/read/set.h"
#include "model/load.h"
#include "model/result_cache.h"
#include "model/sources.h"
#include "records/groups.h"
#include "records/spill.h"

/* One kind of record of one capture. */
struct record_slot {
	pthread_mutex_t lock; /* held while reading */
	struct records *_Atomic records; /* failures are remembered too */
	atomic_llong bytes_wanted, bytes_read;
	atomic_int awaited;
	atomic_bool dropped; /* it was read once, and then dropped for the memory limit */
	atomic_llong spilled_bytes; /* those of its records while they are out of memory, and else 0 */
};

struct stored_rows {
	const struct capture *capture;
	enum record_kind kind;
};

/* The rows that count against the memory limit. */
struct row_store {
	pthread_mutex_t lock;
	VECTOR(struct stored_rows) filled; /* oldest first */
	int64_t bytes; /* those of the filled slots, and those expected of the rows being read */
	struct spill_file spill;
};

static size_t slot_count(const struct dataset *dataset)
{
	return dataset->survey.captures.count * RECORD_KIND_COUNT;
}

static struct record_slot *slot_of(struct dataset *dataset, const struct capture *capture, enum record_kind kind)
{
	return &dataset->slots[capture->index * RECORD_KIND_COUNT + kind];
}

struct dataset *dataset_open(const struct dataset_options *options, struct text_pool *pool, const struct job *job)
{
	struct dataset *dataset = allocate(1, sizeof(*dataset));
	*dataset = (struct dataset){ .options = *options, .pool = pool, .language = language_in_use() };
	survey_scan(&dataset->survey, &options->input, survey_add_digests, pool, job);

	dataset->slots = allocate(slot_count(dataset), sizeof(*dataset->slots));
	for (size_t i = 0; i < slot_count(dataset); i++)
		pthread_mutex_init(&dataset->slots[i].lock, NULL);

	dataset->store = allocate(1, sizeof(*dataset->store));
	pthread_mutex_init(&dataset->store->lock, NULL);
	pthread_mutex_init(&dataset->store->spill.lock, NULL);
	dataset->results = result_cache_new();
	return dataset;
}

void dataset_close(struct dataset *dataset)
{
	if (!dataset)
		return;

	result_cache_free(dataset->results);
	pthread_mutex_destroy(&dataset->store->lock);
	spill_file_close(&dataset->store->spill);
	free(dataset->store->filled.items);
	free(dataset->store);

	for (size_t i = 0; i < slot_count(dataset); i++) {
		pthread_mutex_destroy(&dataset->slots[i].lock);
		records_release(dataset->slots[i].records);
	}
	free(dataset->slots);

	survey_free(&dataset->survey);
	free(dataset);
}

/* Locks the slot if nobody is reading or using its rows. */
static bool lock_if_unused(struct record_slot *slot)
{
	if (pthread_mutex_trylock(&slot->lock) != 0)
		return false;
	if (slot->records->references == 1)
		return true;

	pthread_mutex_unlock(&slot->lock);
	return false;
}

/* Past the limit, takes the oldest unused rows out of the store, and locks their slot. False if none need go or can. */
static bool take_surplus(struct dataset *dataset, struct stored_rows *surplus)
{
	struct row_store *store = dataset->store;
	int64_t limit = 0;
	if (!dataset->options.single_pass)
		limit = dataset->options.memory_limit - result_cache_bytes(dataset->results) -
			text_pool_bytes(dataset->pool);

	bool taken = false;
	pthread_mutex_lock(&store->lock);
	for (size_t i = 0; !taken && i < store->filled.count && store->bytes > limit; i++) {
		struct stored_rows *rows = &store->filled.items[i];
		struct record_slot *slot = slot_of(dataset, rows->capture, rows->kind);
		if (!lock_if_unused(slot))
			continue;

		taken = true;
		*surplus = *rows;
		store->bytes -= records_bytes(slot->records);
		store->filled.count--;
		memmove(rows, rows + 1, (store->filled.count - i) * sizeof(*rows));
	}
	pthread_mutex_unlock(&store->lock);

	return taken;
}

/* Kernels that are dropped leave their groups behind, unless those are hardly smaller. */
static void keep_groups(struct dataset *dataset, const struct capture *capture, const struct records *kernels)
{
	enum { LEAST_REDUCTION = 4 };

	struct record_slot *slot = slot_of(dataset, capture, RECORDS_GROUPS);
	if (slot->records || dataset->options.single_pass)
		return;

	struct records *groups = group_kernels(kernels, NULL, true);
	if (records_bytes(groups) < records_bytes(kernels) / LEAST_REDUCTION)
		slot->records = groups;
	else
		records_release(groups);
}

static void drop_surplus_rows(struct dataset *dataset)
{
	struct stored_rows surplus;
	while (take_surplus(dataset, &surplus)) {
		struct record_slot *slot = slot_of(dataset, surplus.capture, surplus.kind);
		struct records *rows = slot->records;
		if (!dataset->options.single_pass && spill_records(&dataset->store->spill, rows)) {
			slot->spilled_bytes = records_bytes(rows);
			pthread_mutex_unlock(&slot->lock);
			continue;
		}

		if (surplus.kind == RECORDS_KERNELS)
			keep_groups(dataset, surplus.capture, rows);

		slot->dropped = true;
		slot->records = NULL;
		pthread_mutex_unlock(&slot->lock);
		records_release(rows);
	}
}

/* `filled` is NULL unless the bytes are those of rows that were just read. */
static void charge(struct row_store *store, int64_t bytes, const struct stored_rows *filled)
{
	pthread_mutex_lock(&store->lock);
	store->bytes += bytes;
	if (filled)
		VECTOR_PUSH(store->filled, *filled);
	pthread_mutex_unlock(&store->lock);
}

/* The slot stays empty if the job was cancelled, since its records may then be incomplete. */
static void read_into_slot(struct dataset *dataset, const struct capture *capture, enum record_kind kind,
			   const struct job *job)
{
	struct record_slot *slot = slot_of(dataset, capture, kind);
	slot->bytes_read = 0;

	enum language outer = language_use(dataset->language);
	struct records *records = load_records(dataset, capture, kind, job, &slot->bytes_read);
	language_use(outer);

	if (job_cancelled(job))
		records_release(records);
	else
		slot->records = records;
}

static void fill_slot(struct dataset *dataset, const struct capture *capture, enum record_kind kind,
		      const struct job *job)
{
	/* Small records and the parts of a digest are aggregates already, and stay. */
	if (record_kind_info(kind)->small || capture->digest || !dataset->options.memory_limit) {
		read_into_slot(dataset, capture, kind, job);
		return;
	}

	int64_t expected = dataset_weight(dataset, capture, kind);
	charge(dataset->store, expected, NULL);
	drop_surplus_rows(dataset);

	read_into_slot(dataset, capture, kind, job);

	const struct records *rows = slot_of(dataset, capture, kind)->records;
	struct stored_rows filled = { .capture = capture, .kind = kind };
	if (rows)
		charge(dataset->store, records_bytes(rows) - expected, &filled);
	else
		charge(dataset->store, -expected, NULL);
}

/* Spilled rows come back as they are touched, so others must make room for them. */
static void recall_rows(struct dataset *dataset, const struct capture *capture, enum record_kind kind)
{
	struct record_slot *slot = slot_of(dataset, capture, kind);
	struct stored_rows filled = { .capture = capture, .kind = kind };

	charge(dataset->store, slot->spilled_bytes, NULL);
	drop_surplus_rows(dataset);
	charge(dataset->store, 0, &filled);
	slot->spilled_bytes = 0;
}

/* The kind that would answer now. The groups that dropped kernels leave are never dropped themselves. */
static enum record_kind answering_kind(struct dataset *dataset, const struct capture *capture, enum record_kind kind)
{
	if (kind_is_tallied(kind) && dataset->options.single_pass && !capture->digest)
		return kind;

	bool groups_serve = kind_is_tallied(kind) || kind == RECORDS_GROUPS;
	if (groups_serve && slot_of(dataset, capture, RECORDS_GROUPS)->records)
		return RECORDS_GROUPS;

	return kind_held(capture, kind);
}

struct records *dataset_records(struct dataset *dataset, const struct capture *capture, enum record_kind kind,
				const struct job *job)
{
	kind = answering_kind(dataset, capture, kind);
	struct record_slot *slot = slot_of(dataset, capture, kind);

	pthread_mutex_lock(&slot->lock);
	if (!slot->records && !job_cancelled(job))
		fill_slot(dataset, capture, kind, job);
	if (slot->spilled_bytes)
		recall_rows(dataset, capture, kind);
	struct records *records = slot->records ? records_retain(slot->records) : NULL;
	pthread_mutex_unlock(&slot->lock);

	return records;
}

/* The slot that files are read into for such records. For derived ones it is that of their source. */
static struct record_slot *source_slot(struct dataset *dataset, const struct capture *capture, enum record_kind kind)
{
	source_bytes(capture, &kind);
	return slot_of(dataset, capture, kind);
}

static int64_t bytes_to_read(struct dataset *dataset, const struct capture *capture, enum record_kind kind)
{
	kind = answering_kind(dataset, capture, kind);
	if (slot_of(dataset, capture, kind)->records || source_slot(dataset, capture, kind)->records)
		return 0;

	return source_size(capture, kind);
}

int64_t dataset_cost(struct dataset *dataset, const struct capture *capture, enum record_kind kind)
{
	if (source_slot(dataset, capture, kind)->dropped)
		return 0;

	return bytes_to_read(dataset, capture, kind);
}

int64_t dataset_weight(struct dataset *dataset, const struct capture *capture, enum record_kind kind)
{
	/* A call takes 64 bytes of the 300 or so in its line, and a host call about as much of its event. */
	enum { BYTES_READ_PER_BYTE_KEPT = 4 };

	int64_t spilled = slot_of(dataset, capture, answering_kind(dataset, capture, kind))->spilled_bytes;
	return spilled + bytes_to_read(dataset, capture, kind) / BYTES_READ_PER_BYTE_KEPT;
}

void dataset_await(struct dataset *dataset, const struct capture *capture, enum record_kind kind, int change)
{
	struct record_slot *slot = source_slot(dataset, capture, kind);
	if (change > 0 && !slot->awaited)
		slot->bytes_wanted = bytes_to_read(dataset, capture, kind);

	slot->awaited += change;
}

bool dataset_expects(struct dataset *dataset, const struct capture *capture, enum record_kind kind)
{
	const struct record_slot *slot = slot_of(dataset, capture, kind);
	return slot->records || slot->awaited;
}

struct progress dataset_progress(struct dataset *dataset)
{
	struct progress progress = { 0 };
	for (size_t i = 0; i < slot_count(dataset); i++) {
		struct record_slot *slot = &dataset->slots[i];
		if (!slot->awaited)
			continue;

		int64_t wanted = slot->bytes_wanted;
		int64_t read = slot->bytes_read;
		progress.total += wanted;
		progress.done += slot->records ? wanted : MIN(read, wanted);
	}

	return progress;
}
