#include "base/job.h"

#include <sched.h>
#include <signal.h>

#include "base/memory.h"

enum { DEFAULT_THREAD_LIMIT = 16 };

bool job_cancelled(const struct job *job)
{
	return job && job->cancelled;
}

bool job_unwanted(const struct job *job)
{
	return job && (job->cancelled || job->stale);
}

unsigned default_thread_count(void)
{
	cpu_set_t cores;
	if (sched_getaffinity(0, sizeof(cores), &cores) != 0)
		return DEFAULT_THREAD_LIMIT;
	return (unsigned)MIN(CPU_COUNT(&cores), DEFAULT_THREAD_LIMIT);
}

bool thread_start(pthread_t *thread, void *(*run)(void *), void *argument)
{
	static const int faults[] = { SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT };
	sigset_t blocked, before;
	sigfillset(&blocked);
	for (size_t i = 0; i < COUNT_OF(faults); i++)
		sigdelset(&blocked, faults[i]);
	pthread_sigmask(SIG_SETMASK, &blocked, &before);
	bool started = pthread_create(thread, NULL, run, argument) == 0;
	pthread_sigmask(SIG_SETMASK, &before, NULL);
	return started;
}

struct loop {
	atomic_size_t next;
	size_t count;
	void (*work)(void *context, size_t index);
	void *context;
	size_t sharers;
};

/* How many threads run beside one another in the loops that this thread is in. */
static _Thread_local size_t sharers = 1;

static void *run_loop(void *argument)
{
	struct loop *loop = argument;
	size_t outer = sharers;
	sharers = loop->sharers;
	for (size_t index; (index = loop->next++) < loop->count;)
		loop->work(loop->context, index);
	sharers = outer;
	return NULL;
}

void parallel_for(unsigned threads, size_t count, void (*work)(void *context, size_t index), void *context)
{
	size_t wanted = CLAMP(threads / sharers, 1, count), started = 0;
	struct loop loop = { .count = count, .work = work, .context = context, .sharers = sharers * wanted };
	pthread_t *helpers = allocate(wanted, sizeof(*helpers));
	while (started + 1 < wanted && thread_start(&helpers[started], run_loop, &loop))
		started++;
	run_loop(&loop);
	while (started)
		pthread_join(helpers[--started], NULL);
	free(helpers);
}
