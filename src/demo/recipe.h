/*
 * What a made-up job does, read from JSON. Times are ns; texts belong to the JSON.
 *
 * A plain recipe, like tests/job.json, states the device's gaps, and its host is worked back from them. A recipe with a
 * "machine", like data/demo/training.json, states only the work: the gaps and the waits follow from running it.
 */
#pragma once

#include <cJSON.h>

#include "records/kernels.h"

/* Groups of `size` ranks that lie `stride` apart. */
struct made_group {
	const char *name;
	int64_t size, stride;
};

/* Only a machine runs the kinds after MADE_COLLECTIVE. */
enum made_op_kind {
	MADE_KERNEL,
	MADE_COLLECTIVE,
	MADE_COPY, /* an asynchronous copy to the device */
	MADE_JOIN, /* the compute stream waits for the hidden collectives so far */
	MADE_STREAM_SYNC,
	MADE_DEVICE_SYNC,
};

enum made_pass { MADE_NO_PASS, MADE_FORWARD, MADE_BACKWARD };

/* Something that the steps run. */
struct made_op {
	enum made_op_kind kind;
	const char *type; /* "MatMulV3", or for a collective "allReduce" */
	int64_t duration;
	int64_t gap; /* idle time before it; on a machine, the time that the host spends in `stall` */

	const char *host; /* the framework operator that launches it */
	const char *stall; /* what the host does during the gap, or NULL */
	const char *range; /* the user range that its block lies in, or NULL */
	const char *steps; /* a list of the steps that have it; NULL for all */

	/* These describe a kernel. */
	const char *core, *shapes, *output, *dtype, *format, *state;
	const char *ranks; /* a list of the ranks that run it; NULL for all */
	int64_t blocks;
	int64_t mhz; /* 0 for the usual clock */
	double ratios[PIPE_COUNT];
	bool cube, vector; /* it has counters for that kind of core */

	/* These describe a collective. */
	const struct made_group *group; /* NULL for a kernel */
	int64_t bytes;
	bool hidden; /* it runs beside what follows */

	/* Only a machine uses these. */
	int64_t host_time; /* the framework's work before it enqueues the op */
	enum made_pass pass;
	const char *scope; /* the host function or module that runs its block, or NULL */
	bool starts_block;
};

/*
 * In a plain recipe, the rank loses `delay` before or in each collective. On a machine, the cause "loader" makes it
 * wait `delay` for each batch, and "host" or "compute" makes that part of it take `slowdown` times as long.
 */
struct lateness {
	int64_t rank, delay;
	const char *cause; /* "host", "compute" or "link"; on a machine "loader", "host" or "compute" */
	double slowdown;
};

struct made_machine {
	int64_t host_time; /* of an op that states none */
	int64_t launch_time; /* the queue thread's work in one launch */

	/* These are latencies. */
	int64_t queue_latency; /* from an enqueue to its dequeue */
	int64_t launch_latency; /* from a launch to its task */
	int64_t stream_latency; /* from a kernel to the next task of its stream */
	int64_t event_latency; /* from a record to the end of a wait for it */
	int64_t sync_latency; /* from the device's last task to the return of a synchronisation */

	/* A full queue blocks the thread that adds to it. 0 is no limit. */
	int64_t queue_depth; /* items that are enqueued and not yet launched */
	int64_t launch_depth; /* tasks that are launched and not yet done */

	int64_t ranks_per_clock;
};

/* The stages are the places in a group. They run one forward and one backward pass in turn. */
struct made_pipeline {
	int64_t micro_batches;
	struct made_op exchange; /* between two neighbours; its group is NULL without a pipeline */
};

/* One entry of the recipe's "changes", such as "type=Cast:2", "rank=3:2", "host:inf", "network:0.5" or "on-time:5". */
struct made_change {
	enum { CHANGE_OF_TYPE, CHANGE_OF_RANK, CHANGE_OF_HOST, CHANGE_OF_NETWORK, CHANGE_TO_ON_TIME } kind;
	char type[64];
	int64_t rank;
	double speed; /* how many times as fast */
};

struct recipe {
	cJSON *json;
	const char *name;
	const char *outputs; /* a list of words that choose the files to write */
	bool unmarked; /* the job never calls profiler.step(); only kernel tables and traces can say so */
	int64_t seed, ranks, first_step, steps, noise_pct, clock_skew;

	VECTOR(struct made_group) groups;
	VECTOR(struct lateness) late;
	VECTOR(struct made_op) ops; /* those of one step */

	/* These are lists of ranks, or NULL for none. */
	const char *uncaptured, *without_kernels, *without_trace;

	bool has_machine;
	struct made_machine machine;
	struct made_pipeline pipeline;
	VECTOR(struct made_change) changes;
};

/* False if the text is no JSON object, or has a wrong change. The caller frees the recipe either way. */
bool recipe_read(struct recipe *recipe, const char *text);
void recipe_free(struct recipe *recipe);

/* The rank at `place` in the group that holds `rank`. */
int64_t group_member(const struct made_group *group, int64_t rank, int64_t place);

/* The rank's number within its group. */
int64_t group_place(const struct made_group *group, int64_t rank);

/* Whether one of the recipe's lists of ranks, which may be NULL, has the rank. */
bool rank_is_listed(const char *list, int64_t rank);
