/*
 * Communication calls matched across ranks into collectives. A collective ends at about the same moment on all its
 * ranks, so the rank that arrived last has the shortest call, and no clocks need aligning.
 *
 * struct collectives has three lists, which refer to each other by index:
 *
 *   ranks   each rank, with its capture and device
 *   calls   each rank's calls in time order, with their starts and durations
 *   list    each collective, which is one call from each of its ranks that was captured
 *
 * Times are ns. A call's start is on the clock of its rank's capture, and cannot be compared with another rank's.
 */
#pragma once

#include "analysis/communication/peer_plan.h"
#include "model/result_cache.h"
#include "records/communication.h"
#include "records/steps.h"

/* What a rank of a serving job ran. */
enum serving_role {
	SERVING_ANY, /* both phases, or the job does not serve */
	SERVING_PREFILL,
	SERVING_DECODE,
	SERVING_IDLE, /* only batches without attention, while other ranks had some */
};

/* One rank of the job. */
struct rank {
	const struct capture *capture; /* NULL for a rank that is known only because another waited for it */
	int64_t number; /* its global rank, or NONE */
	int64_t device; /* may be NONE */
	enum serving_role role;
	size_t first_call, call_count; /* its stretch of collectives.calls */

	bool expands_on_ai_cpu;
	bool marks_steps; /* some of its calls have a step, so those with none are in no step */
	double steps; /* what per-step figures divide by */
	double parts[PART_COUNT]; /* per step, or NAN without step times */
	double fused; /* per step, in kernels that both compute and communicate */
};

/* Some compute kernels. Times are ns, and floats keep the calls small. */
struct work_amount {
	float time, in_experts, in_attention;
	float elements; /* of their results; 0 without shapes */
};

/* One rank's call of a collective. */
struct rank_call {
	struct collective_call call; /* its step is the inferred iteration where the job marked no steps */
	const struct communicator *communicator; /* NULL if the metadata does not list it */
	int64_t marked_step; /* NONE for an inferred step, whose number means nothing on another rank */
	enum phase phase;
	bool has_work_before;

	uint32_t rank_index; /* in collectives.ranks */
	uint32_t collective_index; /* in collectives.list */
	uint32_t repeat; /* how many calls of that name came before it in the step */
	uint32_t fused_count; /* for a fused kernel, how many of that name the step has; else 0 */

	/* The time with and without computing beside it, or NONE. An instant is exposed in the earliest call only. */
	int64_t overlapped, exposed;
	int64_t cost; /* the exposed time, or without kernels an estimate of it from the step times */

	/* Its longest wait for a peer, with both ranks numbered within the communicator; or NONE. */
	int64_t local_rank, peer, peer_wait;

	/* A hidden wait still costs time if it delays the calls that are queued behind it until they are exposed. */
	float wait_passed_on; /* the part of its hidden wait that did so */
	float delay_taken_on; /* the part of its cost that is due to such waits in earlier calls */

	struct work_amount work_before; /* since the rank's previous call started */
};

/* The calls that the ranks of one communicator made together. */
struct collective {
	uint32_t first_call, call_count; /* its stretch of collectives.call_order; it has at least one call */
	uint32_t communicator_index; /* below collectives.communicator_count, and shared by a communicator's calls */
	uint32_t last_rank_index; /* the rank that arrived last, in collectives.ranks */
	int64_t time_together; /* from the last arrival to the end */

	/* If it is so long even on the last rank seen that an uncaptured one probably came later, by how much; or 0. */
	int64_t uncaptured_wait;

	bool pipeline; /* it is point to point or spans pipeline stages, so its ranks arrive apart by design */
	bool last_inferred; /* the last rank has no call here, and is known from a wait for it */
};

struct collectives {
	VECTOR(struct rank) ranks; /* the captured ones come first */
	VECTOR(struct rank_call) calls; /* rank by rank, and in time order within each */
	VECTOR(struct collective) list;
	uint32_t *call_order; /* indexes in `calls`, collective by collective, and shortest first within each */

	size_t communicator_count;
	size_t captured_count; /* the ranks that have calls */
	size_t ranks_with_steps; /* the ranks that have step times, with or without calls */
	double bubble; /* per step and rank, as the step times report it */
	double step; /* the mean length of a step */
	bool lacks_ranks; /* the job has more ranks than these, for all that is known */
	bool has_peers; /* some capture's waits for peers were read */
};

extern const struct analysis collectives_analysis;

/* NULL if that failed the table; else the caller releases it with analysis_release. */
const struct collectives *collectives_of(struct selection *selection, struct peer_plan plan);

/* About how much memory they own. */
size_t collectives_bytes(const struct collectives *collectives);

/* Frees a struct that the caller filled itself, with rank_calls_collect. */
void collectives_free(struct collectives *collectives);

static inline const struct rank *rank_of(const struct collectives *collectives, const struct rank_call *rank_call)
{
	return &collectives->ranks.items[rank_call->rank_index];
}

static inline const struct collective *collective_of(const struct collectives *collectives,
						     const struct rank_call *rank_call)
{
	return &collectives->list.items[rank_call->collective_index];
}

/* One of a collective's calls. They go from the shortest to the longest, and so from the last arrival to the first. */
static inline const struct rank_call *call_in(const struct collectives *collectives,
					      const struct collective *collective, size_t index)
{
	return &collectives->calls.items[collectives->call_order[collective->first_call + index]];
}

/* The call of the captured rank that arrived last. */
static inline const struct rank_call *shortest_call(const struct collectives *collectives,
						    const struct collective *collective)
{
	return call_in(collectives, collective, 0);
}

/* The call of the rank that arrived first. */
static inline const struct rank_call *longest_call(const struct collectives *collectives,
						   const struct collective *collective)
{
	return call_in(collectives, collective, collective->call_count - 1);
}

/* Whether it has two ranks to compare, so that one of them can be said to have arrived last. */
static inline bool has_last_rank(const struct collective *collective)
{
	return collective->call_count > 1 || collective->last_inferred;
}

/* The time from the call's start to the last rank's arrival, whether or not computing hid it. */
static inline int64_t time_ahead(const struct collectives *collectives, const struct rank_call *rank_call)
{
	return rank_call->call.duration - collective_of(collectives, rank_call)->time_together;
}

/* How much of the call's cost it spent waiting for the last rank to arrive. */
int64_t exposed_wait(const struct collectives *collectives, const struct rank_call *rank_call);

/* What the call's wait cost its rank: the exposed part, and what it passed on to later calls. */
static inline double lost_to_wait(const struct collectives *collectives, const struct rank_call *rank_call)
{
	return (double)exposed_wait(collectives, rank_call) + rank_call->wait_passed_on;
}

/* Turns a time in one rank's call into its part of the mean step of all captured ranks. */
double per_step_and_rank(const struct collectives *collectives, const struct rank_call *rank_call, double ns);

/* The call's name, with "#2" after the second of that name in a step. It is interned. */
const char *rank_call_name(const struct rank_call *rank_call, struct text_pool *pool);

/*
 * The collective of the call that waited longest, among those of that name and global rank; or NULL if there is none.
 * The name is as rank_call_name gives it. A NULL name, or a rank of NONE, stands for any.
 */
const struct collective *find_collective(const struct collectives *collectives, const char *name, int64_t rank,
					 struct text_pool *pool);

/* The rank's pipeline stage, or NONE. */
int64_t rank_stage(const struct rank *rank);

/* NULL for SERVING_ANY. */
const char *serving_role_name(enum serving_role role);
