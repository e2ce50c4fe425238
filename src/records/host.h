/* What the framework and CANN did on the host, and which of their calls launched which task. */
#pragma once

#include "records/records.h"

enum level {
	/* These are the framework's. */
	LEVEL_PYTHON,
	LEVEL_OPERATOR,
	LEVEL_QUEUE,
	LEVEL_GC,

	/* These are CANN's. */
	LEVEL_ACL,
	LEVEL_MODEL,
	LEVEL_NODE,
	LEVEL_HCCL,
	LEVEL_RUNTIME,

	LEVEL_COUNT
};

#define NO_SPAN UINT32_MAX
#define NO_CONNECTION UINT32_MAX

/* A call on the host. */
struct span {
	const char *name;
	const char *stack; /* an operator's frames from the innermost out, set apart by semicolons; or NULL */
	int64_t start, end;
	uint32_t thread;
	uint32_t parent; /* the number of the span that it lies in, or NO_SPAN */
	enum level level;

	/*
	 * A CANN call shares it with the tasks that it launched, an enqueue with its dequeue, and an operator with the
	 * backward node that it made. Or NO_CONNECTION.
	 */
	uint32_t connection;
};

/* They are in order of thread, then start, then longest first. */
RECORD_VECTOR(spans, struct span);

/* The span that it lies in, or NULL. */
static inline const struct span *parent_span(const struct records *records, const struct span *span)
{
	spans_vector spans = spans_in(records);
	return span->parent < spans.count ? &spans.items[span->parent] : NULL;
}

/* Ties a device task to the framework operator and the CANN call that launched it. */
struct launch {
	int64_t task_start;
	struct moment {
		int64_t time, thread;
	} framework, cann;
};

/* They are in order of task_start. */
RECORD_VECTOR(launches, struct launch);

/* All the calls of one CANN function. */
struct api_total {
	const char *level, *name;
	int64_t calls, total, longest;
};

RECORD_VECTOR(api_totals, struct api_total);

/* A stretch of time that the user marked with msproftx or mstx. */
struct range {
	const char *name;
	int64_t start, end; /* on the host */
	int64_t device_start, device_end;
};

RECORD_VECTOR(ranges, struct range);

/* Adds the range, unless it is a mere marker with no length. */
void records_add_range(struct records *records, struct range range);

const char *level_name(enum level level);

/* False for the framework's levels. */
bool level_is_cann(enum level level);
