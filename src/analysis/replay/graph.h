/*
 * The dependency graph of a job's steps. A node is an instant with a measured time. An edge says that its node comes no
 * earlier than another node plus a weight, and belongs to an activity, which a change can make faster or slower.
 * Times are ns, on one clock that starts at the first node.
 */
#pragma once

#include "model/calls/call_keys.h"
#include "model/result_cache.h"
#include "records/tracks.h"

#define NO_INDEX UINT32_MAX

enum activity_kind {
	ACTIVITY_ORDER, /* one thing follows another, in next to no time */
	ACTIVITY_KERNEL, /* the calls of one signature, stream, step, pass and part */
	ACTIVITY_TRANSFER, /* one rank's part in one collective, from the last arrival on */
	ACTIVITY_COPY,
	ACTIVITY_HOST_WORK, /* what the host did for one cause */
	ACTIVITY_GAP, /* a device's idle time in gaps of about one length, where the host is not known */
	ACTIVITY_HOST_PACE, /* the time between two gaps, which the unknown host needed to launch what lay between */
	ACTIVITY_LATENCY,
	ACTIVITY_LATE_START, /* from the first rank's start to this one's */
	ACTIVITY_ARRIVAL, /* from the first node to the measured arrival of an uncaptured rank */
	ACTIVITY_LATENESS, /* from the last captured arrival to that of an uncaptured rank */
};

enum latency_class {
	LATENCY_LAUNCH, /* from a launch to its task's start */
	LATENCY_KERNEL_TO_KERNEL, /* these four lie between the tasks of a stream */
	LATENCY_KERNEL_TO_OTHER,
	LATENCY_OTHER_TO_KERNEL,
	LATENCY_OTHER_TO_OTHER,
	LATENCY_QUEUE, /* from an enqueue to its dequeue */
	LATENCY_NEXT, /* from one dequeue to the next */
	LATENCY_DRAIN, /* from the last dequeue to the synchronisation that waited for it */
	LATENCY_EVENT, /* from an event's record to the end of a wait for it */
	LATENCY_SYNC, /* from a task's end to the return of a synchronisation */
	LATENCY_RELEASE, /* from room in a full queue to the return of the call that waited for it */
	LATENCY_CLASS_COUNT,
};

/* Gaps are told apart by the power of two of their length in ns. */
enum { GAP_CLASS_COUNT = 64 };

struct activity {
	enum activity_kind kind;
	uint32_t rank; /* in graph.ranks; NO_INDEX for an uncaptured rank */

	union {
		uint32_t group; /* of a kernel, among its rank's groups; NO_INDEX if the kernel table lacks it */
		uint32_t transfer; /* in graph.transfers */
		uint32_t peer; /* of an arrival or lateness, in graph.peers */
		uint32_t gap_class;
		enum latency_class latency;
		struct {
			uint8_t cause; /* an enum idle_cause */
			uint8_t fusable; /* an enum fusable */
		} host;
	};

	int64_t total; /* the weights of its edges */
	int64_t usual; /* of a latency, its median where it set the pace */
};

struct edge {
	uint32_t from, activity;
	int64_t weight;
};

struct node {
	int64_t measured;
	uint32_t rank; /* NO_INDEX for the first node, and where ranks meet */

	/*
	 * At the end of a kernel, `detail` is the call's number in its capture. At the end of host work, the two give
	 * its stretch of graph.host_slices. Otherwise they are NO_INDEX and 0.
	 */
	uint32_t detail, detail_count;
};

/* A host function, as it was reached from one line of the user's code. Either text may be NULL. */
struct host_site {
	const char *function, *code;
	uint8_t cause, fusable;
};

struct host_slice {
	uint32_t site; /* in graph.host_sites */
	float time;
};

/* The stretch between two nodes that is one step, or all the steps where they cannot be told apart. */
struct step_window {
	int64_t id; /* NONE unless it is one step */
	enum phase phase;
	int64_t steps;
	uint32_t start, end;
};

/* A pass block, with the nodes at which it and its layers start and end. The last two are NO_INDEX without layers. */
struct graph_block {
	struct pass_block block;
	uint32_t start, end, layers_start, layers_end;
};

enum tier {
	TIER_DEVICE, /* from kernel tables alone; gaps are taken as they were measured */
	TIER_HOST, /* with the host's threads, queues, events and synchronisations */
};

