/* A thread that does one thing off the screen's thread, and wakes the screen when it is done. */
#pragma once

#include "base/job.h"

/* It starts zeroed, and must not move once it has started. */
struct worker {
	struct job job;
	atomic_bool done; /* from then on the screen's thread may use what the function made */

	void (*function)(void *argument);
	void *argument;
	pthread_t thread;
	bool threaded;
	int64_t started_ms;
};

/* Milliseconds on a clock that never goes back. */
int64_t clock_ms(void);

/* If no thread can be had, the function runs on this one. */
void worker_start(struct worker *worker, void (*function)(void *argument), void *argument);

/* Whether it began a moment ago. Most answers come at once, and a frame drawn before them would only flicker. */
bool worker_is_fresh(const struct worker *worker);

/* Does not wait. False if it was cancelled already. */
bool worker_cancel(struct worker *worker);

/* Cancels it if it is still running, and waits. It need not have started. */
void worker_stop(struct worker *worker);
