#include "read/ascend/db_streams.h"

#include "read/shared/spans.h"
#include "records/device.h"
#include "records/kernels.h"
#include "records/streams.h"

struct queue_ids read_db_queue_ids(struct database *database)
{
	enum { ID, CORRELATION };
	struct cursor row = database_scan(database, "CONNECTION_IDS", "id connectionId");
	struct queue_ids ids = { 0 };

	while (cursor_next(&row)) {
		int64_t id = cursor_integer(&row, ID);
		if (id_numbers_add_new(&ids.connections, id))
			VECTOR_PUSH(ids.correlations, connection_id(cursor_integer(&row, CORRELATION)));
	}
	return ids;
}

uint32_t queue_correlation(struct queue_ids *ids, int64_t connection)
{
	size_t number = id_numbers_find(&ids->connections, connection);
	return number < ids->correlations.count ? ids->correlations.items[number] : NO_CONNECTION;
}

void queue_ids_free(struct queue_ids *ids)
{
	id_numbers_free(&ids->connections);
	free(ids->correlations.items);
}

/* The ranks of each wait for a peer, by its globalTaskId. */
struct wait_ranks {
	struct id_numbers task_ids;
	VECTOR(struct peer_wait) waits;
};

static struct wait_ranks read_wait_ranks(struct database *database)
{
	enum { ID, TYPE, LOCAL_RANK, PEER };
	struct cursor row =
		database_scan(database, "COMMUNICATION_TASK_INFO", "?globalTaskId ?taskType ?srcRank ?dstRank");
	struct wait_ranks ranks = { 0 };

	while (cursor_next(&row)) {
		int64_t id = cursor_integer(&row, ID);
		if (!is_notify_wait(cursor_string(&row, TYPE)) || !id_numbers_add_new(&ranks.task_ids, id))
			continue;

		struct peer_wait wait = {
			.local_rank = small_id(cursor_integer(&row, LOCAL_RANK)),
			.peer = small_id(cursor_integer(&row, PEER)),
		};
		VECTOR_PUSH(ranks.waits, wait);
	}
	return ranks;
}

static struct peer_wait wait_of_task(struct wait_ranks *ranks, int64_t id, const struct stream_task *task)
{
	size_t number = id_numbers_find(&ranks->task_ids, id);
	struct peer_wait wait = { .local_rank = NO_ID, .peer = NO_ID };
	if (number < ranks->waits.count)
		wait = ranks->waits.items[number];

	wait.start = task->start;
	wait.duration = task->duration;
	wait.device = task->device;
	return wait;
}

static void read_tasks(struct database *database, struct wait_ranks *ranks)
{
	enum { START, END, TYPE, DEVICE, STREAM, CONNECTION, ID, SUBTASK };
	struct cursor row = database_scan(
		database, "TASK", "startNs endNs ?taskType ?deviceId ?streamId ?connectionId ?globalTaskId ?contextId");
	struct reading *reading = database->reading;

	while (cursor_next(&row)) {
		const char *type = cursor_string(&row, TYPE);
		int64_t device = reading_device(reading, cursor_integer(&row, DEVICE));
		int64_t start = cursor_integer(&row, START);
		struct stream_task task = {
			.start = start,
			.duration = time_between(start, cursor_integer(&row, END)),
			.connection = connection_id(cursor_integer(&row, CONNECTION)),
			.device = small_id(device),
			.stream = small_id(cursor_integer(&row, STREAM)),
			.kind = stream_task_kind_of(type, NULL),
		};
		add_stream_task(reading->records, task);

		if (task.duration != NONE && is_copy_task(type))
			VECTOR_PUSH(*writable_tasks(reading->records),
				    (struct task){ .device = device, .start = start, .duration = task.duration });

		if (is_notify_wait(type)) {
			struct peer_wait wait = wait_of_task(ranks, cursor_integer(&row, ID), &task);
			wait.subtask = small_id(cursor_integer(&row, SUBTASK));
			add_peer_wait(reading->records, wait);
		}
	}
}

static void read_collectives(struct database *database)
{
	enum { START, END, CONNECTION, DEVICE };
	struct cursor row = database_scan(database, "COMMUNICATION_OP", "?startNs ?endNs ?connectionId ?deviceId");
	struct reading *reading = database->reading;

	while (cursor_next(&row)) {
		int64_t start = cursor_integer(&row, START);
		struct stream_task task = {
			.start = start,
			.duration = time_between(start, cursor_integer(&row, END)),
			.connection = connection_id(cursor_integer(&row, CONNECTION)),
			.device = small_id(cursor_integer(&row, DEVICE)),
			.stream = NO_ID,
			.kind = TASK_COLLECTIVE,
		};
		add_stream_task(reading->records, task);
	}
}

void read_db_streams(struct database *database)
{
	struct wait_ranks ranks = read_wait_ranks(database);
	read_tasks(database, &ranks);
	read_collectives(database);

	id_numbers_free(&ranks.task_ids);
	free(ranks.waits.items);
}
