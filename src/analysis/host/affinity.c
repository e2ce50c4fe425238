#include "analysis/host/affinity.h"

#include <string.h>

#include "base/text.h"

/* aten operators in order; | sets alternatives apart, and ? marks one that may be absent. The first match decides.
 * Digests store a pattern's place, so a new one goes last. */
static const struct {
	const char *function, *operators;
} patterns[] = {
	{ "npu_fusion_attention",
	  "matmul|bmm ?add ?mul|div ?masked_fill_|masked_fill|add softmax ?to ?dropout matmul|bmm" },
	{ "npu_scaled_masked_softmax", "mul|div masked_fill_|masked_fill|add softmax" },
	{ "npu_rms_norm", "?pow ?mean ?add rsqrt mul ?type_as" },
	{ "npu_add_layer_norm", "add layer_norm" },
	{ "npu_group_norm_silu", "group_norm silu" },
	{ "npu_swiglu", "slice|chunk|split silu mul" },
	{ "npu_geglu", "slice|chunk|split gelu mul" },
	{ "npu_rotary_mul", "slice|chunk neg cat ?mul ?mul add" },
	{ "npu_confusion_transpose", "permute|transpose contiguous reshape|view" },
	{ "clip_grad_norm_fused_", "add reciprocal mul" },
};

_Static_assert(FUSABLE_AFFINITY + COUNT_OF(patterns) <= FUSABLE_LIMIT, "each pattern has a habit");

static const char prefix[] = "aten::";

const char *affinity_function(size_t fusable)
{
	return fusable - FUSABLE_AFFINITY < COUNT_OF(patterns) ? patterns[fusable - FUSABLE_AFFINITY].function : NULL;
}

static bool is_one_of(const char *name, const char *choices, size_t length)
{
	for (size_t at = 0, size; at < length; at += size + 1) {
		size = MIN(strcspn(choices + at, "|"), length - at);
		if (item_is(choices + at, size, name))
			return true;
	}
	return false;
}

/* How many of the operators it takes, or 0. */
static size_t match(const char *pattern, const struct span *spans, const uint32_t *operators, size_t count)
{
	size_t taken = 0;
	const char *item;
	for (size_t length; (length = next_item(&pattern, &item));) {
		bool optional = *item == '?';
		if (taken < count && spans[operators[taken]].thread == spans[*operators].thread &&
		    is_one_of(spans[operators[taken]].name + strlen(prefix), item + optional, length - optional))
			taken++;
		else if (!optional)
			return 0;
	}
	return taken;
}

void mark_affinity(const struct records *host, struct role *roles, struct host_counts *counts)
{
	const struct span *spans = spans_in(host).items;
	bool *in_operator = allocate(spans_in(host).count, sizeof(*in_operator));
	VECTOR(uint32_t) outermost = { 0 };
	for (uint32_t i = 0; i < spans_in(host).count; i++) {
		bool nested = spans[i].parent != NO_SPAN && in_operator[spans[i].parent];
		in_operator[i] = nested || starts_with(spans[i].name, prefix);
		if (in_operator[i] && !nested)
			VECTOR_PUSH(outermost, i);
	}
	for (size_t at = 0; at < outermost.count;) {
		size_t pattern = 0, taken = 0;
		while (pattern < COUNT_OF(patterns) &&
		       !(taken = match(patterns[pattern].operators, spans, outermost.items + at, outermost.count - at)))
			pattern++;
		for (size_t i = 0; i < taken; i++)
			roles[outermost.items[at + i]].fusable = (uint8_t)(FUSABLE_AFFINITY + pattern);
		counts->fusable[taken ? FUSABLE_AFFINITY + pattern : FUSABLE_NONE]++;
		at += MAX(taken, 1);
	}
	free(in_operator);
	free(outermost.items);
}
