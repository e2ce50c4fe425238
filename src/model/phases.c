#include "model/phases.h"

#include <string.h>

#include "base/sort.h"
#include "base/text.h"

/* What a signature, or all those of an iteration, say of the phase. */
struct phase_evidence {
	bool attention, prefill, decode, training;
	int64_t rows; /* the most in a matmul's first operand, or 0 */
};

/* The product of all but the last dimension of a first operand that has two or three. Else 0. */
static int64_t operand_rows(const char *shapes)
{
	enum { MOST_DIMENSIONS = 3 };

	int64_t rows = 1;
	for (int dimension = 1; shapes; dimension++) {
		char *end;
		int64_t size = strtoll(shapes, &end, 10);
		bool is_last = *end != ',';
		if (is_last)
			return dimension > 1 ? rows : 0;
		if (size <= 0 || size > INT32_MAX || dimension == MOST_DIMENSIONS)
			return 0;

		rows *= size;
		shapes = end + 1;
	}

	return 0;
}

static struct phase_evidence evidence_of(const struct signature *signature)
{
	const char *type = signature->texts[SIGNATURE_TYPE];
	if (signature->category == CATEGORY_MATMUL && !contains_any(type, "Grouped Batch"))
		return (struct phase_evidence){ .rows = operand_rows(signature->texts[SIGNATURE_SHAPES]) };
	if (signature->category != CATEGORY_ATTENTION)
		return (struct phase_evidence){ .training = signature->category == CATEGORY_OPTIMIZER };
	if (strstr(type, "Grad"))
		return (struct phase_evidence){ .training = true };

	return (struct phase_evidence){
		.attention = true,
		.prefill = contains_any(type, "Prompt Prefill Unpad SelfAttention"),
		.decode = contains_any(type, "Incre Paged Decode MLAKernel"),
	};
}

static void add_evidence(struct phase_evidence *sum, struct phase_evidence more)
{
	sum->attention |= more.attention;
	sum->prefill |= more.prefill;
	sum->decode |= more.decode;
	sum->training |= more.training;
	sum->rows = MAX(sum->rows, more.rows);
}

bool looks_like_serving(const struct records *kernels)
{
	struct phase_evidence all = { 0 };
	EACH(signature, signatures_in(kernels))
		add_evidence(&all, evidence_of(signature));

	return all.attention && !all.training;
}

/* Returns one for each iteration, which the caller frees. */
static struct phase_evidence *evidence_by_iteration(const struct records *kernels)
{
	signatures_vector signatures = signatures_in(kernels);
	struct phase_evidence *by_signature = allocate(signatures.count, sizeof(*by_signature));
	for (size_t i = 0; i < signatures.count; i++)
		by_signature[i] = evidence_of(&signatures.items[i]);

	iterations_vector iterations = iterations_in(kernels);
	struct phase_evidence *by_iteration = allocate(iterations.count, sizeof(*by_iteration));
	const struct iteration *iteration = NULL;
	EACH(call, kernels_in(kernels)) {
		int64_t device = wide_id(call->device);
		if (!iteration || iteration->split.id != call->step || iteration->split.device != device)
			iteration = records_iteration(kernels, device, wide_id(call->step));
		if (iteration)
			add_evidence(&by_iteration[iteration - iterations.items], by_signature[call->signature]);
	}

	free(by_signature);
	return by_iteration;
}

static double median_tokens(const struct phase_evidence *by_iteration, size_t count)
{
	double *tokens = allocate(count, sizeof(*tokens));
	size_t known = 0;
	for (size_t i = 0; i < count; i++)
		if (by_iteration[i].rows)
			tokens[known++] = (double)by_iteration[i].rows;

	double median = lower_median(tokens, known);
	free(tokens);
	return median;
}

/* Between the sure counts, an iteration is judged against `usual`, the median of all iterations' tokens. */
static enum phase phase_by_tokens(double tokens, double usual)
{
	enum { SURE_DECODE = 32, LEAST_PREFILL = 64, MOST_DECODE = 256, SURE_PREFILL = 1024 };

	if (tokens >= SURE_PREFILL || (tokens >= LEAST_PREFILL && tokens >= 4 * usual))
		return PHASE_PREFILL;
	if (tokens <= SURE_DECODE || (tokens <= MOST_DECODE && tokens <= 2 * usual))
		return PHASE_DECODE;

	return PHASE_UNKNOWN;
}

static enum phase phase_of(struct phase_evidence evidence, double usual_tokens)
{
	if (evidence.training)
		return PHASE_UNKNOWN;

	/* A step that both prefills and decodes is as slow as a prefill. */
	if (evidence.prefill)
		return PHASE_PREFILL;
	if (evidence.decode)
		return PHASE_DECODE;

	if (!evidence.attention || !evidence.rows)
		return PHASE_UNKNOWN;
	return phase_by_tokens((double)evidence.rows, usual_tokens);
}

/* What the engine itself said of it, or PHASE_UNKNOWN. */
static enum phase phase_marked_for(const struct records *kernels, const struct iteration *iteration)
{
	engine_steps_vector steps = engine_steps_in(kernels);
	int64_t id = iteration->split.id;

	return id >= 0 && id < (int64_t)steps.count ? steps.items[id].phase : PHASE_UNKNOWN;
}

bool label_phases(struct records *kernels)
{
	iterations_vector iterations = iterations_in(kernels);
	struct phase_evidence *evidence = evidence_by_iteration(kernels);
	double usual_tokens = median_tokens(evidence, iterations.count);

	bool any = false;
	for (size_t i = 0; i < iterations.count; i++) {
		struct iteration *iteration = &iterations.items[i];

		/* The output head sees one row for each request, so the most rows are the tokens. */
		iteration->tokens = evidence[i].rows ? evidence[i].rows : NONE;
		iteration->phase = phase_marked_for(kernels, iteration);
		if (iteration->phase == PHASE_UNKNOWN)
			iteration->phase = phase_of(evidence[i], usual_tokens);
		any |= iteration->phase != PHASE_UNKNOWN;
	}

	free(evidence);
	return any;
}
