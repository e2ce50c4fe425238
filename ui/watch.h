/* Looks for captures that finish while the explorer is open. It polls, since NFS sends no events. */
#pragma once

#include "ui/work.h"

struct explorer;

/* It starts zeroed. */
struct watch {
	struct work *scan; /* the one that is running, or NULL */
	int64_t due_ms; /* when the next starts */
	uint64_t last_seen; /* sums up the files of the new captures at the last scan; 0 if there were none */
};

/* Takes a finished scan, and starts one that is due. It reloads the input once new captures have stopped changing. */
void watch_advance(struct explorer *explorer);

/* How long the event loop may sleep before watch_advance has something to do. */
int watch_timeout_ms(const struct watch *watch);

void watch_stop(struct watch *watch);
