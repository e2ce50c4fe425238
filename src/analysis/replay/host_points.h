/*
 * The instants at which the host's threads meet the device or each other. Each task-queue thread has a chain of them.
 * All the framework's threads share one, since the main thread is blocked while the autograd thread runs.
 */
#pragma once

#include "analysis/replay/stream_order.h"

enum point_kind {
	POINT_STEP_START,
	POINT_STEP_END,
	POINT_ENQUEUE, /* its end */
	POINT_DEQUEUE_START,
	POINT_DEQUEUE_END,
	POINT_LAUNCH,
	POINT_SYNC, /* its start */
};

enum sync_kind {
	SYNC_STREAM,
	SYNC_DEVICE,
	SYNC_EVENT,
	SYNC_COPY, /* a copy that returns only once it is done */
	SYNC_INFERRED, /* an operator that synchronises if its tensor is on the device */
};

struct host_point {
	int64_t time;
	const struct span *span; /* the call that it belongs to; may be NULL for a launch */
	uint32_t thread;
	enum point_kind kind;
	enum sync_kind sync;
	bool others_go_on; /* during this synchronisation, other threads of its chain reached points */
	uint32_t task; /* that it launches, or whose copy it waits for */
	uint32_t node;
	uint32_t released_by; /* the node that made room for it in a full queue, or NO_INDEX */
	int64_t usual_time; /* that its call takes when the queue has room; set with released_by */
};

struct host_chain {
	int64_t queue_thread; /* NONE for the framework's chain */
	VECTOR(struct host_point) points; /* in time order */
};

struct host_chains {
	VECTOR(struct host_chain) list; /* the framework's comes first */
	int64_t main_thread; /* may be NONE */
};

/* Lists the points of the threads that work for these tasks. They have no nodes yet. */
struct host_chains list_host_points(const struct device_tasks *tasks, const struct records *host);

void host_chains_free(struct host_chains *chains);
