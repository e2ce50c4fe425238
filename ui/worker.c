#include "ui/worker.h"

#include <time.h>

#include "ui/terminal.h"

enum { FRESH_MS = 20 };

int64_t clock_ms(void)
{
	struct timespec now;
	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static void *run_and_wake_screen(void *argument)
{
	struct worker *worker = argument;
	worker->function(worker->argument);

	worker->done = true;
	terminal_wake();
	return NULL;
}

void worker_start(struct worker *worker, void (*function)(void *argument), void *argument)
{
	worker->function = function;
	worker->argument = argument;
	worker->started_ms = clock_ms();

	worker->threaded = thread_start(&worker->thread, run_and_wake_screen, worker);
	if (!worker->threaded)
		run_and_wake_screen(worker);
}

bool worker_is_fresh(const struct worker *worker)
{
	return clock_ms() - worker->started_ms < FRESH_MS;
}

bool worker_cancel(struct worker *worker)
{
	bool was_cancelled = worker->job.cancelled;
	worker->job.cancelled = true;
	return !was_cancelled;
}

void worker_stop(struct worker *worker)
{
	worker_cancel(worker);

	if (worker->threaded)
		pthread_join(worker->thread, NULL);
	worker->threaded = false;
}
