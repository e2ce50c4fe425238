#include "base/job.h"

#include <sched.h>
#include <signal.h>

#include "base/memory.h"

enum { DEFAULT_THREAD_LIMIT = 16 };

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

/* The new thread frees it. */
struct thread_entry {
	void *(*function)(void *);
	void *argument;
	enum language language;
};

static void *enter_thread(void *argument)
{
	struct thread_entry entry = *(struct thread_entry *)argument;
	free(argument);

	language_use(entry.language);
	return entry.function(entry.argument);
}

bool thread_start(pthread_t *thread, void *(*function)(void *), void *argument)
{
	static const int faults[] = { SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT };

	struct thread_entry *entry = allocate(1, sizeof(*entry));
	*entry = (struct thread_entry){ .function = function, .argument = argument, .language = language_in_use() };

	sigset_t blocked, before;
	sigfillset(&blocked);
	for (size_t i = 0; i < COUNT_OF(faults); i++)
		sigdelset(&blocked, faults[i]);

	/* A thread starts with its creator's mask. */
	pthread_sigmask(SIG_SETMASK, &blocked, &before);
	bool started = pthread_create(thread, NULL, enter_thread, entry) == 0;
	pthread_sigmask(SIG_SETMASK, &before, NULL);

	if (!started)
		free(entry);
	return started;
}

struct parallel_loop {
	atomic_size_t next;
	size_t count;
	void (*work)(void *context, size_t index);
	void *context;
	size_t parallel_threads;
};

/* How many threads run beside one another in the loops that this thread is in. */
static _Thread_local size_t parallel_threads = 1;

static void *work_through_loop(void *argument)
{
	struct parallel_loop *loop = argument;
	size_t outer_threads = parallel_threads;
	parallel_threads = loop->parallel_threads;

	for (size_t index = loop->next++; index < loop->count; index = loop->next++)
		loop->work(loop->context, index);

	parallel_threads = outer_threads;
	return NULL;
}

size_t share_of_threads(unsigned threads)
{
	return MAX(threads / parallel_threads, 1);
}

void parallel_for(unsigned threads, size_t count, void (*work)(void *context, size_t index), void *context)
{
	size_t wanted = CLAMP(threads / parallel_threads, 1, count);
	struct parallel_loop loop = {
		.count = count,
		.work = work,
		.context = context,
		.parallel_threads = parallel_threads * wanted,
	};

	pthread_t *workers = allocate(wanted, sizeof(*workers));
	size_t started = 0;
	while (started + 1 < wanted && thread_start(&workers[started], work_through_loop, &loop))
		started++;

	work_through_loop(&loop);

	for (size_t i = 0; i < started; i++)
		pthread_join(workers[i], NULL);
	free(workers);
}
