/* The sizes and the arithmetic of one matmul or attention call, worked out from its shapes. */
#pragma once

#include "analysis/operators/tensors.h"

enum workload_remark {
	WORKLOAD_NO_REMARK,

	/* These say why the sizes are unknown. */
	WORKLOAD_NO_SHAPES,
	WORKLOAD_OPERANDS_AMBIGUOUS,
	WORKLOAD_OPERANDS_INCONSISTENT,
	WORKLOAD_NO_SEQUENCE_LENGTHS,
	WORKLOAD_QUERY_INCONSISTENT,

	/* These say how far to trust the sizes. */
	WORKLOAD_PACKED_WEIGHTS,
	WORKLOAD_UPPER_BOUND,
};

/* A figure is NONE or NAN where it is unknown. */
struct workload {
	int64_t batch, m, n, k; /* of attention: batch times heads, query length, key length and head size */
	double flops, bytes;
	double causal_flops; /* of attention, had it a causal mask; the kernel table does not say */
	double operations; /* that a cube core can do in a cycle on this data type */
	double row_bytes[2]; /* of a matmul's operands as stored; NAN for FRACTAL_NZ, which is padded already */
	enum workload_remark remark;
};

/* Whether it is a matmul or attention, for which alone workload_of is of use. */
bool has_workload(const struct signature *signature);

struct workload workload_of(const struct signature *signature);

/* These two fill in the sizes, the FLOPs and the remark. */
void size_matmul(struct workload *workload, const struct tensors *tensors, const char *type);
void size_attention(struct workload *workload, const struct tensors *tensors, const char *type);
