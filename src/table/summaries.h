/* What the analyses reduce a capture's rows to, and what stands in for those in a digest or past the memory limit. */
#pragma once

#include "table/tally.h"

/* The compute calls that share a signature, device, stream and step. */
struct call_group {
	struct kernel like; /* with their total time, and no start */
	struct tally tally;
};

/* A communication call, with what the kernels and its sub-tasks said of it. As in struct attendance. */
struct measured_call {
	struct collective call;
	bool fused;
	int64_t overlapped, exposed, own, peer, peer_wait;
};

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

/* Work that a fused form would shorten. The patterns of affinity.h follow the last. Digests store these numbers. */
enum habit { HABIT_NONE, HABIT_OPTIMIZER, HABIT_SYNC_BATCH_NORM, HABIT_AFFINITY, HABIT_LIMIT = 16 };

struct host_counts {
	int64_t launches, stream_syncs, compiles, replays;
	int64_t habits[HABIT_LIMIT];
	const char *optimizer; /* one that has a fused form */
};

/* One device's calls and the host's work for them, in all. */
struct track_total {
	int64_t device, steps;
	int64_t kernels, attention_kernels, unlinked; /* the last counts gaps before a kernel with no known launch */
	bool explained; /* there were host calls to find the gaps' causes in */
	int64_t lead; /* how long the host had been in its first step when the first kernel started */
	struct host_counts counts;
};

struct gap {
	int64_t start, duration; /* from its rank's first task */
	int64_t step;
	int64_t count,
		longest; /* in a summary, short gaps that are alike make one, with no start and their total length */
	uint32_t track; /* in a summary: its number in records.tracks */
	const char *before, *next; /* the kernels' names */
	const char *host, *code; /* the function at fault, and the innermost frame of the user's own; or NULL */
	const struct span *span; /* the deepest call that covers most of it, or NULL */
	const struct span *launcher; /* of the next kernel, or NULL */
	enum phase phase;
	enum idle_cause cause; /* of its largest part */
	bool outside; /* of all inferred iterations, as when a server waits for requests */
	bool drained; /* the host was synchronising in it, and so had no work queued */
};

/* What one function takes of one gap. A gap's pieces add up to it. */
struct piece {
	uint32_t gap;
	uint8_t cause, habit;
	const char *host, *code;
	int64_t time;
};

enum { SEQUENCE_LEAST = 3, SEQUENCE_MOST = 10 };

/* As struct sequence, of one track. */
struct sequence_total {
	uint32_t track;
	const char *types[SEQUENCE_MOST];
	int64_t count;
	double time, saved[SEQUENCE_MOST];
};

/* The calls that ran at one core clock. Every sampled clock has one. */
struct clock_time {
	int64_t device, calls;
	double mhz, time; /* ns per step */
};

/* Of one component on one device. Sizes are MiB, and NAN where unknown. */
struct memory_peak {
	const struct capture *capture;
	const char *component;
	int64_t device;
	double allocated, reserved;
	int64_t time, origin; /* of the peak of what is allocated; of the device's first record */
	double growth; /* the mean rise of a step's least allocation over the step before, if it rose every time */
};

const char *idle_cause_name(enum idle_cause cause);
