/* The graph while it is being built: first each rank's by itself, on that rank's clock, and then all of them joined. */
#pragma once

#include "analysis/communication/peer_arrivals.h"
#include "analysis/replay/graph.h"
#include "model/calls/tracks.h"

struct draft_edge {
	uint32_t from, to, activity;
	int64_t weight;
};

/* A kernel or a communication call. Its nodes are NO_INDEX until a tier adds them. */
struct draft_call {
	int64_t start, end;
	const char *name; /* set for communication, when the rank is finished */
	const struct kernel *kernel; /* it is valid only while the rank is built */
	uint32_t start_node, end_node;

	/* These two are as in struct transfer, and are set with the name. */
	uint32_t attribution;
	int32_t step;

	bool communicates;

	/* A kernel that also communicates waits for its peers as a collective does. This is its activity; else 0. */
	uint32_t fused_activity;
};

struct draft {
	VECTOR(struct node) nodes;
	VECTOR(struct draft_edge) edges;
	VECTOR(struct activity) activities;
	VECTOR(struct host_site) host_sites;
	VECTOR(struct host_slice) host_slices;
	int64_t event_waits, guessed_waits;
};

struct rank_draft {
	struct draft draft;
	struct graph_rank rank;
	const struct track *track; /* it is valid only while the rank is built */

	VECTOR(struct draft_call) calls; /* in time order; emptied when the rank is finished */
	VECTOR(struct draft_call) collectives; /* those that wait for peers, which still lack the edge to their end */
	peer_arrivals arrivals; /* in the order of the collectives */

	/* These find an activity again. */
	struct dictionary activity_keys;
	struct dictionary attribution_numbers;
	const struct call_source *source; /* of the track's records; it is valid only while the rank is built */
	bool keeps_attributions; /* kernels are told apart by all of their attribution, and not only by pass and part */
	VECTOR(const char *) group_ranges;
};

uint32_t add_node(struct draft *draft, int64_t measured);
void add_edge(struct draft *draft, uint32_t from, uint32_t to, uint32_t activity, int64_t weight);

/* Adds an edge whose weight is the measured time between its nodes. */
void add_measured_edge(struct draft *draft, uint32_t from, uint32_t to, uint32_t activity);

/* The rank's activity of that kind and detail, which is added if it is new. */
uint32_t rank_activity(struct rank_draft *rank, struct activity wanted);

/* In a rank's draft, each latency's activity has the number of its class, and that of ACTIVITY_ORDER follows them. */
enum { PLAIN_ORDER = LATENCY_CLASS_COUNT };

/* In the joined draft, these are the first node and the activity of the edges that belong to no rank. */
enum { ROOT = 0, JOINED_ORDER = 0 };

/* Starts a rank with the track's calls. The source was opened with `needs`, and must last until the rank is finished.
 */
void rank_draft_start(struct rank_draft *rank, const struct track *track, const struct call_source *source,
		      unsigned needs);

/* Adds the two nodes of a call, and unless it waits for peers the edge between them. */
void add_call_nodes(struct rank_draft *rank, struct draft_call *call);

/* Lists the collectives and the pass blocks, and drops what points into the track. */
void rank_draft_finish(struct rank_draft *rank);

/* Notes when each peer of each collective arrived. It goes by the rank's finished list of collectives. */
void add_peer_arrivals(struct rank_draft *rank, const struct records *host, bool only_device);

/* Frees all but `rank->rank`. */
void rank_draft_free(struct rank_draft *rank);

void draft_free(struct draft *draft);
void graph_rank_free(struct graph_rank *rank);

typedef uint32_t node_renumbering(const void *context, uint32_t node);

/* Gives the nodes of the rank's windows and blocks their new numbers. */
void renumber_rank_nodes(struct graph_rank *rank, node_renumbering *renumbered, const void *context);
