#include "ui/work.h"

#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

#include "ui/terminal.h"

/* The first rows and a sample of the rest, so that widths seldom change while scrolling. */
static void measure(struct work *work)
{
	enum { SAMPLE = 500 };
	const struct table *table = work->result.table;
	uint32_t rows[2 * SAMPLE];
	size_t count = 0;
	for (size_t row = 0; row < table->row_count && count < COUNT_OF(rows);
	     row += row < SAMPLE ? 1 : 1 + table->row_count / SAMPLE)
		rows[count++] = (uint32_t)row;
	work->layout = layout_choose(table, "all");
	layout_measure(&work->layout, table, rows, count);
}

/* Reading that nobody asked for must not hold up the verdict, or the job on this host. Linux does this by thread. */
static void give_way(void)
{
	enum { STEP = 10 };
	if (gettid() != getpid())
		setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + STEP);
}

static void *run(void *argument)
{
	struct work *work = argument;
	if (!work->input && !work->table && work->query.byte_budget &&
	    !record_kind_info(work->query.view->needs)->small)
		give_way();
	if (work->input) {
		work->dataset = dataset_open(work->input, work->pool, &work->job);
	} else {
		work->result = work->table ? query_arrange(&work->query, work->table) :
					     query_run(&work->query, &work->context, &work->job);
		measure(work);
	}
	work->done = true;
	terminal_wake();
	return NULL;
}

static int64_t now_ms(void)
{
	struct timespec now;
	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

bool work_is_fresh(const struct work *work)
{
	enum { MOMENT_MS = 20 };
	return work && now_ms() - work->started_ms < MOMENT_MS;
}

static struct work *start(struct work *work)
{
	work->started_ms = now_ms();
	work->threaded = thread_start(&work->thread, run, work);
	if (!work->threaded)
		run(work);
	return work;
}

struct work *work_start_query(const struct query *query, const struct context *context, struct table *table,
			      bool cancelled)
{
	struct work *work = allocate(1, sizeof(*work));
	work->job.cancelled = cancelled;
	work->query = *query;
	work->context = *context;
	work->table = table_retain(table);
	return start(work);
}

struct work *work_start_scan(const struct dataset_options *input, struct text_pool *pool)
{
	struct work *work = allocate(1, sizeof(*work));
	work->input = input;
	work->pool = pool;
	return start(work);
}

void work_free(struct work *work)
{
	if (!work)
		return;
	work->job.cancelled = true;
	if (work->threaded)
		pthread_join(work->thread, NULL);
	table_release(work->table);
	result_free(&work->result);
	layout_free(&work->layout);
	dataset_close(work->dataset);
	free(work);
}
