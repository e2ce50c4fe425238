/* The tasks of a device's streams, with the ids that tie them to the host's calls. They come with the spans. */
#pragma once

#include "records/host.h"

enum stream_task_kind {
	TASK_WORK, /* a kernel, or anything else that takes its time and waits for nothing */
	TASK_COPY,
	TASK_EVENT_RECORD,
	TASK_EVENT_WAIT,
	TASK_COLLECTIVE, /* a communication call, which HCCL shows on no stream */
	TASK_SUBTASK, /* a part of a communication call, which tells the call's stream */
	TASK_IGNORED, /* the profiler's own; never stored */
};

struct stream_task {
	int64_t start, duration;
	uint32_t connection; /* that of the host call that launched it, or NO_CONNECTION */
	int32_t device, stream; /* NO_ID where unknown */
	enum stream_task_kind kind;
};

/* They are in the order of their files. */
RECORD_VECTOR(stream_tasks, struct stream_task);

/* A sub-task in which a communication call waits for a peer. */
struct peer_wait {
	int64_t start, duration;
	int32_t device;
	int32_t local_rank, peer; /* numbered within the communicator; both are NO_ID below profiler level 1 */
	int32_t subtask; /* its number within the call, or NO_ID */
};

RECORD_VECTOR(peer_waits, struct peer_wait);

/* Goes by an Ascend task's type and name. Either may be NULL. */
enum stream_task_kind stream_task_kind_of(const char *type, const char *name);

/* Whether a sub-task of that type waits for a peer. The type may be NULL. */
bool is_notify_wait(const char *type);

/* Adds a task, unless it is ignored, has impossible times, or is a sub-task that tells no more than the last. */
void add_stream_task(struct records *records, struct stream_task task);

/* Adds a wait, unless it has impossible times. */
void add_peer_wait(struct records *records, struct peer_wait wait);

/* An id of a file as a span or task keeps it. NO_CONNECTION for one that is missing or too large. */
uint32_t connection_id(int64_t id);
