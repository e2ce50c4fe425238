#include "model/dataset.h"

#include <string.h>

#include "model/load.h"
#include "model/sources.h"
#include "records/groups.h"

/* One kind of record of one capture. */
struct slot {
	pthread_mutex_t lock; /* held while reading */
	struct records *_Atomic records; /* failures are remembered too */
	atomic_llong bytes_wanted, bytes_read;
	atomic_int awaited;
	atomic_bool dropped; /* it was read once */
};

/* The rows that count against the memory limit. */
struct store {
	pthread_mutex_t lock;
	VECTOR(struct slot *) filled; /* oldest first */
	int64_t bytes; /* theirs, and those expected of the rows being read */
};

static size_t slot_count(const struct dataset *dataset)
{
	return dataset->survey.captures.count * RECORD_KIND_COUNT;
}

static struct slot *slot_of(struct dataset *dataset, const struct capture *capture, enum record_kind kind)
{
	return &dataset->slots[capture->index * RECORD_KIND_COUNT + kind];
}

struct dataset *dataset_open(const struct dataset_options *options, struct text_pool *pool, const struct job *job)
{
	struct dataset *dataset = allocate(1, sizeof(*dataset));
	*dataset = (struct dataset){ *options, pool };
	survey_run(&dataset->survey, &options->input, pool, job);
	dataset->store = allocate(1, sizeof(*dataset->store));
	pthread_mutex_init(&dataset->store->lock, NULL);
	dataset->slots = allocate(slot_count(dataset), sizeof(*dataset->slots));
	for (size_t i = 0; i < slot_count(dataset); i++)
		pthread_mutex_init(&dataset->slots[i].lock, NULL);
	return dataset;
}

void dataset_close(struct dataset *dataset)
{
	if (!dataset)
		return;
	for (size_t i = 0; i < slot_count(dataset); i++) {
		pthread_mutex_destroy(&dataset->slots[i].lock);
		records_release(dataset->slots[i].records);
	}
	pthread_mutex_destroy(&dataset->store->lock);
	free(dataset->store->filled.items);
	free(dataset->store);
	free(dataset->slots);
	survey_free(&dataset->survey);
	free(dataset);
}

/* Takes out the oldest slot that nobody uses, locked; or NULL if the limit is kept. */
static struct slot *take_surplus(struct dataset *dataset)
{
	struct store *store = dataset->store;
	struct slot *taken = NULL;
	int64_t limit = dataset->options.single_pass ? 0 : dataset->options.memory_limit;
	pthread_mutex_lock(&store->lock);
	for (size_t i = 0; !taken && i < store->filled.count && store->bytes > limit; i++) {
		struct slot **at = &store->filled.items[i];
		if (pthread_mutex_trylock(&(*at)->lock) != 0)
			continue;
		if ((*at)->records->references > 1) {
			pthread_mutex_unlock(&(*at)->lock);
			continue;
		}
		taken = *at;
		store->bytes -= records_bytes(taken->records);
		memmove(at, at + 1, (--store->filled.count - i) * sizeof(struct slot *));
	}
	pthread_mutex_unlock(&store->lock);
	return taken;
}

/* Kernels leave their groups behind, unless those are hardly smaller. */
static void drop_rows(struct dataset *dataset, struct slot *slot)
{
	struct records *rows = slot->records;
	struct slot *groups = slot + (RECORDS_GROUPS - RECORDS_KERNELS);
	if ((slot - dataset->slots) % RECORD_KIND_COUNT == RECORDS_KERNELS && !groups->records &&
	    !dataset->options.single_pass) {
		struct records *summary = group_kernels(rows, true);
		if (records_bytes(summary) < records_bytes(rows) / 4)
			groups->records = summary;
		else
			records_release(summary);
	}
	slot->dropped = true;
	slot->records = NULL;
	pthread_mutex_unlock(&slot->lock);
	records_release(rows);
}

static void charge(struct store *store, int64_t bytes, struct slot *filled)
{
	pthread_mutex_lock(&store->lock);
	store->bytes += bytes;
	if (filled)
		VECTOR_PUSH(store->filled, filled);
	pthread_mutex_unlock(&store->lock);
}

