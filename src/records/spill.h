/* Moves records out of memory into a file, from which the kernel pages them back in when they are used. */
#pragma once

#include <pthread.h>

#include "records/records.h"

/* It starts zeroed but for its lock. The file has no name, and is made on first use. */
struct spill_file {
	pthread_mutex_t lock;
	bool tried;
	int descriptor; /* negative if there is no fit place for it */
	int64_t length, room; /* bytes */
};

/*
 * Gives the memory of the records' large vectors back. Nobody may be using them, since their addresses change.
 * False, with nothing changed, if that would gain little or there is no room.
 */
bool spill_records(struct spill_file *file, struct records *records);

/* Records that were spilled stay valid. */
void spill_file_close(struct spill_file *file);
