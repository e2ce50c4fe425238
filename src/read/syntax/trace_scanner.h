/* Streams the events of a Chrome trace, with exact times and ids, in memory that does not grow with the file. */
#pragma once

#include "read/reading.h"

enum { TRACE_ARGUMENT_LIMIT = 48 };

/* Its texts last until the next event. Times are ns. */
struct trace_event {
	int64_t offset;
	char phase;
	const char *name, *category, *id; /* never NULL */
	int64_t process, thread; /* a hash, where the file has a name */
	const char *process_text, *thread_text; /* as they are spelt */
	int64_t start, duration; /* NONE if missing or impossible */
	bool start_is_text; /* as it is in files since 2024 */

	size_t argument_count; /* lists and objects are left out */
	struct trace_argument {
		const char *key, *value;
	} * arguments;
};

/* Returns false to stop. */
typedef bool trace_listener(void *context, const struct trace_event *event);

/*
 * Scans from the file's start if `offset` is 0, and else from the event there. A damaged stretch gets a note with its
 * offset, and the complete events around it are kept. Fails only if there is a fault and no event.
 */
enum read_result trace_scan(struct reading *reading, int64_t offset, trace_listener *listener, void *context);

/* Scans a whole {"traceEvents": ...} that starts at that offset inside another file. */
enum read_result trace_scan_embedded(struct reading *reading, int64_t offset, trace_listener *listener, void *context);

/* These give NULL or NONE if the event has no such argument. */
const char *trace_argument(const struct trace_event *event, const char *key);
int64_t trace_fixed(const struct trace_event *event, const char *key, int decimals);
