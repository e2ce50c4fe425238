/* The sizes of a matmul. Transposes are not recorded, so each way of reading the operands is tried against the output.
 */
#include "analysis/operators/workload.h"
#include "base/ascii.h"

enum { PLAIN_RANK = 2, FRACTAL_RANK = 4, FRACTAL_ROWS = 16 };

/* A length that is known only as rounded up to a unit. */
struct side {
	int64_t length, unit;
};

struct matrix {
	int64_t batch; /* 0 if there is no matrix */
	struct side rows, columns;
};

/* The left operand is the activation, and the right one the weight. */
struct matmul {
	struct matrix left, right, output;
};

struct product {
	int64_t m, n, k;
};

/* How many different products the shapes allow. */
enum fit { FIT_NONE, FIT_ONE, FIT_SEVERAL };

static bool looks_fractal(const struct tensor *tensor)
{
	if (tensor->rank < FRACTAL_RANK)
		return false;

	int64_t block_rows = tensor->dimensions[tensor->rank - 2];
	int64_t block_columns = tensor->dimensions[tensor->rank - 1];
	return block_rows == FRACTAL_ROWS && (block_columns == 8 || block_columns == 16 || block_columns == 32);
}

static struct matrix matrix_of(const struct tensor *tensor, bool fractal)
{
	size_t matrix_rank = fractal && tensor->rank >= FRACTAL_RANK ? FRACTAL_RANK : PLAIN_RANK;
	if (tensor->rank < matrix_rank)
		return (struct matrix){ 0 };

	size_t batch_rank = tensor->rank - matrix_rank;
	struct matrix matrix = { .batch = 1 };
	for (size_t i = 0; i < batch_rank; i++)
		matrix.batch *= tensor->dimensions[i];

	const int64_t *shape = tensor->dimensions + batch_rank;
	if (matrix_rank == FRACTAL_RANK) {
		/* FRACTAL_NZ stores [R, C] as [C / c0, R / 16, 16, c0]. */
		matrix.rows = (struct side){ .length = shape[1] * shape[2], .unit = shape[2] };
		matrix.columns = (struct side){ .length = shape[0] * shape[3], .unit = shape[3] };
	} else {
		matrix.rows = (struct side){ .length = shape[0], .unit = 1 };
		matrix.columns = (struct side){ .length = shape[1], .unit = 1 };
	}
	return matrix;
}

static struct matrix operand_of(const struct tensor *input, const char *type)
{
	if (input->format_known)
		return matrix_of(input, input->fractal);

	return matrix_of(input, !ascii_casestr(type, "Batch") && looks_fractal(input));
}

static struct matrix transposed(struct matrix matrix)
{
	return (struct matrix){ .batch = matrix.batch, .rows = matrix.columns, .columns = matrix.rows };
}

static bool sides_agree(struct side a, struct side b)
{
	int64_t unit = MAX(a.unit, b.unit);
	return (a.length + unit - 1) / unit == (b.length + unit - 1) / unit;
}

static int64_t more_exact_length(struct side a, struct side b)
{
	return a.unit <= b.unit ? a.length : b.length;
}

/* False if the operands, as they stand, do not give that output. */
static bool multiply(struct product *product, struct matrix left, struct matrix right, struct matrix output)
{
	if (!sides_agree(left.columns, right.rows))
		return false;

	*product = (struct product){
		.m = left.rows.length,
		.n = right.columns.length,
		.k = more_exact_length(left.columns, right.rows),
	};
	if (!output.batch)
		return true;

	product->m = more_exact_length(output.rows, left.rows);
	product->n = more_exact_length(output.columns, right.columns);
	return sides_agree(left.rows, output.rows) && sides_agree(right.columns, output.columns);
}

static enum fit fit_transposes(struct product *product, const struct matmul *matmul)
{
	const struct matrix lefts[] = { matmul->left, transposed(matmul->left) };
	const struct matrix rights[] = { matmul->right, transposed(matmul->right) };
	enum fit fit = FIT_NONE;

