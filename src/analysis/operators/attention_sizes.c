/* The layout is not recorded, but the softmax statistics, [batch, heads, length, 8], give it away. */
#include <string.h>

#include "analysis/operators/workload.h"

static const struct tensor *find_statistics(const struct tensor *list, size_t first)
{
	for (size_t i = first; i < TENSOR_LIMIT; i++)
		if (list[i].rank == 4 && list[i].dimensions[3] == 8)
			return &list[i];
	return NULL;
}

/* Of the sequence in BNSD, BSND, BSH or SBH; -1 if none fits. */
static int sequence_axis(const struct tensor *query, int64_t batch, int64_t heads, int64_t length)
{
	const int64_t *sizes = query->dimensions;
	if (query->rank == 4 && sizes[0] == batch && sizes[1] == heads && sizes[2] == length)
		return 2;
	if (query->rank >= 3 && sizes[0] == batch && sizes[1] == length)
		return 1;
	return query->rank == 3 && sizes[0] == length && sizes[1] == batch ? 0 : -1;
}

void size_attention(struct workload *workload, const struct tensors *tensors, const char *type)
{
	enum { QUERY, KEY, VALUE, OTHERS };
	const struct tensor *inputs = tensors->inputs;
	bool backward = strstr(type, "Grad");
	const struct tensor *statistics =
		backward ? find_statistics(inputs, OTHERS) : find_statistics(tensors->outputs, 0);
	workload->remark = N_("unknown: sequence lengths are not in the kernel table");
	if (!statistics || !strstr(type, "FlashAttentionScore"))
		return;
	int64_t batch = statistics->dimensions[0], heads = statistics->dimensions[1],
		length = statistics->dimensions[2];
	int64_t rows = batch * heads * length, elements = (int64_t)inputs[QUERY].elements;
	int axis = sequence_axis(&inputs[QUERY], batch, heads, length);
	workload->remark = N_("inconsistent: no layout makes the query fit the softmax statistics");
	if (axis < 0 || elements % rows || inputs[KEY].rank != inputs[QUERY].rank || !inputs[VALUE].rank)
		return;
	workload->remark = NULL;
	workload->batch = batch * heads;
	workload->m = length;
	workload->n = inputs[KEY].dimensions[axis];
	workload->k = elements / rows;
	double widths = (double)workload->k * (1 + inputs[VALUE].elements / inputs[KEY].elements);
	double per_score = (backward ? 4 : 2) * (double)workload->batch * widths;
	double scores = (double)workload->m * (double)workload->n, shorter = (double)MIN(workload->m, workload->n);
	workload->flops = per_score * scores;
	/* Of the two causal masks, the one that leaves more. */
	workload->causal_flops = per_score * (scores - shorter * shorter / 2);
}
