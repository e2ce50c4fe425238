#include "base/relay.h"

#include "base/job.h"
#include "base/memory.h"

/* What the threads of one relay_run share. */
struct piece_queue {
	const struct relay *relay;
	void *context;
	size_t pieces;
	atomic_size_t next_to_prepare;
	atomic_bool stopped;

	pthread_mutex_t lock;
	pthread_cond_t piece_taken;
	size_t next_to_take;
};

static void take_in_turn(struct piece_queue *queue, void *worker, size_t piece)
{
	pthread_mutex_lock(&queue->lock);
	while (queue->next_to_take != piece && !queue->stopped)
		pthread_cond_wait(&queue->piece_taken, &queue->lock);

	if (!queue->stopped) {
		bool wants_more = queue->relay->take(queue->context, worker);
		queue->stopped = !wants_more;
	}

	queue->next_to_take++;
	pthread_cond_broadcast(&queue->piece_taken);
	pthread_mutex_unlock(&queue->lock);
}

static void work_on_pieces(void *context, size_t thread)
{
	struct piece_queue *queue = context;
	void *worker = allocate(1, queue->relay->worker_size);
	(void)thread;

	while (!queue->stopped) {
		size_t piece = atomic_fetch_add(&queue->next_to_prepare, 1);
		if (piece >= queue->pieces)
			break;

		queue->relay->prepare(queue->context, worker, piece);
		take_in_turn(queue, worker, piece);
	}

	queue->relay->free_worker(worker);
	free(worker);
}

void relay_run(const struct relay *relay, unsigned threads, size_t pieces, void *context)
{
	struct piece_queue queue = {
		.relay = relay,
		.context = context,
		.pieces = pieces,
		.lock = PTHREAD_MUTEX_INITIALIZER,
		.piece_taken = PTHREAD_COND_INITIALIZER,
	};

	parallel_for(threads, MIN(threads, pieces), work_on_pieces, &queue);

	pthread_cond_destroy(&queue.piece_taken);
	pthread_mutex_destroy(&queue.lock);
}
