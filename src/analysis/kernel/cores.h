/* How each core of a kernel spent its time, whether simulated or measured on board. Times are ns; NAN is unknown. */
#pragma once

#include "model/result_cache.h"

struct pipe_use {
	const char *name;
	double cycles; /* of all its instructions */
	double wait_cycles; /* the part of them in flags and barriers */
	double busy, waiting;
};

/* Transfers of one size from global memory. */
struct memory_load {
	double bytes; /* of each */
	double weight; /* their cycles; on board, where only the mean size is known, 1 */
};

struct core {
	const char *launch, *name; /* either may be NULL */
	const char *kind; /* "cube" or "vector"; NULL on a chip whose cores are both */
	double duration, cycles;
	double overlap; /* the time in which a transfer and the cube or vector unit both ran */
	double mean_load_bytes;
	double conflict; /* the time that the vector unit lost to conflicts in the unified buffer */
	double l2_hit_pct, icache_miss_pct;
	double fetch_wait; /* the time that the scalar unit waited for its next instruction */
	VECTOR(struct pipe_use) pipes;
	VECTOR(struct memory_load) loads;
	bool idle; /* beside the others, it moves and computes next to nothing */

	/* Only a mean core has these. They count the cores of its launch and kind. */
	size_t launched, working;
};

struct cores {
	VECTOR(struct core) list;
	VECTOR(struct core) means; /* for each launch and kind, the mean of its working cores, which has no name */
	size_t untimed; /* how many have no duration */
};

/* A core whose figures are all unknown. */
struct core unmeasured_core(const char *launch, const char *name);

/* Adds the pipe if it is new. */
struct pipe_use *pipe_for(struct core *core, const char *name);

extern const struct analysis cores_analysis;

/* It is never NULL, but its list may be empty. The caller gives it to analysis_release. */
const struct cores *cores_of(struct selection *selection);

/*
 * The core that the kernel waits for, in the longest launch; but the one with the most cycles, if that has no duration.
 * There must be a core.
 */
const struct core *slowest_core(const struct cores *cores);

/* The core with the longest duration, or the last if none has one. NULL if there are no cores. */
const struct core *longest_core(const struct cores *cores);

/* The first core of that name, or NULL. `launch` is its launch or a path below that, or NULL for any. */
const struct core *core_named(const struct cores *cores, const char *launch, const char *name);

/* The mean working core of that launch and kind; it has no pipes if none works. NULL if there is no such core. */
const struct core *mean_core(const struct cores *cores, const char *launch, const char *kind);

/* Of a launch's mean cores, the one whose busiest pipe works longest. The launch must have a core. */
const struct core *limiting_core(const struct cores *cores, const char *launch);

enum kernel_limit_kind {
	LIMIT_UNKNOWN,
	LIMITED_BY_PIPE,
	LIMITED_BY_LATENCY,
	LIMIT_UNPROVEN, /* there are only cycles, and no pipe has most of them */
};

/* What limits a kernel, judged by the busiest pipe of its limiting core. */
struct kernel_limit {
	enum kernel_limit_kind kind;
	const struct core *core;
	const struct pipe_use *pipe; /* may be NULL if the limit is unknown */
	double busy_pct;
};

/* A pipe is the limit if it is at least `bound_pct` busy. The launch must have a core. */
struct kernel_limit kernel_limit(const struct cores *cores, const char *launch, double bound_pct);

/* The core's duration if `timed`, or else its cycles. */
double core_work(const struct core *core, bool timed);

/* The mean core_work of the working cores that have the launch and kind of this one; NAN if none works. */
double mean_core_work(const struct cores *cores, const struct core *core, bool timed);

/* The share of the core's loading that goes on loads below that size. NAN if it has no loads. */
double small_load_share(const struct core *core, double small_bytes);

/* The cycles of all its pipes, but for those in flags and barriers. */
double working_cycles(const struct core *core);

/* The share of the core's time that the pipe works; without times, of the core's working cycles. */
double pipe_share(const struct core *core, const struct pipe_use *pipe);

/* The busiest of the pipes in `names` other than `except`, or NULL. For all pipes, `names` is NULL. */
const struct pipe_use *busiest_pipe(const struct core *core, const char *names, const struct pipe_use *except);
