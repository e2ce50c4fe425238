/* Each writes one file of a rank's capture, as torch_npu would. */
#pragma once

#include <stdio.h>

#include "base/buffer.h"
#include "demo/simulate.h"

enum { MADE_DEVICES_PER_HOST = 8, MADE_CLOCK_MHZ = 1650 };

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
void write_made_database(FILE *out, const struct made_rank *rank);
void write_made_analysis(FILE *out, const struct made_rank *rank);

/* The place in the group that a rank sends to, and whether that is on another host. */
int64_t made_peer(const struct made_rank *rank, const struct made_group *group);

/* The core frequency during a call. */
static inline int64_t made_clock(const struct made_call *call)
{
	return call->op->mhz ? call->op->mhz : MADE_CLOCK_MHZ;
}

/* These set `out` to the text, and return it. */
const char *made_call_name(struct buffer *out, const struct made_rank *rank, const struct made_call *call);
const char *made_group_id(struct buffer *out, const struct made_rank *rank, const struct made_group *group);

/* Says `each` once for every tensor in `shapes`. */
const char *made_per_tensor(struct buffer *out, const char *shapes, const char *each);

/* ns as microseconds with three decimals, for printf. */
#define US_FORMAT "%" PRId64 ".%03" PRId64
#define US_PARTS(ns) (ns) / 1000, (ns) % 1000
