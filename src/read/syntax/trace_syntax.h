/* One trace event's JSON. Not cJSON, which cannot hold a 19-digit number. */
#pragma once

#include "read/syntax/trace_scanner.h"

enum { TRACE_DEPTH_LIMIT = 64, TRACE_PADDING = 16 };

enum parsed { PARSED_EVENT, PARSED_BAD, PARSED_TOO_DEEP };

/*
 * Parses the object at `*at`, in text that ends with TRACE_PADDING NULs, and leaves `*at` after it or at the fault.
 * Only a success changes the text, into which the event then points. Its arguments have room for the limit.
 */
enum parsed parse_trace_event(char **at, struct trace_event *event);

/* The first comparison alone settles nearly every byte. */
static inline char *skip_json_space(char *at)
{
	while (*at <= ' ' && (*at == ' ' || *at == '\n' || *at == '\r' || *at == '\t'))
		at++;
	return at;
}
