/*
 * Runs a recipe on a model of the machine, in which every time follows from its causes. The same recipe with a change
 * draws the same noise, so the difference between two runs is what the change really saves. The replay is tested
 * against this, and so the two share no code.
 */
#pragma once

#include "base/buffer.h"
#include "demo/host_side.h"

enum made_task_kind {
	TASK_OF_KERNEL,
	TASK_OF_COPY,
	TASK_OF_RECORD,
	TASK_OF_WAIT,
	TASK_OF_COLLECTIVE,
	TASK_OF_NOTIFY_WAIT, /* the part of a collective that waits for one peer */
	TASK_OF_TRANSFER, /* the part of a collective that moves the data */
};

struct made_task {
	enum made_task_kind kind;
	struct made_call call;
	int64_t stream;
	int64_t connection; /* shared with the CANN call that launched it */

	/* The numbers of the framework's and CANN's spans that launched it. */
	size_t dispatch_span, launch_span;

	/* These describe a part of a collective. */
	int64_t plane;
	int64_t peer; /* its place in the group */
};

struct made_activity {
	struct made_host host;
	VECTOR(struct made_task) tasks; /* in the order of their launches; a collective's parts follow it */
	int64_t length; /* from the start of the first step until both the host and the device are done */
};

/*
 * Returns an array with an entry for each rank, or NULL if the ranks deadlock. The caller frees the array, and each
 * rank's calls and activity.
 */
struct made_rank *run_on_machine(const struct recipe *recipe);

/* Accepts NULL. */
void made_activity_free(struct made_activity *activity);

static inline bool made_task_is_part(const struct made_task *task)
{
	return task->kind == TASK_OF_NOTIFY_WAIT || task->kind == TASK_OF_TRANSFER;
}

/* Whether the profiler draws arrows from the host to the task. */
static inline bool made_task_has_flows(const struct made_task *task)
{
	return task->kind == TASK_OF_KERNEL || task->kind == TASK_OF_COPY || task->kind == TASK_OF_COLLECTIVE;
}

/* The profiler's words for a task on a stream. The name may lie in `scratch`. */
const char *made_task_name(struct buffer *scratch, const struct made_rank *rank, const struct made_task *task);
const char *made_task_type(const struct made_task *task);
