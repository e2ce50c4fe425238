/* Scanning the input or answering a query, on a worker. */
#pragma once

#include "output/layout.h"
#include "ui/worker.h"
#include "view/query.h"

struct work {
	struct worker worker;

	/* A query is given these. */
	struct query query;
	struct context context;
	struct table *table; /* to arrange anew, or NULL to build one */

	/* A scan is given these. */
	const struct dataset_options *input;
	struct text_pool *pool;

	/* The work makes these. Whoever takes one zeroes it. */
	struct result result;
	struct layout layout; /* of all columns */
	struct dataset *dataset;
};

/* `table` may be NULL. Work that starts cancelled reads nothing, and gives a table that says so. */
struct work *work_start_query(const struct query *query, const struct context *context, struct table *table,
			      bool cancelled);

struct work *work_start_scan(const struct dataset_options *input, struct text_pool *pool);

/* Cancels it if it is still running, and waits. It takes NULL. */
void work_free(struct work *work);
