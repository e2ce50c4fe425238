/* Sums the sub-tasks of communication calls by call and peer, for the readers of traces and databases. */
#pragma once

#include "base/dictionary.h"
#include "records/communication.h"

enum subtask_kind { SUBTASK_OTHER, SUBTASK_WAIT, SUBTASK_COPY, SUBTASK_SEND };

/* Its ranks are numbered within the communicator. */
struct subtask {
	int64_t duration, bytes;
	int32_t local_rank, peer;
	enum subtask_kind kind;
	enum transport transport;
};

/* The communication call that a sub-task is part of. */
struct parent_call {
	const char *name; /* interned */
	uint64_t communicator;
	int64_t device;
};

/* Sets the kind from the profiler's task type. False if the sub-task has nothing to do with a peer. */
bool classify_subtask(struct subtask *task, const char *type);

/* Adds a sub-task to its exchange. `known` numbers the exchanges that this reader has added. */
void add_subtask(struct records *records, struct dictionary *known, const struct parent_call *call,
		 const struct subtask *task);
