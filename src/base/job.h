/* Work that can be spread over threads and stopped from another. */
#pragma once

#include <pthread.h>
#include <stdatomic.h>

#include "base/common.h"

struct job {
	atomic_bool cancelled; /* stop now */
	atomic_bool stale; /* start nothing new, but finish the file in hand: the next job will want it */
};

/*
 * A NULL job never stops. This costs one plain load, so a loop may ask on every turn. What a loop that stops early has
 * built is only fit to be freed: its query fails, and no cache keeps it.
 */
static inline bool job_cancelled(const struct job *job)
{
	return job && atomic_load_explicit(&job->cancelled, memory_order_relaxed);
}

/* Whether it is cancelled or stale. */
bool job_unwanted(const struct job *job);

/* There is one thread for each usable core, capped so as to leave the host to the job that it is running. */
unsigned default_thread_count(void);

/* Starts a thread that has this one's language, and receives no asynchronous signal. */
bool thread_start(pthread_t *thread, void *(*function)(void *), void *argument);

/* This thread's share of so many, which is less than all of them within a parallel_for. It is at least 1. */
size_t share_of_threads(unsigned threads);

/*
 * Calls `work` for each index below `count` on up to `threads` threads, this one included, and waits.
 * Within such a call, it uses only this thread's share of them.
 */
void parallel_for(unsigned threads, size_t count, void (*work)(void *context, size_t index), void *context);
