/* One device's tasks in the host tier: their launches, their order on each stream, and the events between streams. */
#pragma once

#include "analysis/replay/draft.h"
#include "records/streams.h"

struct device_task {
	int64_t start, end;
	uint32_t connection;
	uint32_t stream; /* in device_tasks.streams */
	enum stream_task_kind kind;
	struct draft_call *call; /* its row of the kernel table, or NULL */

	/* Without a known launch, the time is the task's start and the thread is NONE. */
	int64_t launch_time, launch_thread;
	const struct span *launcher; /* may be NULL even so */

	uint32_t launch_node; /* NO_INDEX until the host's chains are added, and without a launch */
	uint32_t start_node, end_node;
};

struct stream {
	VECTOR(uint32_t) tasks; /* in time order */
};

struct device_tasks {
	VECTOR(struct device_task) list; /* in time order */
	VECTOR(struct stream) streams;
};

/* Lists the tasks of the rank's device, and finds each one's call and launch. Returns why they will not do, if so. */
enum host_lack device_tasks_collect(struct device_tasks *tasks, struct rank_draft *rank, const struct records *host);

/* Adds each task's two nodes, and the edge of its duration. */
void add_task_nodes(struct device_tasks *tasks, struct rank_draft *rank);

/* Adds the edges that start each task and end each wait, once the launches have their nodes. */
void add_stream_edges(const struct device_tasks *tasks, struct rank_draft *rank);

void device_tasks_free(struct device_tasks *tasks);
