/* How each core of a kernel spent its time, whether simulated or measured on board. */
#pragma once

#include "model/selection.h"

/* NAN where unknown. */
struct pipe_use {
	const char *name;
	double cycles, wait_cycles; /* the former includes the latter */
	double busy, waiting; /* ns */
};

struct core {
	const char *run, *name;
	const char *kind; /* "cube" or "vector"; NULL on a chip whose cores are both */
	double duration, cycles;
	double overlap; /* ns in which a transfer and the cube or vector unit both ran */
	double transfer_bytes,
		small_share; /* the mean transfer from memory, and the share of their time in small ones */
	double conflict, l2_hit_pct; /* the first is ns */
	VECTOR(struct pipe_use) pipes;
};

/* Starts zeroed but for the first. */
struct cores {
	double small_bytes; /* a transfer below this is small */
	VECTOR(struct core) list;
	struct dictionary known;
};

/* False if that failed the table. */
bool cores_collect(struct cores *cores, struct selection *selection);
void cores_free(struct cores *cores);

/* The one that the kernel waits for, in the longest launch. That with the most cycles, if it has no duration. */
const struct core *slowest_core(const struct cores *cores);
/* The mean duration, or else cycles, of the cores of its launch and kind. */
double mean_of_like(const struct cores *cores, const struct core *core, bool timed);
/* The share of the core's time that the pipe works; without times, of the core's working cycles. */
double pipe_share(const struct core *core, const struct pipe_use *pipe);
/* The busiest of those in the list, which may be NULL for all, but for `except`. Or NULL. */
const struct pipe_use *busiest_pipe(const struct core *core, const char *names, const struct pipe_use *except);

/* Flags and barriers, which stall a pipe and do no work. */
bool is_wait_instruction(const char *name);
/* With several captures, a launch is named after its capture too. Interned. */
const char *run_name(const struct selection *selection, const struct capture *capture, const char *run);
