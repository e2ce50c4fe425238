/* The user's mstx and msproftx ranges, for the readers that take them along with other records. */
#pragma once

#include "read/shared/trace_events.h"
#include "read/syntax/database.h"

/* Adds the slice as a range, if it is one on the host. */
void take_trace_range(struct reading *reading, const struct trace_event *event);

/* Adds the ranges of the table MSTX_EVENTS. */
void read_mstx_events(struct database *database);
