#include "analysis/communication/hidden_waits.h"

/* A call that starts this soon after the one before was queued behind it. On real NPUs the gap is 3 to 5 us. */
enum { QUEUE_GAP_NS = 20000 };

/* One rank's latest calls in one communicator, each of which was queued behind the one before. */
struct call_queue {
	struct rank_call *latest; /* NULL before the first call */
	VECTOR(struct rank_call *) waiting; /* those that have a hidden wait left to pass on */
};

static double wait_left(const struct collectives *collectives, const struct rank_call *rank_call)
{
	return (double)time_ahead(collectives, rank_call) - lost_to_wait(collectives, rank_call);
}

static bool is_measured(const struct rank_call *rank_call)
{
	return rank_call->exposed != NONE && rank_call->call.start != NONE;
}

static int64_t exposed_transfer(const struct collectives *collectives, const struct rank_call *rank_call)
{
	return rank_call->cost - exposed_wait(collectives, rank_call);
}

/* What is exposed even on the rank that computes longest would be so without any wait. NONE if no rank tells. */
static int64_t least_exposed_transfer(const struct collectives *collectives, const struct collective *collective)
{
	int64_t least = NONE;
	for (size_t i = 0; i < collective->call_count; i++) {
		const struct rank_call *rank_call = call_in(collectives, collective, i);
		if (!is_measured(rank_call))
			continue;

		int64_t exposed = exposed_transfer(collectives, rank_call);
		if (least == NONE || exposed < least)
			least = exposed;
	}

	return least;
}

/* Without the hidden waits, the call would have run earlier, and up to `exposed` ns more of it beside computing. */
static void take_on_delay(const struct collectives *collectives, struct call_queue *queue, struct rank_call *rank_call,
			  double exposed)
{
	while (exposed >= 1 && queue->waiting.count) {
		struct rank_call *waiting = queue->waiting.items[queue->waiting.count - 1];
		double left = wait_left(collectives, waiting);
		if (left <= exposed)
			queue->waiting.count--;

		double delay = CLAMP(left, 0, exposed);
		waiting->wait_passed_on += (float)delay;
		rank_call->delay_taken_on += (float)delay;
		exposed -= delay;
	}
}

static bool is_queued_behind(const struct rank_call *rank_call, const struct rank_call *earlier)
{
	if (!earlier || earlier->rank_index != rank_call->rank_index)
		return false;

	return rank_call->call.start - (earlier->call.start + earlier->call.duration) <= QUEUE_GAP_NS;
}

static void add_to_queue(const struct collectives *collectives, struct call_queue *queue, struct rank_call *rank_call,
			 int64_t least_exposed)
{
	if (!is_queued_behind(rank_call, queue->latest))
		queue->waiting.count = 0;

	take_on_delay(collectives, queue, rank_call,
		      (double)(exposed_transfer(collectives, rank_call) - least_exposed));
	if (wait_left(collectives, rank_call) > 0)
		VECTOR_PUSH(queue->waiting, rank_call);
	queue->latest = rank_call;
}

void pass_on_hidden_waits(struct collectives *collectives)
{
	int64_t *least_exposed = allocate(collectives->list.count, sizeof(*least_exposed));
	for (size_t i = 0; i < collectives->list.count; i++)
		least_exposed[i] = least_exposed_transfer(collectives, &collectives->list.items[i]);

	struct call_queue *queues = allocate(collectives->communicator_count, sizeof(*queues));
	EACH(rank_call, collectives->calls) {
		const struct collective *collective = collective_of(collectives, rank_call);
		if (is_measured(rank_call) && !collective->pipeline)
			add_to_queue(collectives, &queues[collective->communicator_index], rank_call,
				     least_exposed[rank_call->collective_index]);
	}

	for (size_t i = 0; i < collectives->communicator_count; i++)
		free(queues[i].waiting.items);
	free(queues);
	free(least_exposed);
}
