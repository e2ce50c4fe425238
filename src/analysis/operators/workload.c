#include "analysis/operators/workload.h"

#include <inttypes.h>
#include <math.h>

bool has_workload(const struct signature *signature)
{
	return signature->category == CATEGORY_MATMUL || signature->category == CATEGORY_ATTENTION;
}

/* Quantised weights alone are widened before they reach the cube. */
static double operations_per_cycle(const struct tensors *tensors)
{
	enum { ON_HALVES = 8192 };
	double first = tensors->inputs[0].element_bytes, second = tensors->inputs[1].element_bytes;
	if (!(first > 0))
		return NAN;
	return first > 2 ? ON_HALVES / 4.0 : first <= 1 && second <= 1 ? ON_HALVES * 2.0 : ON_HALVES;
}

struct workload workload_of(const struct signature *signature)
{
	struct workload workload = { NONE, NONE, NONE, NONE, NAN, NAN, NAN, NAN, { NAN, NAN } };
	if (!has_workload(signature))
		return workload;
	struct tensors tensors;
	tensors_parse(&tensors, signature);
	if (!tensors.inputs[0].rank || !tensors.inputs[1].rank)
		workload.remark = N_("no shapes: capture with profiler_level=Level1");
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

void add_workload_sizes(struct buffer *out, const struct workload *workload)
{
	if (workload->batch > 1)
		buffer_format(out, "B=%" PRId64 " ", workload->batch);
	if (workload->m != NONE)
		buffer_format(out, "M=%" PRId64 " N=%" PRId64 " K=%" PRId64, workload->m, workload->n, workload->k);
}
