/*
 * A track is one device's calls in time order. These records are what the analyses reduce a track to: its totals, its
 * gaps and its repeated sequences. They stand in for the calls in a digest.
 */
#pragma once

#include "records/cpu.h"
#include "records/steps.h"

/* What the host was doing while the device was idle. */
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
	IDLE_FALLBACK, /* an operator that the device lacks ran on the CPU */
	IDLE_CPU_COLLECTIVE,
	IDLE_SLOW_LAUNCH, /* one call of the runtime took far longer than a launch does */
	IDLE_LATENCY, /* the next kernel had been launched, so the host had no part in it */
	IDLE_CAUSE_COUNT
};

/* Host work that a fused form would shorten. Digests store these numbers. */
enum fusable {
	FUSABLE_NONE = 0,
	FUSABLE_OPTIMIZER = 1,
	FUSABLE_SYNC_BATCH_NORM = 2,
	FUSABLE_AFFINITY = 3, /* the first pattern of affinity.h, which the others follow */
	FUSABLE_LIMIT = 16,
};

/* How often the host did each thing that a rule asks about. */
struct host_counts {
	int64_t launches, stream_syncs, compiles, replays;
	int64_t fusable[FUSABLE_LIMIT];
	const char *optimizer; /* the name of an optimizer that has a fused form, or NULL */
};

/* One device's calls and the host's work for them, in all. */
struct track_total {
	int64_t device, steps;
	int64_t kernels, attention_kernels;
	int64_t unlinked; /* gaps before a kernel with no known launch */
	bool explained; /* there were host calls to find the gaps' causes in */
	int64_t lead; /* how long the host had been in its first step when the first kernel started */
	struct host_counts counts;
};

RECORD_VECTOR(track_totals, struct track_total);

/* The ns that a thread spent in each enum thread_state, as far as a trace of the host's CPUs covers a gap. */
struct thread_times {
	int64_t in[THREAD_STATE_COUNT];
};

/* A stretch in which a device neither computes nor communicates. */
struct gap {
	int64_t start, duration; /* the start counts from its rank's first task */
	int64_t step;

	/* In a summary, short gaps that are alike make one, with no start and their total duration. */
	int64_t count, longest;
	uint32_t track; /* in a summary, its number among the track totals */

	const char *before, *next; /* the names of the kernels around it */
	const char *host; /* the function at fault, or NULL */
	const char *code; /* the innermost frame of the user's code, or NULL */
	const struct span *span; /* the deepest call that covers most of it, or NULL */
	const struct span *launcher; /* the call that launched the next kernel, or NULL */
	struct thread_times thread; /* of the thread that asked for the next kernel; a digest does not keep them */
	enum phase phase;
	enum idle_cause cause; /* that of its largest slice */
	bool outside; /* it lies outside all inferred iterations, as when a server waits for requests */
	bool leading; /* it is the part of the first step before the first kernel, and so no free time */
	bool drained; /* the host was synchronising in it, and so had no work queued */
};

RECORD_VECTOR(gaps, struct gap);

/* Where it starts from its rank's first task, which for a leading gap is before that. NONE for merged gaps. */
static inline int64_t gap_start(const struct gap *gap)
{
	return gap->leading && gap->count == 1 ? -gap->duration : gap->start;
}

/* A shorter gap is the device's own latency, whatever the host does. */
enum { LATENCY_LIMIT_NS = 3000 };

/* The next above that length of 1, 2, 3, 5, 10, 20, 50 ... us. A digest merges only gaps that share it. */
int64_t gap_size_class(int64_t ns);

/* What one host function takes of one gap. A gap's slices add up to it. */
struct gap_slice {
	uint32_t gap;
	uint8_t cause; /* an enum idle_cause */
	uint8_t fusable; /* an enum fusable */
	bool queued; /* the thread was ready, and had no CPU */
	const char *host, *code;
	int64_t time;
};

RECORD_VECTOR(gap_slices, struct gap_slice);

enum { SEQUENCE_LEAST = 3, SEQUENCE_MOST = 10 };

/* All the times that one sequence of operator types ran on one track. */
struct sequence_total {
	uint32_t track;
	const char *types[SEQUENCE_MOST];
	int64_t count;
	double time, saved[SEQUENCE_MOST];
};

RECORD_VECTOR(sequence_totals, struct sequence_total);

const char *idle_cause_name(enum idle_cause cause);

/* Says in words whether a gap is the time before the first kernel. */
const char *gap_place_name(bool leading);
