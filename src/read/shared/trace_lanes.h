/*
 * What a trace's processes and threads are; a lane is either. Their names may come after their events, so a reader
 * asks for names and devices only at the end.
 */
#pragma once

#include "base/dictionary.h"
#include "read/shared/trace_events.h"

struct lane {
	int64_t process, thread; /* the thread is NONE for the process itself */
	const char *name; /* interned, or NULL */
	int64_t device; /* of a process, from its label */
	bool current_form; /* its events are in the form used since 2024 */
};

/* It starts zeroed but for `reading`. */
struct lanes {
	struct reading *reading;
	struct dictionary known;
	VECTOR(struct lane) list;
	VECTOR(uint32_t) of_records; /* a reader keeps here the lane of each record that awaits its device */
};

/* True if the event was one that names a lane. */
bool lanes_take(struct lanes *lanes, const struct trace_event *event);

/* The number of the event's thread among the lanes. */
uint32_t lane_of_event(struct lanes *lanes, const struct trace_event *event);

/* These three take a number from lane_of_event. A name is "" if unknown. */
const char *lane_thread_name(const struct lanes *lanes, uint32_t number);
const char *lane_process_name(const struct lanes *lanes, uint32_t number);
int64_t lane_device(const struct lanes *lanes, uint32_t number);

/* Whether a slice of that name there is a communication call, not one of its sub-tasks. */
bool lane_has_collectives(const struct lanes *lanes, uint32_t number, const char *slice);

void lanes_free(struct lanes *lanes);
