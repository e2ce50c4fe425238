/*
 * The sizes of an attention call. Its layout is not recorded, but the softmax statistics, whose shape is
 * [batch, heads, length, 8], give it away.
 */
#include <string.h>

#include "analysis/operators/workload.h"

enum { QUERY, KEY, VALUE, FIRST_OTHER_INPUT };
enum { STATISTICS_RANK = 4, STATISTICS_WIDTH = 8, NO_AXIS = -1 };

struct query_sizes {
	int64_t batch, heads, length;
};

/* The forward call puts them out, and the backward call takes them in. NULL if there are none. */
static const struct tensor *find_statistics(const struct tensors *tensors, bool backward)
{
	const struct tensor *list = backward ? tensors->inputs : tensors->outputs;

	for (size_t i = backward ? FIRST_OTHER_INPUT : 0; i < TENSOR_LIMIT; i++)
		if (list[i].rank == STATISTICS_RANK && list[i].dimensions[STATISTICS_RANK - 1] == STATISTICS_WIDTH)
			return &list[i];

	return NULL;
}

/* The axis along which the query has its sequence, or NO_AXIS if no layout fits. */
static int sequence_axis(const struct tensor *query, struct query_sizes sizes)
{
	const int64_t *shape = query->dimensions;

	bool is_bnsd =
		query->rank == 4 && shape[0] == sizes.batch && shape[1] == sizes.heads && shape[2] == sizes.length;
	if (is_bnsd)
		return 2;

	bool is_bsnd_or_bsh = query->rank >= 3 && shape[0] == sizes.batch && shape[1] == sizes.length;
	if (is_bsnd_or_bsh)
		return 1;

	bool is_sbh = query->rank == 3 && shape[0] == sizes.length && shape[1] == sizes.batch;
	return is_sbh ? 0 : NO_AXIS;
}

static void count_flops(struct workload *workload, const struct tensor *inputs, bool backward)
{
	/* A score costs a multiplication and an addition for each element of a key and of a value, and twice that
	 * backward. */
	double key_and_value_width = (double)workload->k * (1 + inputs[VALUE].elements / inputs[KEY].elements);
	double flops_per_element = backward ? 4 : 2;
	double flops_per_score = flops_per_element * (double)workload->batch * key_and_value_width;

	double scores = (double)workload->m * (double)workload->n;
	workload->flops = flops_per_score * scores;

	/* Of the two causal masks, this is the one that leaves more. */
	double shorter = (double)MIN(workload->m, workload->n);
	workload->causal_flops = flops_per_score * (scores - shorter * shorter / 2);
}

void size_attention(struct workload *workload, const struct tensors *tensors, const char *type)
{
	const struct tensor *inputs = tensors->inputs;
	bool backward = strstr(type, "Grad") != NULL;
	const struct tensor *statistics = find_statistics(tensors, backward);
	if (!statistics || !strstr(type, "FlashAttentionScore")) {
		workload->remark = WORKLOAD_NO_SEQUENCE_LENGTHS;
		return;
	}

	struct query_sizes sizes = {
		.batch = statistics->dimensions[0],
		.heads = statistics->dimensions[1],
		.length = statistics->dimensions[2],
	};
	int64_t rows = sizes.batch * sizes.heads * sizes.length;
	int64_t elements = (int64_t)inputs[QUERY].elements;
	int axis = sequence_axis(&inputs[QUERY], sizes);
	if (axis == NO_AXIS || elements % rows || inputs[KEY].rank != inputs[QUERY].rank || !inputs[VALUE].rank) {
		workload->remark = WORKLOAD_QUERY_INCONSISTENT;
		return;
	}

	workload->batch = sizes.batch * sizes.heads;
	workload->m = sizes.length;
	workload->n = inputs[KEY].dimensions[axis];
	workload->k = elements / rows;
	count_flops(workload, inputs, backward);
}
