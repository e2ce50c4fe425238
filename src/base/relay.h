/* Work in numbered pieces, prepared side by side and taken in order, so that the thread count changes no result. */
#pragma once

#include "base/common.h"

struct relay {
	size_t worker_size; /* of what each thread keeps from piece to piece; it starts zeroed */

	/* Several threads call this at once, each with its worker. */
	void (*prepare)(const void *context, void *worker, size_t piece);

	/* This is called for one piece at a time, after that worker's prepare. False drops the later pieces. */
	bool (*take)(void *context, void *worker);

	/* Frees what the worker holds, but not the worker. */
	void (*free_worker)(void *worker);
};

/* Returns when every piece has been taken or dropped. */
void relay_run(const struct relay *relay, unsigned threads, size_t pieces, void *context);
