/* Prints the median seconds that a new order or filter takes on the calls of a job, each before its name. */
#include <stdio.h>
#include <time.h>

#include "base/sort.h"
#include "view/query.h"

enum { ROUNDS = 5 };

/* As in the explorer, a filter on a key picks the calls again, and the rest reuse the table. */
static void time_arranging(const char *name, struct query query, struct table *table, const struct context *context)
{
	double seconds[ROUNDS];
	query.view = &kernels_view;

	for (int round = 0; round < ROUNDS; round++) {
		struct timespec start, end;
		clock_gettime(CLOCK_MONOTONIC, &start);
		struct result result = table ? query_arrange(&query, table) : query_run(&query, context, NULL);
		clock_gettime(CLOCK_MONOTONIC, &end);
		seconds[round] = (double)(end.tv_sec - start.tv_sec) + (double)(end.tv_nsec - start.tv_nsec) / 1e9;

		if (result_problem(&result) || !result.rows.count)
			exit(1);
		result_free(&result);
	}
	printf("%f %s\n", lower_median(seconds, ROUNDS), name);
}

int main(int count, char **arguments)
{
	if (count != 2)
		return 2;

	struct text_pool *pool = text_pool_new();
	struct dataset_options options = {
		.input.paths = (const char *const *)arguments + 1,
		.input.path_count = 1,
		.input.threads = default_thread_count(),
	};
	struct context context = { .dataset = dataset_open(&options, pool, NULL) };
	struct result calls = query_run(&(struct query){ .view = &kernels_view }, &context, NULL);

	time_arranging("sort by duration", (struct query){ .sort = "-duration_us" }, calls.table, NULL);
	time_arranging("sort by shapes", (struct query){ .sort = "shapes" }, calls.table, NULL);

	struct condition long_calls = { .column = "duration_us", .relation = RELATION_ABOVE, .value = "100" };
	struct condition other_types = { .column = "type", .relation = RELATION_UNEQUAL, .value = "Add" };
	struct query by_duration = { .filters = { .items = { long_calls }, .count = 1 } };
	struct query by_type = { .filters = { .items = { other_types }, .count = 1 } };
	time_arranging("filter by duration", by_duration, calls.table, NULL);
	time_arranging("filter by type", by_type, NULL, &context);

	result_free(&calls);
	dataset_close(context.dataset);
	text_pool_free(pool);
	return 0;
}