/* Steps and the parts of a digest are aggregates already, and stay. */
static void fill(struct dataset *dataset, const struct capture *capture, enum record_kind kind, const struct job *job)
{
	struct slot *slot = slot_of(dataset, capture, kind);
	bool rows = kind != RECORDS_STEPS && !capture->digest && dataset->options.memory_limit;
	int64_t expected = rows ? dataset_weight(dataset, capture, kind) : 0;
	charge(dataset->store, expected, NULL);
	for (struct slot *surplus; rows && (surplus = take_surplus(dataset));)
		drop_rows(dataset, surplus);
	slot->bytes_read = 0;
	struct records *records = load_records(dataset, capture, kind, job, &slot->bytes_read);
	if (job_cancelled(job))
		records_release(records);
	else
		slot->records = records;
	rows &= slot->records != NULL;
	charge(dataset->store, (rows ? records_bytes(slot->records) : 0) - expected, rows ? slot : NULL);
}

/* The kind that would answer now. The groups that dropped kernels leave are never dropped themselves. */
static enum record_kind answering(struct dataset *dataset, const struct capture *capture, enum record_kind kind)
{
	if (kind == RECORDS_TALLIES && dataset->options.single_pass && !capture->digest)
		return kind;
	bool grouped = (kind == RECORDS_TALLIES || kind == RECORDS_GROUPS) &&
		       slot_of(dataset, capture, RECORDS_GROUPS)->records;
	return grouped ? RECORDS_GROUPS : kind_held(capture, kind);
}

struct records *dataset_records(struct dataset *dataset, const struct capture *capture, enum record_kind kind,
				const struct job *job)
{
	kind = answering(dataset, capture, kind);
	struct slot *slot = slot_of(dataset, capture, kind);
	pthread_mutex_lock(&slot->lock);
	if (!slot->records && !job_cancelled(job))
		fill(dataset, capture, kind, job);
	struct records *records = slot->records ? records_retain(slot->records) : NULL;
	pthread_mutex_unlock(&slot->lock);
	return records;
}

static int64_t bytes_to_read(struct dataset *dataset, const struct capture *capture, enum record_kind kind)
{
	kind = answering(dataset, capture, kind);
	if (slot_of(dataset, capture, kind)->records)
		return 0;
	int64_t bytes = source_bytes(capture, &kind);
	return slot_of(dataset, capture, kind)->records ? 0 : bytes;
}

int64_t dataset_cost(struct dataset *dataset, const struct capture *capture, enum record_kind kind)
{
	int64_t bytes = bytes_to_read(dataset, capture, kind);
	source_bytes(capture, &kind);
	return slot_of(dataset, capture, kind)->dropped ? 0 : bytes;
}

int64_t dataset_weight(struct dataset *dataset, const struct capture *capture, enum record_kind kind)
{
	/* A call takes 64 bytes of the 300 or so in its line, and a host call about as much of its event. */
	enum { BYTES_READ_PER_BYTE_KEPT = 4 };
	return bytes_to_read(dataset, capture, kind) / BYTES_READ_PER_BYTE_KEPT;
}

void dataset_await(struct dataset *dataset, const struct capture *capture, enum record_kind kind, int change)
{
	int64_t bytes = bytes_to_read(dataset, capture, kind);
	source_bytes(capture, &kind);
	struct slot *slot = slot_of(dataset, capture, kind);
	if (change > 0 && !slot->awaited)
		slot->bytes_wanted = bytes;
	slot->awaited += change;
}

struct progress dataset_progress(struct dataset *dataset)
{
	struct progress progress = { 0 };
	for (size_t i = 0; i < slot_count(dataset); i++) {
		struct slot *slot = &dataset->slots[i];
		int64_t wanted = slot->awaited ? slot->bytes_wanted : 0, read = slot->bytes_read;
		progress.total += wanted;
		progress.done += slot->records ? wanted : MIN(read, wanted);
	}
	return progress;
}
