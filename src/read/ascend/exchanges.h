/* For readers of the sub-tasks of communication calls, which are summed by call and peer. */
#pragma once

#include "base/dictionary.h"
#include "records/communication.h"

struct subtask {
	int64_t start, duration, bytes;
	int32_t local_rank, peer;
	uint32_t lane;
	enum { SUBTASK_OTHER, SUBTASK_WAIT, SUBTASK_COPY, SUBTASK_SEND } kind;
	enum transport transport;
};

struct caller {
	const char *name;
	uint64_t communicator;
	int64_t device;
};

/* False if it has nothing to do with a peer. */
bool classify_subtask(struct subtask *task, const char *type);
/* `known` numbers the exchanges that this reader has added. */
void add_subtask(struct records *records, struct dictionary *known, const struct caller *call,
		 const struct subtask *task);
