/* One piece of work on a thread of its own, which wakes the screen when it is done. */
#pragma once

#include "output/layout.h"
#include "view/query.h"

struct work {
	struct job job;
	pthread_t thread;
	bool threaded;
	atomic_bool done;
	int64_t started_ms;

	/* Given. */
	struct query query;
	struct context context;
	struct table *table; /* to arrange anew, or NULL to build one */
	const struct dataset_options *input; /* set for a scan, which has no query */
	struct text_pool *pool;

	/* Made. Whoever takes one zeroes it. */
	struct result result;
	struct layout layout; /* of all columns */
	struct dataset *dataset;
};

/* `table` may be NULL. */
struct work *work_start_query(const struct query *query, const struct context *context, struct table *table,
			      bool cancelled);
struct work *work_start_scan(const struct dataset_options *input, struct text_pool *pool);

/* Whether it began a moment ago. Most answers come at once, and a frame drawn before them would only flicker. */
bool work_is_fresh(const struct work *work);

/* Cancels it if it is still running, and waits. */
void work_free(struct work *work);
