#include "base/relay.h"

#include "base/job.h"
#include "base/memory.h"

struct run {
	const struct relay *relay;
	void *context;
	size_t pieces;
	atomic_size_t next;
	atomic_bool stopped;

	pthread_mutex_t lock;
	pthread_cond_t turned;
	size_t turn; /* the piece to be taken next */
};

static void take_in_turn(struct run *run, void *worker, size_t piece)
{
	pthread_mutex_lock(&run->lock);
	while (run->turn != piece && !run->stopped)
		pthread_cond_wait(&run->turned, &run->lock);
	run->stopped = run->stopped || !run->relay->take(run->context, worker);
	run->turn++;
	pthread_cond_broadcast(&run->turned);
	pthread_mutex_unlock(&run->lock);
}

static void work(void *context, size_t thread)
{
	struct run *run = context;
	void *worker = allocate(1, run->relay->worker_size);
	(void)thread;
	for (size_t piece; !run->stopped && (piece = run->next++) < run->pieces;) {
		run->relay->prepare(run->context, worker, piece);
		take_in_turn(run, worker, piece);
	}
	run->relay->free_worker(worker);
	free(worker);
}

void relay_run(const struct relay *relay, unsigned threads, size_t pieces, void *context)
{
	struct run run = { relay, context, pieces, .lock = PTHREAD_MUTEX_INITIALIZER,
			   .turned = PTHREAD_COND_INITIALIZER };
	parallel_for(threads, MIN(threads, pieces), work, &run);
	pthread_cond_destroy(&run.turned);
	pthread_mutex_destroy(&run.lock);
}
