#include "analysis/host/affinity.h"

#include <string.h>

#include "base/dictionary.h"
#include "base/name_pattern.h"
#include "base/text.h"

struct pattern {
	const char *function;
	const char *operators; /* aten's, as a pattern of name_pattern.h */
};

enum { LONGEST_PATTERN = 8 }; /* in operators */

/* The first match decides. Digests store a pattern's place, so a new one goes last. */
static const struct pattern patterns[] = {
	{ .function = "npu_fusion_attention",
	  .operators = "matmul|bmm ?add ?mul|div ?masked_fill_|masked_fill|add softmax ?to ?dropout matmul|bmm" },
	{ .function = "npu_scaled_masked_softmax", .operators = "mul|div masked_fill_|masked_fill|add softmax" },
	{ .function = "npu_rms_norm", .operators = "?pow ?mean ?add rsqrt mul ?type_as" },
	{ .function = "npu_add_layer_norm", .operators = "add layer_norm" },
	{ .function = "npu_group_norm_silu", .operators = "group_norm silu" },
	{ .function = "npu_swiglu", .operators = "slice|chunk|split silu mul" },
	{ .function = "npu_geglu", .operators = "slice|chunk|split gelu mul" },
	{ .function = "npu_rotary_mul", .operators = "slice|chunk neg cat ?mul ?mul add" },
	{ .operators = "" }, /* digests may have this place for npu_confusion_transpose, which the vendor is removing */
	{ .function = "clip_grad_norm_fused_", .operators = "add reciprocal mul" },
};

_Static_assert(FUSABLE_AFFINITY + COUNT_OF(patterns) <= FUSABLE_LIMIT, "each pattern has a value of enum fusable");

static const char aten_prefix[] = "aten::";

/* The aten operators that lie inside no other. */
struct outer_operators {
	const struct span *spans;
	VECTOR(uint32_t) numbers; /* among the spans */
};

struct match {
	enum fusable fusable;
	size_t length; /* in operators; 0 if no pattern fits */
};

const char *affinity_function(size_t fusable)
{
	if (fusable < FUSABLE_AFFINITY || fusable >= FUSABLE_AFFINITY + COUNT_OF(patterns))
		return NULL;

	return patterns[fusable - FUSABLE_AFFINITY].function;
}

struct operator_run {
	const struct outer_operators *operators;
	size_t first;
};

/* The name, less its prefix, of the operator `offset` places into the run. NULL if that thread has no more. */
static const char *name_in_run(const void *context, size_t offset)
{
	const struct operator_run *run = context;
	const struct outer_operators *operators = run->operators;
	if (run->first + offset >= operators->numbers.count)
		return NULL;

	const struct span *start = &operators->spans[operators->numbers.items[run->first]];
	const struct span *span = &operators->spans[operators->numbers.items[run->first + offset]];
	return span->thread == start->thread ? span->name + strlen(aten_prefix) : NULL;
}

static struct match match_at(const struct outer_operators *operators, size_t first)
{
	struct operator_run run = { .operators = operators, .first = first };

	for (size_t i = 0; i < COUNT_OF(patterns); i++) {
		size_t length = matched_names(patterns[i].operators, name_in_run, &run);
		if (length)
			return (struct match){ .fusable = (enum fusable)(FUSABLE_AFFINITY + i), .length = length };
	}

	return (struct match){ .fusable = FUSABLE_NONE };
}

/* Every step has the same runs of operators, so each is matched once. */
struct match_memo {
	struct dictionary runs;
	VECTOR(struct match) matches;
};

static struct match remembered_match(struct match_memo *memo, const struct outer_operators *operators, size_t first)
{
	struct operator_run run = { .operators = operators, .first = first };
	const char *names[LONGEST_PATTERN];
	for (size_t i = 0; i < LONGEST_PATTERN; i++)
		names[i] = name_in_run(&run, i);

	size_t number = NUMBER_FOR(&memo->runs, names, sizeof(names), memo->matches, match_at(operators, first));
	return memo->matches.items[number];
}

/* The caller frees the numbers. */
static struct outer_operators find_outer_operators(const struct records *host)
{
	spans_vector spans = spans_in(host);
	struct outer_operators operators = { .spans = spans.items };
	bool *in_operator = allocate(spans.count, sizeof(*in_operator));

	for (uint32_t i = 0; i < spans.count; i++) {
		const struct span *span = &spans.items[i];
		bool nested = span->parent != NO_SPAN && in_operator[span->parent];
		in_operator[i] = nested || starts_with(span->name, aten_prefix);
		if (in_operator[i] && !nested)
			VECTOR_PUSH(operators.numbers, i);
	}

	free(in_operator);
	return operators;
}

void mark_affinity(const struct records *host, struct role *roles, struct host_counts *counts)
{
	struct outer_operators operators = find_outer_operators(host);
	struct match_memo memo = { 0 };

	for (size_t first = 0; first < operators.numbers.count;) {
		struct match match = remembered_match(&memo, &operators, first);
		for (size_t i = 0; i < match.length; i++)
			roles[operators.numbers.items[first + i]].fusable = (uint8_t)match.fusable;

		counts->fusable[match.fusable]++;
		first += MAX(match.length, 1);
	}

	dictionary_free(&memo.runs);
	free(memo.matches.items);
	free(operators.numbers.items);
}
