/* What HCCL or NCCL did on one rank: its calls, their sub-tasks, the links that they used, and its log. */
#pragma once

#include "records/records.h"

enum transport { TRANSPORT_HCCS, TRANSPORT_PCIE, TRANSPORT_SIO, TRANSPORT_RDMA, TRANSPORT_UB, TRANSPORT_COUNT };

/* SDMA is every transport within a host. */
enum route { ROUTE_SDMA, ROUTE_RDMA, ROUTE_COUNT };

/* Each figure is NAN where unknown. The time, in ns, adds up transfers that ran side by side. */
struct traffic {
	double bytes, time;
};

/* One rank's call of a collective, or of a send or receive. */
struct collective_call {
	const char *name, *op;
	uint64_t communicator; /* the hash of its id, or 0 */
	int64_t rank; /* only where one file covers many ranks */
	int64_t step, device, start, duration, transit;
	struct traffic traffic[ROUTE_COUNT];
	double misaligned; /* ns in SDMA transfers whose size is off the boundary */
};

RECORD_VECTOR(collective_calls, struct collective_call);

/* What a digest keeps of a call: the call, and what the rank's kernels and the call's sub-tasks said of it. */
struct measured_call {
	struct collective_call call;
	bool fused; /* it is a kernel that computes too */
	int64_t overlapped, exposed; /* the time with and without computing beside it; NONE without kernels */
	int64_t local_rank, peer, peer_wait; /* its longest wait, with ranks numbered in the communicator; or NONE */
};

RECORD_VECTOR(measured_calls, struct measured_call);

/* What one call's sub-tasks did with one peer. Ranks are numbered within the communicator. */
struct exchange {
	const char *call;
	uint64_t communicator;
	int64_t device, local_rank, peer;
	int64_t wait; /* the longest of its waits for the peer */
	enum transport transport; /* TRANSPORT_COUNT if nothing moved */
	struct traffic traffic;
	double misaligned; /* ns in SDMA transfers whose size is off the boundary */
};

RECORD_VECTOR(exchanges, struct exchange);

/* One run of a sub-task of a communication call, such as a wait for a peer or a copy to it. */
struct subtask_run {
	const char *type;
	int64_t start, duration;
	int32_t device;
	int32_t peer; /* numbered within the communicator; NO_ID if it has none */
};

RECORD_VECTOR(subtask_runs, struct subtask_run);

/* What one kind of call moved from one rank to another. */
struct link {
	const char *op;
	uint64_t communicator;
	int64_t step, device, source, target;
	bool global; /* if false, ranks are numbered within the communicator, and the source is the capture's rank */
	enum transport transport;
	struct traffic traffic;
};

RECORD_VECTOR(links, struct link);

/* An error or timeout in a CANN log. */
struct log_line {
	const char *path, *time, *kind, *message;
	int64_t line, peer;
};

RECORD_VECTOR(log_lines, struct log_line);

/* Ignores case. TRANSPORT_COUNT for anything else, such as a copy on the chip. */
enum transport transport_named(const char *name);

const char *transport_name(enum transport transport);
enum route route_of(enum transport transport);

/* A call of which only the name and the operation are known. */
struct collective_call bare_collective_call(const char *name, const char *op);

/* The sum of the call's SDMA and RDMA traffic, which is NAN if unknown. */
struct traffic collective_traffic(const struct collective_call *call);

void traffic_add(struct traffic *sum, struct traffic more);

/* NAN if nothing moved, or the time is unknown. */
double traffic_gbps(struct traffic traffic);

/* Whether SDMA moves a packet of this size slowly. */
bool is_misaligned(double bytes);

/* Whether it is a send, a receive, or a batch of them. */
bool is_point_to_point(const char *op);
