/* The stream tasks, the waits for peers and the task queue's ids, from the profiler database. */
#pragma once

#include "read/syntax/database.h"

/* The correlation id of each enqueue and dequeue, by its connectionId in PYTORCH_API. */
struct queue_ids {
	struct id_numbers connections;
	VECTOR(uint32_t) correlations;
};

struct queue_ids read_db_queue_ids(struct database *database);

/* NO_CONNECTION if there is none. */
uint32_t queue_correlation(struct queue_ids *ids, int64_t connection);

void queue_ids_free(struct queue_ids *ids);

/* Adds the stream tasks and the waits for peers, and the copies as plain tasks too. */
void read_db_streams(struct database *database);
