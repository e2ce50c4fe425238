/* What each host call is busy with, as far as an idle device is concerned. */
#pragma once

#include "base/intern.h"
#include "table/records.h"

enum idle_cause {
	IDLE_UNKNOWN,
	IDLE_PYTHON,
	IDLE_LAUNCH,
	IDLE_LOADER,
	IDLE_GC,
	IDLE_SYNC,
	IDLE_COMPILE,
	IDLE_ALLOCATION,
	IDLE_COPY,
	IDLE_CAUSE_COUNT
};

/* Work that a fused form would shorten. The patterns of affinity.h follow the last. */
enum habit { HABIT_NONE, HABIT_OPTIMIZER, HABIT_SYNC_BATCH_NORM, HABIT_AFFINITY, HABIT_LIMIT = 16 };

struct role {
	const char *code; /* the innermost frame of the user's own code, or NULL */
	uint32_t owner; /* the span that gives it its cause: itself or one around it */
	uint8_t cause, habit;
};

struct host_counts {
	int64_t launches, stream_syncs, compiles, replays;
	int64_t habits[HABIT_LIMIT];
	const char *optimizer; /* one that has a fused form */
};

/* One for each span. The caller frees them. */
struct role *host_roles(const struct records *host, struct text_pool *pool, struct host_counts *counts);
const char *idle_cause_name(enum idle_cause cause);
bool is_step_mark(const struct span *span);
