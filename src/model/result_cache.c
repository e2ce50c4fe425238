#include "model/result_cache.h"

#include <stdalign.h>
#include <string.h>

enum {
	LIMIT_DIVISOR = 4, /* results may take this part of the memory limit */
	MOST_RESULTS = 64,
};

struct cached_result {
	atomic_int references;

	/* What was asked. */
	const struct analysis *analysis;
	void *options;
	struct scope scope;
	enum language language; /* that of the notes */
	struct selection before;

	/* What computing it left. The table holds the notes, the coverage and any failure. */
	struct selection after;
	bool done;
	int64_t bytes;

	alignas(max_align_t) char result[];
};

struct computation_count {
	const struct analysis *analysis;
	size_t count;
};

struct result_cache {
	pthread_mutex_t lock;
	VECTOR(struct cached_result *) results; /* the one that was used longest ago comes first */
	int64_t bytes;
	VECTOR(struct computation_count) computations;
};

static void release(struct cached_result *cached)
{
	if (--cached->references)
		return;

	cached->analysis->free_result(cached->result);
	table_release(cached->after.table);
	selection_close(&cached->after);
	selection_close(&cached->before);
	free(cached->options);
	free(cached);
}

void analysis_release(const void *result)
{
	if (result)
		release((struct cached_result *)((const char *)result - offsetof(struct cached_result, result)));
}

struct result_cache *result_cache_new(void)
{
	struct result_cache *cache = allocate(1, sizeof(*cache));
	pthread_mutex_init(&cache->lock, NULL);
	return cache;
}

void result_cache_free(struct result_cache *cache)
{
	EACH(cached, cache->results)
		release(*cached);

	pthread_mutex_destroy(&cache->lock);
	free(cache->results.items);
	free(cache->computations.items);
	free(cache);
}

int64_t result_cache_bytes(struct result_cache *cache)
{
	pthread_mutex_lock(&cache->lock);
	int64_t bytes = cache->bytes;
	pthread_mutex_unlock(&cache->lock);

	return bytes;
}

/* The caller holds the lock. */
static size_t *computation_count(struct result_cache *cache, const struct analysis *analysis)
{
	EACH(counted, cache->computations)
		if (counted->analysis == analysis)
			return &counted->count;

	VECTOR_PUSH(cache->computations, (struct computation_count){ .analysis = analysis });
	return &cache->computations.items[cache->computations.count - 1].count;
}

size_t analysis_computations(struct dataset *dataset, const struct analysis *analysis)
{
	pthread_mutex_lock(&dataset->results->lock);
	size_t count = *computation_count(dataset->results, analysis);
	pthread_mutex_unlock(&dataset->results->lock);

	return count;
}

static bool same_captures(const struct selection *a, const struct selection *b)
{
	if (a->captures.count != b->captures.count || a->unusable != b->unusable)
		return false;

	for (size_t i = 0; i < a->captures.count; i++)
		if (a->captures.items[i] != b->captures.items[i])
			return false;

	return true;
}

static bool answers(const struct cached_result *cached, const struct analysis *analysis,
		    const struct selection *selection, const void *options)
{
	if (cached->analysis != analysis || cached->language != language_in_use())
		return false;
	if (analysis->same_options && !analysis->same_options(cached->options, options))
		return false;

	return scope_equal(&cached->scope, selection->scope) && same_captures(&cached->before, selection);
}

/* The caller holds the lock, and takes over the cache's reference. */
static struct cached_result *take_out(struct result_cache *cache, size_t index)
{
	struct cached_result **place = &cache->results.items[index];
	struct cached_result *cached = *place;

	cache->results.count--;
	memmove(place, place + 1, (cache->results.count - index) * sizeof(struct cached_result *));
	cache->bytes -= cached->bytes;
	return cached;
}

/* The caller holds the lock, and hands over a reference. */
static void put_last(struct result_cache *cache, struct cached_result *cached)
{
	VECTOR_PUSH(cache->results, cached);
	cache->bytes += cached->bytes;
}

/* The caller releases it. NULL if the cache has none. */
static struct cached_result *look_up(const struct analysis *analysis, const struct selection *selection,
				     const void *options)
{
	struct result_cache *cache = selection->dataset->results;
	struct cached_result *found = NULL;

	pthread_mutex_lock(&cache->lock);
	for (size_t i = 0; !found && i < cache->results.count; i++)
		if (answers(cache->results.items[i], analysis, selection, options))
			found = take_out(cache, i);

	if (found) {
		put_last(cache, found);
		found->references++;
	} else {
		++*computation_count(cache, analysis);
	}
	pthread_mutex_unlock(&cache->lock);

	return found;
}

static struct cached_result *compute(const struct analysis *analysis, const struct selection *selection,
				     const void *options)
{
	struct cached_result *cached = allocate(1, sizeof(*cached) + analysis->result_size);
	cached->references = 1;
	cached->analysis = analysis;
	cached->scope = scope_interned(selection->scope, selection->dataset->pool);
	cached->language = language_in_use();
	selection_copy_captures(&cached->before, selection);
	if (analysis->options_size) {
		cached->options = allocate(1, analysis->options_size);
		memcpy(cached->options, options, analysis->options_size);
	}

	cached->after = selection_fork(selection);
	cached->done = analysis->compute(cached->result, &cached->after, options);

	size_t lists = VECTOR_BYTES(cached->before.captures) + VECTOR_BYTES(cached->after.captures);
	cached->bytes = (int64_t)(analysis->result_size + analysis->owned_bytes(cached->result) + lists);
	return cached;
}

static void keep(struct cached_result *cached, const struct selection *selection)
{
	const struct dataset_options *options = &selection->dataset->options;
	int64_t room = options->memory_limit ? options->memory_limit / LIMIT_DIVISOR : INT64_MAX;
	if (selection->byte_budget || job_unwanted(selection->job) || options->single_pass || cached->bytes > room)
		return;

	struct result_cache *cache = selection->dataset->results;
	cached->references++;

	pthread_mutex_lock(&cache->lock);
	put_last(cache, cached);
	while (cache->bytes > room || cache->results.count > MOST_RESULTS)
		release(take_out(cache, 0));
	pthread_mutex_unlock(&cache->lock);
}

static void apply_to_selection(const struct cached_result *cached, struct selection *selection)
{
	const struct table *left = cached->after.table;
	struct table *table = selection->table;

	selection_copy_captures(selection, &cached->after);
	notes_append(&table->notes, &left->notes);
	table->deferred_bytes = MAX(table->deferred_bytes, left->deferred_bytes);
	if (left->coverage)
		table->coverage = table_text(table, left->coverage);
	if (left->outcome != OUTCOME_DONE)
		table_fail(table, left->outcome, "%s", left->problem);
}

const void *analysis_result(const struct analysis *analysis, struct selection *selection, const void *options)
{
	/* Two threads that miss at once both compute it, so that neither waits for work that it cannot cancel. */
	struct cached_result *cached = look_up(analysis, selection, options);
	if (!cached) {
		cached = compute(analysis, selection, options);
		keep(cached, selection);
	}

	apply_to_selection(cached, selection);
	if (cached->done && selection->table->outcome == OUTCOME_DONE)
		return cached->result;

	release(cached);
	return NULL;
}
