#include "model/iterations.h"

#include <string.h>

#include "base/sort.h"
#include "base/text.h"
#include "model/derive.h"
#include "model/repeats.h"

static void number_device(struct records *records, const struct keyed *order, size_t count, const char *marker)
{
	struct kernel *kernels = kernels_in(records).items;
	VECTOR(const struct kernel *) computing = { 0 };
	for (size_t i = 0; i < count; i++)
		if (signatures_in(records).items[kernels[order[i].index].signature].class == CLASS_COMPUTE)
			VECTOR_PUSH(computing, &kernels[order[i].index]);
	struct cuts cuts = find_cuts(records, computing.items, computing.count, marker);
	records->inferred |= cuts.list.count > 1;
	/* Communication goes with the kernel before it. */
	for (size_t i = 0, seen = 0, passed = 0; cuts.list.count > 1 && i < count; i++) {
		struct kernel *kernel = &kernels[order[i].index];
		seen += signatures_in(records).items[kernel->signature].class == CLASS_COMPUTE;
		passed += passed < cuts.list.count && cuts.list.items[passed] < seen;
		kernel->step = passed && passed < cuts.list.count ? (int32_t)passed - 1 : NO_ID;
	}
	free(cuts.list.items);
	free(computing.items);
}

static void infer_steps(struct records *records, const char *marker)
{
	struct keyed *order = allocate(kernels_in(records).count, sizeof(*order));
	size_t count = 0;
	EACH(kernel, kernels_in(records))
		if (kernel->start != NONE)
			order[count++] = (struct keyed){ kernel->start, (size_t)(kernel - kernels_in(records).items) };
	sort_keyed(order, count);
	for (size_t i = 0; i < count; i++)
		order[i].key = kernels_in(records).items[order[i].index].device;
	sort_keyed(order, count);
	for (size_t first = 0, end = 0; first < count; first = end) {
		while (end < count && order[end].key == order[first].key)
			end++;
		number_device(records, order + first, end - first, marker);
	}
	free(order);
}

enum sign { SIGN_ATTENTION = 1, SIGN_PREFILL = 2, SIGN_DECODE = 4, SIGN_TRAINING = 8 };

/* What one signature says of its iteration. */
struct clue {
	unsigned signs;
	int64_t rows; /* of a matmul's first operand, or 0 */
};

static int64_t rows_of(const char *shapes)
{
	enum { MOST_DIMENSIONS = 3 };
	int64_t rows = 1;
	char *end;
	for (int i = 0; shapes && i < MOST_DIMENSIONS; i++, shapes = end + 1) {
		int64_t size = strtoll(shapes, &end, 10);
		if (*end != ',')
			return i ? rows : 0;
		if (size <= 0 || size > INT32_MAX)
			break;
		rows *= i + 1 < MOST_DIMENSIONS ? size : 0;
	}
	return 0;
}

static struct clue clue_of(const struct signature *signature)
{
	const char *type = signature->texts[SIGNATURE_TYPE];
	if (signature->category == CATEGORY_MATMUL && !contains_any(type, "Grouped Batch"))
		return (struct clue){ .rows = rows_of(signature->texts[SIGNATURE_SHAPES]) };
	if (signature->category != CATEGORY_ATTENTION)
		return (struct clue){ signature->category == CATEGORY_OPTIMIZER ? SIGN_TRAINING : 0 };
	if (strstr(type, "Grad"))
		return (struct clue){ SIGN_TRAINING };
	return (struct clue){ SIGN_ATTENTION |
			      (contains_any(type, "Prompt Prefill Unpad SelfAttention") ? SIGN_PREFILL :
			       contains_any(type, "Incre Paged Decode MLAKernel")	? SIGN_DECODE :
											  0) };
}

/* A step that both prefills and decodes is as slow as a prefill. `usual` is the median of all iterations' tokens. */
static enum phase phase_of(unsigned signs, double tokens, double usual)
{
	if (signs & (SIGN_PREFILL | SIGN_DECODE))
		return signs & SIGN_PREFILL ? PHASE_PREFILL : PHASE_DECODE;
	if (!(signs & SIGN_ATTENTION) || !(tokens > 0))
		return PHASE_UNKNOWN;
	if (tokens >= 1024 || (tokens >= 64 && tokens >= 4 * usual))
		return PHASE_PREFILL;
	return tokens <= 32 || (tokens <= 256 && tokens <= 2 * usual) ? PHASE_DECODE : PHASE_UNKNOWN;
}

/* The output head sees one row for each request, so the most rows are the tokens. Returns whether any has a phase. */
static bool label_phases(struct records *records, const struct clue *clues)
{
	size_t count = iterations_in(records).count, known = 0;
	unsigned *signs = allocate(count, sizeof(*signs));
	double *tokens = allocate(count, sizeof(*tokens));
	struct iteration *iteration = NULL;
	EACH(kernel, kernels_in(records)) {
		if (!iteration || iteration->split.id != kernel->step ||
		    iteration->split.device != wide_id(kernel->device))
			iteration = (struct iteration *)records_iteration(records, wide_id(kernel->device),
									  wide_id(kernel->step));
		struct clue clue = clues[kernel->signature];
		if (!iteration)
			continue;
		signs[iteration - iterations_in(records).items] |= clue.signs;
		iteration->tokens = clue.rows ? MAX(iteration->tokens, clue.rows) : iteration->tokens;
	}
	EACH(each, iterations_in(records))
		if (each->tokens != NONE)
			tokens[known++] = (double)each->tokens;
	double usual = lower_median(tokens, known);
	bool any = false;
	for (size_t i = 0; i < count; i++) {
		iteration = &iterations_in(records).items[i];
		iteration->phase =
			signs[i] & SIGN_TRAINING ? PHASE_UNKNOWN : phase_of(signs[i], (double)iteration->tokens, usual);
		any |= iteration->phase != PHASE_UNKNOWN;
	}
	free(signs);
	free(tokens);
	return any;
}

void find_iterations(struct reading *reading, bool may_infer, const char *marker)
{
	struct records *records = reading->records;
	struct clue *clues = allocate(signatures_in(records).count, sizeof(*clues));
	unsigned signs = 0;
	bool marked = false;
	for (size_t i = 0; i < signatures_in(records).count; i++)
		signs |= (clues[i] = clue_of(&signatures_in(records).items[i])).signs;
	for (size_t i = 0; i < kernels_in(records).count && !marked; i++)
		marked = kernels_in(records).items[i].step != NO_ID;
	if (!marked && (may_infer || marker))
		infer_steps(records, marker);
	if (marker && !records->inferred)
		reading_note(reading, SEVERITY_WARNING,
			     marked ? _("its steps are marked, so --iteration-marker %s is not used") :
				      _("no kernel has the name or type %s, so no iterations are marked"),
			     marker);
	if (records->inferred || (marked && signs & SIGN_ATTENTION && !(signs & SIGN_TRAINING))) {
		split_iterations(records);
		if (!label_phases(records, clues) && !records->inferred)
			writable_iterations(records)->count = 0;
	}
	free(clues);
}
