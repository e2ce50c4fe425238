/* A trace's flows from host calls to device tasks, and its step marks. */
#pragma once

#include "base/dictionary.h"
#include "read/launches.h"
#include "read/trace_scanner.h"

/* Starts zeroed. */
struct trace_links {
	struct dictionary ids[2]; /* of the framework's flows, and of CANN's */
	VECTOR(struct launch) flows[2];
	struct step_marks marks; /* the owner frees them, or hands them to assign_steps */
};

/* True if the event was the end of a flow, and of no other use. */
bool trace_links_take(struct trace_links *links, const struct trace_event *event);

/* Adds the flows that have both ends to the records' launches, settled. */
void trace_links_finish(struct trace_links *links, struct records *records);
