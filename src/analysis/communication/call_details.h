/* What one capture's kernels and sub-tasks tell of its communication calls. */
#pragma once

#include "analysis/communication/collectives.h"

/* The inferred iteration or marked step that a device was in at that time, or NULL. */
const struct iteration *iteration_around(const struct records *kernels, int64_t device, int64_t time);

/* It gives SERVING_IDLE for any capture of inferred iterations without attention, whatever other ranks ran. */
enum serving_role serving_role_of(const struct records *kernels);

/* Sets `overlapped` and `exposed` in one rank's calls, which are in time order. The device may be NONE. */
void measure_call_overlap(struct rank_call *calls, size_t count, const struct records *kernels, int64_t device);

struct exchange_options {
	bool by_device; /* the calls are of several ranks, so a name alone does not tell them apart */
	bool with_traffic; /* the calls have no traffic of their own, and take that of their sub-tasks */
};

/* Gives each call the longest wait among its exchanges. Returns whether any call had an exchange. */
bool take_exchanges(struct rank_call *calls, size_t count, const struct records *exchanges,
		    struct exchange_options options);

/*
 * At Level0 the waits that open a call name no peer, but their order does. `calls` are the rank's. Returns whether any
 * got a peer.
 */
bool take_opening_waits(struct rank_call *calls, const struct rank *rank, const struct records *host, bool only_device);

/* Whether HCCL works out each collective's tasks on the AI CPU, which then shows a kernel for it. */
bool expands_on_ai_cpu(const struct records *kernels);
