#include "ui/work.h"

#include <sys/resource.h>
#include <unistd.h>

/* Measures the first rows and a sample of the rest, so that widths seldom change while scrolling. */
static struct layout measure_columns(const struct table *table)
{
	enum { SAMPLE = 500 };

	uint32_t rows[2 * SAMPLE];
	size_t count = 0;
	size_t stride = 1 + table->row_count / SAMPLE;
	size_t row = 0;
	while (row < table->row_count && count < COUNT_OF(rows)) {
		rows[count++] = (uint32_t)row;
		row += row < SAMPLE ? 1 : stride;
	}

	struct layout layout = layout_choose(table, "all");
	layout_measure(&layout, table, rows, count);
	return layout;
}

/* Linux keeps a priority for each thread. The screen's thread keeps its priority if it has to do the work. */
static void lower_priority(void)
{
	enum { NICENESS_STEP = 10 };

	if (gettid() != getpid())
		setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + NICENESS_STEP);
}

static void build_table(void *argument)
{
	struct work *work = argument;

	/* Reading that nobody asked for must not hold up the verdict, or the job on this host. */
	bool unasked = work->query.byte_budget != 0;
	if (unasked && !record_kind_info(work->query.view->needs)->small)
		lower_priority();

	work->result = query_run(&work->query, &work->context, &work->worker.job);
	work->layout = measure_columns(work->result.table);
}

static void arrange_table(void *argument)
{
	struct work *work = argument;
	work->result = query_arrange(&work->query, work->table);
	work->layout = measure_columns(work->result.table);
}

struct work *work_start_query(const struct query *query, const struct context *context, struct table *table,
			      bool cancelled)
{
	struct work *work = allocate(1, sizeof(*work));
	work->worker.job.cancelled = cancelled;
	work->query = *query;
	work->context = *context;
	work->table = table_retain(table);

	worker_start(&work->worker, table ? arrange_table : build_table, work);
	return work;
}

static void scan_input(void *argument)
{
	struct work *work = argument;
	work->dataset = dataset_open(work->input, work->pool, &work->worker.job);
}

struct work *work_start_scan(const struct dataset_options *input, struct text_pool *pool)
{
	struct work *work = allocate(1, sizeof(*work));
	work->input = input;
	work->pool = pool;

	worker_start(&work->worker, scan_input, work);
	return work;
}

void work_free(struct work *work)
{
	if (!work)
		return;

	worker_stop(&work->worker);

	table_release(work->table);
	result_free(&work->result);
	layout_free(&work->layout);
	dataset_close(work->dataset);
	free(work);
}