	for (size_t right = 0; right < COUNT_OF(rights); right++)
		for (size_t left = 0; left < COUNT_OF(lefts); left++) {
			struct product found;
			if (!multiply(&found, lefts[left], rights[right], matmul->output))
				continue;
			if (fit == FIT_ONE && (found.m != product->m || found.n != product->n || found.k != product->k))
				return FIT_SEVERAL;

			*product = found;
			fit = FIT_ONE;
		}

	return fit;
}

/* Several weights may be packed into an element, so that the weight's shape fits nothing. */
static bool may_have_packed_weights(const struct matmul *matmul, const struct tensor *inputs, const char *type)
{
	bool quantised = ascii_casestr(type, "Quant") || ascii_casestr(type, "Int4") ||
			 inputs[1].element_bytes != inputs[0].element_bytes;

	return quantised && inputs[1].element_bytes > 0 && matmul->output.batch &&
	       sides_agree(matmul->left.rows, matmul->output.rows);
}

static void fold_batch_into_rows(struct matrix *matrix)
{
	matrix->rows.length *= matrix->batch;
	matrix->batch = 1;
}

/* Fills in the operands, and the bytes of their rows. False if one is no matrix. */
static bool read_operands(struct matmul *matmul, struct workload *workload, const struct tensor *inputs,
			  const char *type)
{
	struct matrix *operands[] = { &matmul->left, &matmul->right };

	for (size_t i = 0; i < COUNT_OF(operands); i++) {
		struct matrix operand = operand_of(&inputs[i], type);
		if (!operand.batch)
			return false;

		*operands[i] = operand;
		if (operand.rows.unit == 1)
			workload->row_bytes[i] = (double)operand.columns.length * inputs[i].element_bytes;
	}

	return true;
}

static void set_sizes(struct workload *workload, const struct matmul *matmul, struct product product, bool grouped)
{
	if (grouped) {
		/* Each row meets one expert's weight, not all of them. */
		workload->batch = 1;
		workload->remark = WORKLOAD_UPPER_BOUND;
	} else if (matmul->output.batch) {
		workload->batch = matmul->output.batch;
	} else {
		workload->batch = MAX(matmul->left.batch, matmul->right.batch);
	}

	workload->m = product.m;
	workload->n = product.n;
	workload->k = product.k;
	workload->flops = 2 * (double)workload->batch * (double)product.m * (double)product.n * (double)product.k;
}

static enum fit fit_operands(struct workload *workload, const struct tensors *tensors, const char *type,
			     struct matrix output)
{
	struct matmul matmul = { .output = output };
	if (!read_operands(&matmul, workload, tensors->inputs, type))
		return FIT_NONE;

	/* With one weight, either end may have its leading dimensions flattened. */
	bool grouped = ascii_casestr(type, "Grouped");
	if (matmul.right.batch == 1 && output.batch && matmul.left.batch != output.batch && !grouped) {
		fold_batch_into_rows(&matmul.left);
		fold_batch_into_rows(&matmul.output);
	}

	struct product product = { 0 };
	enum fit fit = fit_transposes(&product, &matmul);
	if (fit == FIT_NONE && may_have_packed_weights(&matmul, tensors->inputs, type)) {
		product.m = matmul.output.rows.length;
		product.n = matmul.output.columns.length;
		product.k = matmul.left.columns.length;
		workload->remark = WORKLOAD_PACKED_WEIGHTS;
		fit = FIT_ONE;
	}

	if (fit == FIT_ONE)
		set_sizes(workload, &matmul, product, grouped);
	return fit;
}

void size_matmul(struct workload *workload, const struct tensors *tensors, const char *type)
{
	/* The output's format is not kept, so it is read as plain first, and then as FRACTAL_NZ. */
	const struct tensor *output = &tensors->outputs[0];
	enum fit fit = fit_operands(workload, tensors, type, matrix_of(output, false));
	if (fit == FIT_NONE && looks_fractal(output))
		fit = fit_operands(workload, tensors, type, matrix_of(output, true));

	if (fit == FIT_NONE)
		workload->remark = WORKLOAD_OPERANDS_INCONSISTENT;
	else if (fit == FIT_SEVERAL)
		workload->remark = WORKLOAD_OPERANDS_AMBIGUOUS;
}
