/* Transposes are not recorded, so each way of reading the operands is tried against the output. */
#include <string.h>

#include "analysis/operators/workload.h"
#include "base/ascii.h"

/* A length that is known only as rounded up to a unit. */
struct side {
	int64_t length, unit;
};

struct matrix {
	int64_t batch; /* 0 if there is no matrix */
	struct side sides[2];
};

struct product {
	int64_t m, n, k;
};

static bool looks_fractal(const struct tensor *tensor)
{
	const int64_t *end = tensor->dimensions + tensor->rank;
	return tensor->rank >= 4 && end[-2] == 16 && (end[-1] == 8 || end[-1] == 16 || end[-1] == 32);
}

/* FRACTAL_NZ stores [R, C] as [C / c0, R / 16, 16, c0]. */
static struct matrix matrix_of(const struct tensor *tensor, bool fractal)
{
	const int64_t *end = tensor->dimensions + tensor->rank;
	size_t own = fractal && tensor->rank >= 4 ? 4 : 2;
	if (tensor->rank < own)
		return (struct matrix){ 0 };
	struct matrix matrix = { 1, { { end[-2], 1 }, { end[-1], 1 } } };
	if (own == 4)
		matrix = (struct matrix){ 1, { { end[-3] * end[-2], end[-2] }, { end[-4] * end[-1], end[-1] } } };
	for (size_t i = 0; i + own < tensor->rank; i++)
		matrix.batch *= tensor->dimensions[i];
	return matrix;
}

static bool agree(struct side a, struct side b)
{
	int64_t unit = MAX(a.unit, b.unit);
	return (a.length + unit - 1) / unit == (b.length + unit - 1) / unit;
}

static int64_t exacter(struct side a, struct side b)
{
	return a.unit <= b.unit ? a.length : b.length;
}

/* How many different products fit, up to two. */
static int fit(struct product *product, struct matrix a, struct matrix b, struct matrix out)
{
	int count = 0;
	for (int turns = 0; turns < 4; turns++) {
		struct side m = a.sides[turns & 1], k = a.sides[!(turns & 1)];
		struct side other_k = b.sides[turns >> 1], n = b.sides[!(turns >> 1)];
		if (!agree(k, other_k) || (out.batch && !(agree(m, out.sides[0]) && agree(n, out.sides[1]))))
			continue;
		struct product found = { out.batch ? exacter(out.sides[0], m) : m.length,
					 out.batch ? exacter(out.sides[1], n) : n.length, exacter(k, other_k) };
		if (count && memcmp(&found, product, sizeof(found)) != 0)
			return 2;
		*product = found;
		count = 1;
	}
	return count;
}

static void fold_batch(struct matrix *matrix)
{
	matrix->sides[0].length *= matrix->batch;
	matrix->batch = 1;
}

static int fit_operands(struct workload *workload, const struct tensors *tensors, const char *type, bool fractal_output)
{
	const struct tensor *inputs = tensors->inputs;
	bool batched = ascii_casestr(type, "Batch"), grouped = ascii_casestr(type, "Grouped");
	struct matrix operands[2], out = matrix_of(tensors->outputs, fractal_output);
	for (size_t i = 0; i < 2; i++) {
		operands[i] = matrix_of(&inputs[i], inputs[i].format_known ? inputs[i].fractal :
									     !batched && looks_fractal(&inputs[i]));
		if (!operands[i].batch)
			return 0;
		if (operands[i].sides[0].unit == 1)
			workload->row_bytes[i] = (double)operands[i].sides[1].length * inputs[i].element_bytes;
	}
	/* With one weight, either end may have its leading dimensions flattened. */
	if (operands[1].batch == 1 && out.batch && operands[0].batch != out.batch && !grouped) {
		fold_batch(&operands[0]);
		fold_batch(&out);
	}
	struct product product;
	int count = fit(&product, operands[0], operands[1], out);
	bool packed = ascii_casestr(type, "Quant") || ascii_casestr(type, "Int4") ||
		      inputs[1].element_bytes != inputs[0].element_bytes;
	if (!count && packed && inputs[1].element_bytes > 0 && out.batch && agree(operands[0].sides[0], out.sides[0])) {
		product = (struct product){ out.sides[0].length, out.sides[1].length, operands[0].sides[1].length };
		workload->remark = N_("packed weights: the sizes come from the activation and the output");
		count = 1;
	}
	if (count != 1)
		return count;
	/* Each row meets one expert's weight, not all of them. */
	workload->batch = grouped ? 1 : out.batch ? out.batch : MAX(operands[0].batch, operands[1].batch);
	workload->m = product.m;
	workload->n = product.n;
	workload->k = product.k;
	workload->flops = 2 * (double)workload->batch * (double)product.m * (double)product.n * (double)product.k;
	if (grouped)
		workload->remark = N_("an upper bound: group sizes are not recorded, and rows may be padding");
	return count;
}

void size_matmul(struct workload *workload, const struct tensors *tensors, const char *type)
{
	/* The output's format is not kept. */
	int count = fit_operands(workload, tensors, type, false);
	if (!count && looks_fractal(tensors->outputs))
		count = fit_operands(workload, tensors, type, true);
	if (count != 1)
		workload->remark = count ? N_("ambiguous: the operands fit more than one way") :
					   N_("inconsistent: no transpose makes the operands fit the output");
}
