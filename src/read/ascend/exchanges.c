#include "read/ascend/exchanges.h"

#include <math.h>

#include "base/text.h"
#include "records/kernels.h"

/* A send of no more than this only notifies the peer. */
enum { LARGEST_NOTIFY_BYTES = 8 };

bool classify_subtask(struct subtask *task, const char *type)
{
	if (type && list_has("Memcpy Reduce_Inline", type) && task->transport != TRANSPORT_COUNT)
		task->kind = SUBTASK_COPY;
	else if (text_equal(type, "Notify_Wait") || text_equal(type, "Notify Wait"))
		task->kind = SUBTASK_WAIT;
	else if (text_equal(type, "RDMASend"))
		task->kind = SUBTASK_SEND;
	else
		task->kind = SUBTASK_OTHER;

	bool has_peer = task->peer != NO_ID && task->peer != task->local_rank;
	return task->kind != SUBTASK_OTHER && has_peer && task->duration >= 0;
}

/* Adds the exchange if it is new. */
static struct exchange *exchange_for(struct records *records, struct dictionary *known, const struct parent_call *call,
				     const struct subtask *task)
{
	exchanges_vector *exchanges = writable_exchanges(records);
	size_t from_earlier_files = exchanges->count - known->keys.count;

	int64_t key[] = { (intptr_t)call->name, call->device, task->peer };
	size_t number = from_earlier_files + dictionary_add(known, key, sizeof(key));

	if (number == exchanges->count) {
		struct exchange exchange = {
			.call = call->name,
			.communicator = call->communicator,
			.device = call->device,
			.local_rank = wide_id(task->local_rank),
			.peer = task->peer,
			.transport = TRANSPORT_COUNT,
		};
		VECTOR_PUSH(*exchanges, exchange);
	}
	return &exchanges->items[number];
}

void add_subtask(struct records *records, struct dictionary *known, const struct parent_call *call,
		 const struct subtask *task)
{
	struct exchange *exchange = exchange_for(records, known, call, task);
	struct traffic moved = { .bytes = (double)task->bytes, .time = (double)task->duration };

	if (task->kind == SUBTASK_WAIT) {
		exchange->wait = MAX(exchange->wait, task->duration);
	} else if (task->kind == SUBTASK_COPY && task->bytes > 0) {
		exchange->transport = task->transport;
		traffic_add(&exchange->traffic, moved);
		if (is_misaligned(moved.bytes))
			exchange->misaligned += moved.time;
	} else if (task->kind == SUBTASK_SEND && task->bytes > LARGEST_NOTIFY_BYTES) {
		/* The task only hands the data to the network card, so its length says nothing. */
		moved.time = NAN;
		exchange->transport = TRANSPORT_RDMA;
		traffic_add(&exchange->traffic, moved);
	}
}
