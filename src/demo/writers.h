/* The writers, each of which writes one file of a rank's capture, as torch_npu would. */
#pragma once

#include <stdio.h>

#include "base/buffer.h"
#include "demo/simulate.h"

enum { MADE_DEVICES_PER_HOST = 8, MADE_CLOCK_MHZ = 1650, MADE_COMPUTE_STREAM = 2 };

void write_made_info(FILE *out, const struct made_rank *rank);
void write_made_metadata(FILE *out, const struct made_rank *rank);
void write_made_steps(FILE *out, const struct made_rank *rank);
void write_made_kernels(FILE *out, const struct made_rank *rank);
void write_made_communication(FILE *out, const struct made_rank *rank);
void write_made_matrix(FILE *out, const struct made_rank *rank);
void write_made_trace(FILE *out, const struct made_rank *rank);
void write_made_memory(FILE *out, const struct made_rank *rank);
void write_made_allocations(FILE *out, const struct made_rank *rank);
void write_made_module_memory(FILE *out, const struct made_rank *rank);

/* These two write SQL, which makes the database when it is run. */
void write_made_database(FILE *out, const struct made_rank *rank);
void write_made_analysis(FILE *out, const struct made_rank *rank);

static inline int64_t made_device(const struct made_rank *rank)
{
	return rank->rank % MADE_DEVICES_PER_HOST;
}

/* The call's number on its rank, which serves as its task and connection id. */
static inline ptrdiff_t made_call_id(const struct made_rank *rank, const struct made_call *call)
{
	return call - rank->calls.items;
}

/* The core frequency during a call, in MHz. */
static inline int64_t made_clock(const struct made_call *call)
{
	return call->op->mhz ? call->op->mhz : MADE_CLOCK_MHZ;
}

/* Whether a frequency sample goes with the call: it is the first, or its clock differs from the one before. */
static inline bool made_clock_changes(const struct made_rank *rank, const struct made_call *call)
{
	return call == rank->calls.items || made_clock(call) != made_clock(call - 1);
}

/* The place in the group that a rank sends to. */
int64_t made_peer(const struct made_rank *rank, const struct made_group *group);

/* These set `out` to the text, and return it. */
const char *made_call_name(struct buffer *out, const struct made_rank *rank, const struct made_call *call);
const char *made_group_id(struct buffer *out, const struct made_rank *rank, const struct made_group *group);

/* Sets `out` to `each`, once for every tensor in `shapes`, and returns it. A list in `each` is kept as it is. */
const char *made_per_tensor(struct buffer *out, const char *shapes, const char *each);

/* These let printf write ns as microseconds with three decimals. */
#define US_FORMAT "%" PRId64 ".%03" PRId64
#define US_PARTS(ns) (ns) / 1000, (ns) % 1000
