/* The facts behind the host rules, and the ledger that charges a piece of a gap to one finding. */
#pragma once

#include "analysis/host/gaps.h"
#include "findings/inquiry.h"
#include "records/cpu.h"

struct host {
	struct gaps gaps;
	bool **claimed; /* by idler, then piece */
	struct host_counts counts; /* of all ranks */
	double steps; /* of all ranks that have host calls */
	VECTOR(struct thread_total) threads;
	VECTOR(struct interrupt_total) interrupts;
};

typedef bool slice_test(const struct inquiry *inquiry, const struct gap *gap, const struct gap_slice *slice);

/* Per step and rank. */
struct idle_claim {
	double stake, gaps;
	double unexplained; /* of the stake: in pieces with no known cause */
	const char *host, *code; /* the function and the line with most of it; or NULL */
};

/* Takes the pieces that pass and are still free, unless they are below `least_pct` of the step. */
struct idle_claim claim_idle(const struct inquiry *inquiry, struct host *facts, slice_test *test, double least_pct);
/* Of the first capture that sets it, kept by the table; or NULL. */
const char *environment_value(const struct inquiry *inquiry, const char *name);

typedef void host_rule(struct inquiry *inquiry, void *facts);

/* idle_rules.c */
host_rule find_unrecorded_graph, find_slow_dataloader, find_garbage_collection, find_operator_compile,
	find_allocator_calls, find_launch_blocking, find_host_sync, find_host_copies, find_sync_batch_norm,
	find_plain_optimizer, find_affinity_apis, find_launch_bound_decode, find_tiny_launches, find_python_code,
	find_unexplained_idle;
/* setting_rules.c */
host_rule find_harmful_environment, find_profiler_overhead, find_thread_strain;
