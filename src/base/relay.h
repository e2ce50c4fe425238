/* Work in numbered pieces, prepared side by side and taken in order, so that the thread count changes no result. */
#pragma once

#include "base/common.h"

struct relay {
	size_t worker_size; /* of what each thread keeps from piece to piece; it starts zeroed */
	void (*prepare)(const void *context, void *worker, size_t piece);
	/* One at a time, right after the same worker's prepare. False drops the later pieces. */
	bool (*take)(void *context, void *worker);
	void (*free_worker)(void *worker);
};

void relay_run(const struct relay *relay, unsigned threads, size_t pieces, void *context);
