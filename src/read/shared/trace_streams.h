/* Gathers a trace's stream tasks and waits for peers, while another reader scans it. */
#pragma once

#include "read/shared/trace_lanes.h"

/* It starts zeroed but for `lanes`. Each record's device is known only at the end, from its lane. */
struct trace_streams {
	struct lanes *lanes;
	VECTOR(uint32_t) task_lanes, wait_lanes;
};

/* Takes a slice that is no host call. */
void trace_streams_take(struct trace_streams *streams, const struct trace_event *event);

/* Gives the records their devices, and frees the lists. */
void trace_streams_finish(struct trace_streams *streams);

/* The id that ties a host call to its tasks, or an enqueue to its dequeue; or NO_CONNECTION. */
uint32_t connection_of_event(const struct trace_event *event);
