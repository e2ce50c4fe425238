#include "analysis/operators/workload.h"

#include <math.h>

/* What a cube core does in a cycle, by the size of the operands' elements. */
enum {
	OPERATIONS_ON_32_BITS = 2048,
	OPERATIONS_ON_16_BITS = 8192,
	OPERATIONS_ON_8_BITS = 16384,
	OPERATIONS_ON_4_BITS = 32768,
};

static const struct workload unknown_workload = {
	.batch = NONE,
	.m = NONE,
	.n = NONE,
	.k = NONE,
	.flops = NAN,
	.bytes = NAN,
	.causal_flops = NAN,
	.operations = NAN,
	.row_bytes = { NAN, NAN },
};

bool has_workload(const struct signature *signature)
{
	return signature->category == CATEGORY_MATMUL || signature->category == CATEGORY_ATTENTION;
}

static double operations_per_cycle(const struct tensors *tensors)
{
	double activation_bytes = tensors->inputs[0].element_bytes;
	double weight_bytes = tensors->inputs[1].element_bytes;
	if (!(activation_bytes > 0))
		return NAN;
	if (activation_bytes > 2)
		return OPERATIONS_ON_32_BITS;

	/* Where only the weights are quantised, they are widened before they reach the cube. */
	if (activation_bytes < 1 && weight_bytes < 1)
		return OPERATIONS_ON_4_BITS;
	if (activation_bytes <= 1 && weight_bytes <= 1)
		return OPERATIONS_ON_8_BITS;
	return OPERATIONS_ON_16_BITS;
}

struct workload workload_of(const struct signature *signature)
{
	struct workload workload = unknown_workload;
	if (!has_workload(signature))
		return workload;

	struct tensors tensors;
	tensors_parse(&tensors, signature);
	if (!tensors.inputs[0].rank || !tensors.inputs[1].rank)
		workload.remark = WORKLOAD_NO_SHAPES;
	else if (signature->category == CATEGORY_MATMUL)
		size_matmul(&workload, &tensors, signature->texts[SIGNATURE_TYPE]);
	else
		size_attention(&workload, &tensors, signature->texts[SIGNATURE_TYPE]);

	if (workload.m != NONE) {
		workload.bytes = tensors_bytes(&tensors);
		workload.operations = operations_per_cycle(&tensors);
	}
	return workload;
}
