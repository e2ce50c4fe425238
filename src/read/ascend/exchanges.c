#include "read/ascend/exchanges.h"

#include <math.h>

#include "base/text.h"
#include "read/shared/communicator.h"
#include "records/communication.h"
#include "records/kernels.h"

bool classify_subtask(struct subtask *task, const char *type)
{
	if (type && list_has("Memcpy Reduce_Inline", type) && task->transport != TRANSPORT_COUNT)
		task->kind = SUBTASK_COPY;
	else if (text_equal(type, "Notify_Wait") || text_equal(type, "Notify Wait"))
		task->kind = SUBTASK_WAIT;
	else if (text_equal(type, "RDMASend"))
		task->kind = SUBTASK_SEND;
	return task->kind && task->peer != NO_ID && task->peer != task->local_rank && task->duration >= 0;
}

void add_subtask(struct records *records, struct dictionary *known, const struct caller *call,
		 const struct subtask *task)
{
	enum { LARGEST_NOTIFY = 8 };
	int64_t key[] = { (intptr_t)call->name, call->device, task->peer };
	size_t first = exchanges_in(records).count - known->keys.count;
	size_t number = first + dictionary_add(known, key, sizeof(key));
	if (number == exchanges_in(records).count)
		VECTOR_PUSH(*writable_exchanges(records),
			    (struct exchange){ call->name, call->communicator, call->device, wide_id(task->local_rank),
					       task->peer, .transport = TRANSPORT_COUNT });
	struct exchange *exchange = &exchanges_in(records).items[number];
	if (task->kind == SUBTASK_WAIT) {
		exchange->wait = MAX(exchange->wait, task->duration);
	} else if (task->kind == SUBTASK_COPY && task->bytes > 0) {
		exchange->transport = task->transport;
		traffic_add(&exchange->traffic, (struct traffic){ (double)task->bytes, (double)task->duration });
		exchange->misaligned += is_misaligned((double)task->bytes) ? (double)task->duration : 0;
	} else if (task->bytes > LARGEST_NOTIFY) {
		/* The task only hands the data to the network card, so its length says nothing. */
		exchange->transport = TRANSPORT_RDMA;
		traffic_add(&exchange->traffic, (struct traffic){ (double)task->bytes, NAN });
	}
}
