#include "analysis/host/affinity.h"

#include <string.h>

#include "base/text.h"

struct pattern {
	const char *function;

	/* These are aten operators in order. A | sets alternatives apart, and a ? marks one that may be absent. */
	const char *operators;
};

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
	{ .function = "npu_confusion_transpose", .operators = "permute|transpose contiguous reshape|view" },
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

/* `choices` has `length` bytes, such as "mul|div". */
static bool is_one_of(const char *name, const char *choices, size_t length)
{
	size_t at = 0;
	while (at < length) {
		size_t size = MIN(strcspn(choices + at, "|"), length - at);
		if (item_is(choices + at, size, name))
			return true;

		at += size + 1;
	}

	return false;
}

/* The name, less its prefix, of the operator `offset` places after `first`. NULL if that thread has no more. */
static const char *name_after(const struct outer_operators *operators, size_t first, size_t offset)
{
	if (first + offset >= operators->numbers.count)
		return NULL;

	const struct span *start = &operators->spans[operators->numbers.items[first]];
	const struct span *span = &operators->spans[operators->numbers.items[first + offset]];
	return span->thread == start->thread ? span->name + strlen(aten_prefix) : NULL;
}

/* How many operators the pattern takes from `first` on, or 0 if it does not fit. */
static size_t matched_length(const struct pattern *pattern, const struct outer_operators *operators, size_t first)
{
	const char *rest = pattern->operators;
	size_t taken = 0;

	for (;;) {
		const char *choices;
		size_t length = next_item(&rest, &choices);
		if (!length)
			return taken;

		bool optional = *choices == '?';
		if (optional) {
			choices++;
			length--;
		}

		const char *name = name_after(operators, first, taken);
		if (name && is_one_of(name, choices, length))
			taken++;
		else if (!optional)
			return 0;
	}
}

static struct match match_at(const struct outer_operators *operators, size_t first)
{
	for (size_t i = 0; i < COUNT_OF(patterns); i++) {
		size_t length = matched_length(&patterns[i], operators, first);
		if (length)
			return (struct match){ .fusable = (enum fusable)(FUSABLE_AFFINITY + i), .length = length };
	}

	return (struct match){ .fusable = FUSABLE_NONE };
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

	for (size_t first = 0; first < operators.numbers.count;) {
		struct match match = match_at(&operators, first);
		for (size_t i = 0; i < match.length; i++)
			roles[operators.numbers.items[first + i]].fusable = (uint8_t)match.fusable;

		counts->fusable[match.fusable]++;
		first += MAX(match.length, 1);
	}

	free(operators.numbers.items);
}
