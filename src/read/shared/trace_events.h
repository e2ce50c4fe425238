/* What all the readers of Chrome traces share. */
#pragma once

#include "read/syntax/trace_scanner.h"

/* These are the values of an event's phase. */
enum {
	EVENT_SLICE = 'X',
	EVENT_COUNTER = 'C',
	EVENT_METADATA = 'M',
	EVENT_FLOW_START = 's',
	EVENT_FLOW_END = 'f',
};

/* A reader's result, from that of its scan and whether it found any of its records. */
static inline enum read_result trace_result(enum read_result scanned, bool found)
{
	if (scanned == READ_DONE && !found)
		return READ_ABSENT;
	return scanned;
}
