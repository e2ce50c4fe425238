/* The readers of a trace's sub-tasks and counters, which the reader of its host calls runs in the same scan. */
#pragma once

#include "base/buffer.h"
#include "read/shared/trace_lanes.h"

/* Each finish function frees its reader, and tells whether it has added any records. */

struct exchange_reader *trace_exchanges_start(struct reading *reading);
bool trace_exchanges_take(void *context, const struct trace_event *event);
bool trace_exchanges_finish(struct exchange_reader *reader);

struct counter_name {
	const char *name, *unit;
};

/* It starts zeroed but for the `reading` of its lanes. */
struct sample_reader {
	struct lanes lanes;
	struct dictionary known; /* by an event's name and an argument's key */
	VECTOR(struct counter_name) names;
	struct buffer key;
};

bool trace_samples_take(void *context, const struct trace_event *event);
bool trace_samples_finish(struct sample_reader *reader);
