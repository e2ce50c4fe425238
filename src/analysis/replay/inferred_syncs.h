/* Finds the synchronisations of a capture that has no CANN calls to show them. */
#pragma once

#include "analysis/replay/stream_order.h"

/* A stretch in which the device ran one task after another. */
struct busy_stretch {
	int64_t start, end;
};

typedef VECTOR(struct busy_stretch) busy_stretches;

/* They are in time order, and the caller frees them. */
busy_stretches list_busy_stretches(const struct device_tasks *tasks);

/* Where a framework call may have begun to wait for the device. */
struct inferred_sync {
	const struct span *call; /* NULL if there is no sign of a wait */
	int64_t time;
};

/* `span` is one of the host's spans. */
struct inferred_sync infer_sync(const struct records *host, const struct span *span, const busy_stretches *busy);
