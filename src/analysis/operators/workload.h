/* The sizes and the arithmetic of one matmul or attention call, worked out from its shapes. */
#pragma once

#include "analysis/operators/tensors.h"
#include "base/buffer.h"

/* NONE or NAN where unknown. */
struct workload {
	int64_t batch, m, n, k; /* of attention: batch times heads, query length, key length and head size */
	double flops, bytes;
	double causal_flops; /* of attention, had it a causal mask; the kernel table does not say */
	double operations; /* that a cube core can do in a cycle on this data type */
	double row_bytes[2]; /* of a matmul's operands as stored; NAN for FRACTAL_NZ, which is padded already */
	const char *remark; /* untranslated: why the sizes are unknown, or how far to trust them; else NULL */
};

/* Whether it is a matmul or attention, for which alone workload_of is of use. */
bool has_workload(const struct signature *signature);
struct workload workload_of(const struct signature *signature);
/* "M=32 N=4096 K=9216", or nothing. */
void add_workload_sizes(struct buffer *out, const struct workload *workload);

/* These fill in the sizes, the FLOPs and the remark. */
void size_matmul(struct workload *workload, const struct tensors *tensors, const char *type);
void size_attention(struct workload *workload, const struct tensors *tensors, const char *type);