/* Why a rank is not replayed with its host. */
enum host_lack {
	HOST_USED,
	HOST_NOT_RECORDED,
	HOST_TOO_LARGE,
	HOST_GRAPH_LAUNCHES,
	HOST_TASKS_MISSING, /* the trace lacks calls of the kernel table */
	HOST_LAUNCHES_MISSING,
	HOST_INEXACT, /* the replay with it was past the limits of trust */
	HOST_LACK_COUNT,
};

struct graph_rank {
	const struct capture *capture;
	int64_t number, device; /* either may be NONE */
	enum tier tier;
	enum host_lack host_lack;

	/* Its kernels are one call for each group, to be tested by filters. A rank with no kernel table has its
	 * replica's. */
	struct call_source groups;
	bool from_replica;

	uint32_t origin; /* its first node */
	int64_t clock_shift; /* what was added to its capture's times */
	int64_t first_task; /* the start of its first call, which views count from */
	VECTOR(struct step_window) windows;
	VECTOR(struct graph_block) blocks; /* in order of step and start */
};

struct transfer {
	const char *name, *op;
	uint32_t collective; /* in collectives.list, or NO_INDEX */
	uint32_t attribution; /* among those of its rank's groups */
	int32_t step;
};

/* A rank that is not in the graph, and that some collective waited for. */
struct uncaptured_peer {
	int64_t number; /* NONE for all those that cannot be named */
	uint32_t arrival, lateness; /* its activities */

	bool sets_pace; /* it is late by a telling share of the step */
	/* It was so late that its arrivals are inputs. Otherwise it stays as far behind the others as it was. */
	bool stays_as_measured;
};

/* How far the graph can be trusted. Shares are of the step. */
struct graph_quality {
	double free_error; /* of the step, in a replay with median latencies and nothing pinned to the measurement */
	double start_error; /* the median error of the nodes' times in that replay, in ns */
	double unexplained; /* the share of the critical path that no edge explains */
	int64_t event_waits;
	int64_t guessed_waits; /* those that were too short to show which record they waited for */
	int64_t cycles; /* edges that were dropped to break one */
	bool transfers_hide_waits; /* for ranks that are missing */
	bool exchanges_unpaired; /* it is not known which sends and receives of a pipeline belong together */
};

/* The part of the job that was replayed, where all of it would pass the memory limit. */
struct graph_sample {
	size_t ranks, all_ranks;
	int64_t steps, all_steps;
};

struct graph {
	/* Nodes are in topological order. The edges into node i end at edge_ends[i], and the one that won comes first.
	 */
	VECTOR(struct node) nodes;
	uint32_t *edge_ends;
	int64_t *remainders; /* what each node's first edge needs beyond its weight to give the measured time */
	VECTOR(struct edge) edges;

	VECTOR(struct activity) activities;
	VECTOR(struct graph_rank) ranks;
	VECTOR(struct transfer) transfers;
	VECTOR(struct uncaptured_peer) peers;
	VECTOR(struct host_site) host_sites;
	VECTOR(struct host_slice) host_slices;

	struct graph_quality quality;
	struct graph_quality refused; /* that of the graph with the host, if ranks are HOST_INEXACT */
	struct graph_sample sample;
};

/* A replay with the host is refused past these shares of the step. */
#define MOST_FREE_ERROR 0.10
#define MOST_UNEXPLAINED 0.20

bool graph_is_trusted(const struct graph_quality *quality);

struct graph_options {
	unsigned needs; /* flags of enum call_need, for the keys that kernels can be picked by; parts always can */
};

extern const struct analysis graph_analysis;

/*
 * The graph of the captures and ranks in scope, with all their steps: a host that runs ahead ties each step to those
 * before it. NULL if that failed the table; else the caller releases it with analysis_release.
 */
const struct graph *graph_of(struct selection *selection, struct graph_options options);

/* Whether any rank is replayed in that tier. */
bool graph_has_tier(const struct graph *graph, enum tier tier);

/* NULL unless it is that of kernels in the kernel table. */
const struct signature *signature_of_activity(const struct graph *graph, const struct activity *activity);

/* NULL unless it is that of kernels in the kernel table, or of a transfer. */
const struct attribution *attribution_of_activity(const struct graph *graph, const struct activity *activity);

uint32_t gap_class_of(int64_t length);

void graph_free(struct graph *graph);
