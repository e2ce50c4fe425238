/* The results of analyses, which a dataset keeps so that every rule, view and report that wants one shares it. */
#pragma once

#include "model/selection.h"

/*
 * An analysis whose result depends only on its options and the selection's captures and scope. The result must not
 * keep records, nor point into them or into the selection's table: its texts are interned or constant.
 */
struct analysis {
	size_t options_size; /* 0 if it takes none */
	size_t result_size;

	/* Fills a zeroed result. False if there is none, in which case the selection's table says why. */
	bool (*compute)(void *result, struct selection *selection, const void *options);

	/* NULL if it takes no options. */
	bool (*same_options)(const void *a, const void *b);

	/* About how much memory the result owns, which counts against the memory limit. */
	size_t (*owned_bytes)(const void *result);

	/* Frees what the result owns, even after a failure. */
	void (*free_result)(void *result);
};

/*
 * The result, from the cache or else computed now. Either way the selection and its table end as computing leaves them,
 * with the same captures, notes, coverage and failure. NULL if there is no result; else the caller releases it.
 *
 * Under a byte budget a result depends on what happens to be read already, so it is not kept. Texts in the options are
 * interned or constant, since the cache keeps a copy of them.
 */
const void *analysis_result(const struct analysis *analysis, struct selection *selection, const void *options);

/* Takes NULL. */
void analysis_release(const void *result);

/* For struct analysis.owned_bytes. */
#define VECTOR_BYTES(vector) ((vector).capacity * sizeof(*(vector).items))

struct result_cache *result_cache_new(void);
void result_cache_free(struct result_cache *cache);
int64_t result_cache_bytes(struct result_cache *cache);

/* How often an analysis was computed for this dataset, which tests ask. */
size_t analysis_computations(struct dataset *dataset, const struct analysis *analysis);
